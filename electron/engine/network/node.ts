import { createHmac } from 'node:crypto'
import { identify } from '@libp2p/identify'
import type { Libp2p, PeerId, PrivateKey } from '@libp2p/interface'
import { mdns } from '@libp2p/mdns'
import { peerIdFromPrivateKey } from '@libp2p/peer-id'
import { tcp } from '@libp2p/tcp'
import { createLibp2p } from 'libp2p'
import { mayDial } from './addresses.ts'
import { gated, type GateOptions } from './gate.ts'
import { encrypters, muxers } from './pipes.ts'

const MAX_CONNECTIONS = 100

export interface NetworkOptions {
  /** Listen on and dial loopback alone, with no discovery. */
  readonly localOnly: boolean
  /** Offer TLS before Noise. */
  readonly useTls: boolean
}

interface NodeOptions extends NetworkOptions {
  readonly privateKey: PrivateKey
  readonly secret: Uint8Array
  readonly secretNumber: number
  readonly port: number
  readonly onRefused: (peer: PeerId) => void
}

export function listenHost(localOnly: boolean): string {
  return localOnly ? '127.0.0.1' : '0.0.0.0'
}

/** Only members can work out the tag, and it says nothing of the circle to others on the network. */
function serviceTag(secret: Uint8Array): string {
  return `_${createHmac('sha256', secret).update('shelfmate mdns').digest('hex').slice(0, 15)}._udp.local`
}

/** One circle's libp2p node, not yet started. */
export function createNode(options: NodeOptions): Promise<Libp2p> {
  const { privateKey, secret, secretNumber, onRefused, localOnly, port } = options
  const gate: GateOptions = { self: peerIdFromPrivateKey(privateKey), secret, secretNumber, onRefused }
  return createLibp2p({
    start: false,
    privateKey,
    nodeInfo: { userAgent: 'shelfmate' },
    addresses: { listen: [`/ip4/${listenHost(localOnly)}/tcp/${port}`] },
    transports: [tcp()],
    connectionEncrypters: encrypters(options.useTls).map(
      (create) => (components) => gated(create(components), gate),
    ),
    streamMuxers: muxers(),
    peerDiscovery: localOnly ? [] : [mdns({ serviceTag: serviceTag(secret) })],
    services: { identify: identify() },
    connectionGater: { denyDialMultiaddr: (address) => !mayDial(address.toString(), localOnly) },
    // A household or a campus is many members behind one address.
    connectionManager: {
      maxConnections: MAX_CONNECTIONS,
      inboundConnectionThreshold: 50,
      maxIncomingPendingConnections: 50,
    },
    // A ping queues behind file data, so the default few seconds would drop busy connections.
    connectionMonitor: { pingInterval: 20_000, pingTimeout: { minTimeout: 45_000, maxTimeout: 90_000 } },
  })
}
