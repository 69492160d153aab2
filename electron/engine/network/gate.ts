import { createHmac, timingSafeEqual } from 'node:crypto'
import {
  serviceCapabilities,
  type ConnectionEncrypter,
  type PeerId,
  type SecuredConnection,
} from '@libp2p/interface'
import { byteStream } from '@libp2p/utils'

const GATE_VERSION = 1
const PROOF_BYTES = 32
const GREETING_BYTES = 5 + PROOF_BYTES
const ADMITTED = 1
const REFUSED = 0

export interface GateOptions {
  readonly self: PeerId
  readonly secret: Uint8Array
  readonly secretNumber: number
  /** The peer that we dialled does not accept our secret. */
  onRefused(peer: PeerId): void
}

// The encrypter has authenticated both ids, so a proof is of no use on any other pair's connection.
function proof(secret: Uint8Array, role: 'dialler' | 'listener', dialler: PeerId, listener: PeerId): Buffer {
  return createHmac('sha256', secret)
    .update(`shelfmate gate ${role} ${dialler.toString()} ${listener.toString()}`)
    .digest()
}

function greeting({ secret, secretNumber }: GateOptions, dialler: PeerId, listener: PeerId): Buffer {
  const head = Buffer.of(GATE_VERSION, 0, 0, 0, 0)
  head.writeUInt32BE(secretNumber, 1)
  return Buffer.concat([head, proof(secret, 'dialler', dialler, listener)])
}

async function enter(
  { connection, remotePeer }: SecuredConnection,
  gate: GateOptions,
  signal?: AbortSignal,
): Promise<void> {
  const bytes = byteStream(connection)
  await bytes.write(greeting(gate, gate.self, remotePeer), { signal })
  const reply = (await bytes.read({ bytes: 1 + PROOF_BYTES, signal })).subarray()
  if (
    reply[0] !== ADMITTED ||
    !timingSafeEqual(reply.subarray(1), proof(gate.secret, 'listener', gate.self, remotePeer))
  ) {
    gate.onRefused(remotePeer)
    throw new Error('The peer does not share our secret')
  }
  bytes.unwrap()
}

async function admit(
  { connection, remotePeer }: SecuredConnection,
  gate: GateOptions,
  signal?: AbortSignal,
): Promise<void> {
  const bytes = byteStream(connection)
  const received = (await bytes.read({ bytes: GREETING_BYTES, signal })).subarray()
  if (!timingSafeEqual(received, greeting(gate, remotePeer, gate.self))) {
    // Saying so lets a person with a wrong invite be told why.
    await bytes.write(Buffer.alloc(1 + PROOF_BYTES, REFUSED), { signal })
    await connection.close({ signal })
    throw new Error('The peer did not prove the secret')
  }
  await bytes.write(
    Buffer.concat([Buffer.of(ADMITTED), proof(gate.secret, 'listener', remotePeer, gate.self)]),
    { signal },
  )
  bytes.unwrap()
}

/** Wraps an encrypter so that no connection exists, for any protocol, until both sides have proved the secret. */
export function gated(encrypter: ConnectionEncrypter, gate: GateOptions): ConnectionEncrypter {
  const pass = async (
    check: typeof enter,
    secured: SecuredConnection,
    signal?: AbortSignal,
  ): Promise<SecuredConnection> => {
    try {
      await check(secured, gate, signal)
      return secured
    } catch (cause) {
      const error = new Error('Stopped at the gate', { cause })
      secured.connection.abort(error)
      throw error
    }
  }
  const wrapped: ConnectionEncrypter = {
    protocol: encrypter.protocol,
    secureOutbound: async (connection, options) =>
      pass(enter, await encrypter.secureOutbound(connection, options), options?.signal),
    secureInbound: async (connection, options) =>
      pass(admit, await encrypter.secureInbound(connection, options), options?.signal),
  }
  return Object.assign(wrapped, { [serviceCapabilities]: ['@libp2p/connection-encryption'] })
}
