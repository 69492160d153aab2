import { lookup } from 'node:dns/promises'
import { connect, isIP, type Socket } from 'node:net'

/** All that the fetcher knows of the machine's network. */
export interface Wire {
  resolve(hostname: string): Promise<string[]>
  /** Connects to whichever of these IP addresses answers first. */
  dial(addresses: string[], port: number): Socket
  /** One that is left out is read from the usual variable, and an empty one is off. */
  readonly proxies: { httpProxy?: string; httpsProxy?: string; noProxy?: string }
}

export const systemWire: Wire = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  dial: (addresses, port) =>
    connect({
      // Node tries several addresses only for a name. This one is never looked up.
      host: 'checked.invalid',
      port,
      noDelay: true,
      autoSelectFamily: true,
      lookup: (_name, _options, done) =>
        process.nextTick(
          done,
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
    }),
  proxies: {},
}
