import { createHmac, timingSafeEqual } from 'node:crypto'
import {
  serviceCapabilities,
  type ConnectionEncrypter,
  type MessageStream,
  type SecuredConnection,
} from '@libp2p/interface'
import { byteStream, type ByteStream } from '@libp2p/utils'
import { ENVELOPE_BYTES, type Secrets } from './secrets.ts'

const GATE_VERSION = 1
const PROOF_BYTES = 32
const REFUSED = 0
const ADMITTED = 1
const OUTDATED = 2

export interface GateOptions {
  readonly self: string
  readonly secrets: Pick<Secrets, 'current' | 'envelopeFor' | 'open'>
  isBlocked(peerId: string): boolean
  /** The peer that we dialled does not let us in. */
  onRefused(peerId: string): void
  /** `wire` is the connection below the encrypter. */
  onPassed(peerId: string, wire: MessageStream): void
}

interface Passage {
  readonly gate: GateOptions
  readonly peerId: string
  readonly bytes: ByteStream<MessageStream>
  readonly signal: AbortSignal | undefined
}

async function read({ bytes, signal }: Passage, length: number): Promise<Uint8Array> {
  return (await bytes.read({ bytes: length, signal })).subarray()
}

function write({ bytes, signal }: Passage, ...parts: Uint8Array[]): Promise<void> {
  return bytes.write(Buffer.concat(parts), { signal })
}

// The encrypter has authenticated both ids, so a proof is of no use on any other pair's connection.
function proof(secret: Uint8Array, role: 'dialler' | 'listener', dialler: string, listener: string): Buffer {
  return createHmac('sha256', secret).update(`shelfmate gate ${role} ${dialler} ${listener}`).digest()
}

/** Like `admit`, it returns the secret that was proved. */
async function enter(passage: Passage): Promise<Uint8Array> {
  const { gate, peerId } = passage
  if (gate.isBlocked(peerId)) throw new Error('The peer is blocked')
  const { secret } = gate.secrets.current
  // The listener may have been away when the secret changed, and may be the only one of us that can be dialled.
  const envelope = gate.secrets.envelopeFor(peerId)
  const ours = proof(secret, 'dialler', gate.self, peerId)
  await write(passage, Buffer.of(GATE_VERSION, envelope ? 1 : 0), ours, envelope ?? Buffer.of())

  const [verdict] = await read(passage, 1)
  const expected = proof(secret, 'listener', gate.self, peerId)
  if (verdict === ADMITTED && timingSafeEqual(await read(passage, PROOF_BYTES), expected)) return secret
  if (verdict === OUTDATED) gate.secrets.open(await read(passage, ENVELOPE_BYTES))
  if (gate.secrets.current.secret === secret) gate.onRefused(peerId)
  throw new Error('The peer does not share our secret')
}

async function admit(passage: Passage): Promise<Uint8Array> {
  const { gate, peerId, bytes, signal } = passage
  const greeting = await read(passage, 2 + PROOF_BYTES)
  if (greeting[0] !== GATE_VERSION) throw new Error('The greeting is of another version')
  const offered = greeting[1] === 1 ? await read(passage, ENVELOPE_BYTES) : undefined
  const isProved = (): boolean =>
    timingSafeEqual(greeting.subarray(2), proof(gate.secrets.current.secret, 'dialler', peerId, gate.self))
  if (offered && !isProved()) gate.secrets.open(offered)

  const isWelcome = !gate.isBlocked(peerId)
  if (isWelcome && isProved()) {
    const { secret } = gate.secrets.current
    await write(passage, Buffer.of(ADMITTED), proof(secret, 'listener', peerId, gate.self))
    return secret
  }
  // Saying so lets a person with a wrong invite be told why.
  const envelope = isWelcome ? gate.secrets.envelopeFor(peerId) : undefined
  await write(passage, Buffer.of(envelope ? OUTDATED : REFUSED), envelope ?? Buffer.of())
  await bytes.unwrap().close({ signal })
  throw new Error('The peer did not prove the secret')
}

/** Wraps an encrypter so that no connection exists, for any protocol, until both sides have proved the secret. */
export function gated(encrypter: ConnectionEncrypter, gate: GateOptions): ConnectionEncrypter {
  const pass = async (
    check: typeof enter,
    wire: MessageStream,
    secured: SecuredConnection,
    signal?: AbortSignal,
  ): Promise<SecuredConnection> => {
    try {
      const [peerId, bytes] = [secured.remotePeer.toString(), byteStream(secured.connection)]
      const proved = await check({ gate, peerId, bytes, signal })
      if (proved !== gate.secrets.current.secret) throw new Error('The secret changed meanwhile')
      bytes.unwrap()
      gate.onPassed(peerId, wire)
      return secured
    } catch (cause) {
      const error = new Error('Stopped at the gate', { cause })
      secured.connection.abort(error)
      throw error
    }
  }
  const wrapped: ConnectionEncrypter = {
    protocol: encrypter.protocol,
    secureOutbound: async (wire, options) =>
      pass(enter, wire, await encrypter.secureOutbound(wire, options), options?.signal),
    secureInbound: async (wire, options) =>
      pass(admit, wire, await encrypter.secureInbound(wire, options), options?.signal),
  }
  return Object.assign(wrapped, { [serviceCapabilities]: ['@libp2p/connection-encryption'] })
}
