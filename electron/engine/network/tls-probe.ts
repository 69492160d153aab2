import type { ConnectionEncrypter } from '@libp2p/interface'
import { tcp } from '@libp2p/tcp'
import { multiaddrConnectionPair } from '@libp2p/utils'
import { createLibp2p } from 'libp2p'
import { muxers } from './pipes.ts'
import { rawTls } from './raw-tls.ts'

/**
 * Tries a handshake on loopback, and one in memory as over a relay. Electron's TLS library is not Node's, and libp2p's
 * certificates may not suit it.
 */
export async function tlsWorks(): Promise<boolean> {
  const made: ConnectionEncrypter[] = []
  const createEnd = (listen: string[]): ReturnType<typeof createLibp2p> =>
    createLibp2p({
      addresses: { listen },
      transports: [tcp()],
      streamMuxers: muxers(),
      connectionEncrypters: [(components) => (made[made.length] = rawTls(components))],
    })
  const [dialler, listener] = await Promise.all([createEnd([]), createEnd(['/ip4/127.0.0.1/tcp/0'])])
  const [outbound, inbound] = multiaddrConnectionPair()
  const options = { signal: AbortSignal.timeout(5000) }
  try {
    await dialler.dial(listener.getMultiaddrs(), options)
    await Promise.all([made[0]?.secureOutbound(outbound, options), made[1]?.secureInbound(inbound, options)])
    return true
  } catch {
    return false
  } finally {
    for (const end of [outbound, inbound]) end.abort(new Error('The probe is over'))
    await dialler.stop()
    await listener.stop()
  }
}
