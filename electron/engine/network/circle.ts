import { EventEmitter } from 'node:events'
import { privateKeyFromProtobuf } from '@libp2p/crypto/keys'
import type { Libp2p, PrivateKey, Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import { UserError } from '../../../shared/errors.ts'
import type { Core } from '../store/core.ts'
import { Lifetime } from '../store/lifetime.ts'
import { bareAddresses, dialableAddresses } from './addresses.ts'
import { Members } from './members.ts'
import { readMessage, usingStream, writeMessage, type Protocol } from './messages.ts'
import { createNode, type NetworkOptions } from './node.ts'
import type { CircleRow } from './schema.ts'

const EXCHANGE_DEADLINE_MS = 30_000
const STREAM_LIMITS = { maxInboundStreams: 128, maxOutboundStreams: 128 }

interface CircleEvents {
  /** A member is connected and has said who it is. */
  online: [peerId: string]
  offline: [peerId: string]
  /** The member said goodbye for good. */
  left: [peerId: string]
  /** The user blocked the member: whatever came from it should go. */
  blocked: [peerId: string]
}

/** This peer's life in one circle: its key, its libp2p node, and the way to talk to other members. */
export class Circle extends EventEmitter<CircleEvents> {
  readonly row: CircleRow
  /** The circle's key in the database. */
  readonly number: number
  readonly id: string
  readonly privateKey: PrivateKey
  readonly peerId: string
  readonly node: Libp2p
  readonly members: Members
  /** Ends when the circle is left or the engine stops. */
  readonly lifetime: Lifetime
  /** Peers that answered a dial and did not accept our secret. */
  readonly refusedBy: ReadonlySet<string>
  readonly #core: Core
  readonly #localOnly: boolean
  readonly #online = new Set<string>()
  readonly #registrations: Promise<void>[] = []

  static async create(core: Core, row: CircleRow, options: NetworkOptions): Promise<Circle> {
    const privateKey = privateKeyFromProtobuf(row.private_key)
    const refusedBy = new Set<string>()
    const node = await createNode({
      ...options,
      privateKey,
      secret: row.secret,
      secretNumber: row.secret_number,
      port: row.port,
      onRefused: (peer) => refusedBy.add(peer.toString()),
    })
    return new Circle(core, row, { node, privateKey, refusedBy, localOnly: options.localOnly })
  }

  private constructor(
    core: Core,
    row: CircleRow,
    parts: { node: Libp2p; privateKey: PrivateKey; refusedBy: Set<string>; localOnly: boolean },
  ) {
    super()
    this.setMaxListeners(0)
    this.#core = core
    this.row = row
    this.number = row.number
    this.id = row.id
    this.node = parts.node
    this.privateKey = parts.privateKey
    this.peerId = parts.node.peerId.toString()
    this.refusedBy = parts.refusedBy
    this.#localOnly = parts.localOnly
    this.members = new Members(core.store, row.number, (peerId) => this.emit('blocked', peerId))
    this.lifetime = new Lifetime(core.log)
  }

  async start(): Promise<void> {
    await Promise.all(this.#registrations)
    await this.node.start()
  }

  async stop(): Promise<void> {
    await Promise.all([this.lifetime.end(), this.node.stop()])
  }

  addresses(): string[] {
    return bareAddresses(this.node.getMultiaddrs())
  }

  onlinePeers(): string[] {
    return [...this.#online]
  }

  isOnline(peerId: string): boolean {
    return this.#online.has(peerId)
  }

  setOnline(peerId: string, online: boolean): void {
    if (online === this.#online.has(peerId)) return
    if (online) this.#online.add(peerId)
    else this.#online.delete(peerId)
    this.#core.changes.notify('peers', 'circles', 'recommendations')
    this.emit(online ? 'online' : 'offline', peerId)
  }

  isConnected(peerId: string): boolean {
    return this.node.getConnections(peerIdFromString(peerId)).length > 0
  }

  /** Dials a member, by default at its remembered addresses, unless it is connected already. */
  async reach(peerId: string, signal = this.lifetime.signal, at?: string[]): Promise<boolean> {
    if (peerId === this.peerId) return false
    try {
      if (this.isConnected(peerId)) return true
      const addresses = dialableAddresses(
        peerId,
        at ?? this.members.get(peerId)?.addresses ?? [],
        this.#localOnly,
      )
      if (addresses.length > 0) await this.node.dial(addresses, { signal })
      return addresses.length > 0
    } catch {
      return false
    }
  }

  async openStream(peerId: string, protocolId: string, signal: AbortSignal): Promise<Stream> {
    if (!(await this.reach(peerId, signal))) throw new UserError(`${this.members.nameOf(peerId)} is offline.`)
    return this.node.dialProtocol(peerIdFromString(peerId), protocolId, { signal, ...STREAM_LIMITS })
  }

  /** Serves a protocol's streams. A handler's failure resets that stream and nothing else. */
  handleStream(
    protocolId: string,
    handler: (stream: Stream, peerId: string) => Promise<void>,
    limits = STREAM_LIMITS,
  ): void {
    const registration = this.node.handle(
      protocolId,
      (stream, { remotePeer }) =>
        this.lifetime.run(protocolId, () =>
          usingStream(stream, this.lifetime.signal, () => handler(stream, remotePeer.toString())).catch(
            (error: unknown) => this.#core.log.debug({ err: error }, `a stream of ${protocolId} ended early`),
          ),
        ),
      limits,
    )
    this.#registrations.push(registration)
  }

  async ask<Request, Reply>(
    peerId: string,
    protocol: Protocol<Request, Reply>,
    request: Request,
    signal?: AbortSignal,
  ): Promise<Reply> {
    return this.#withDeadline(signal, async (deadline) => {
      const stream = await this.openStream(peerId, protocol.id, deadline)
      return usingStream(stream, deadline, async () => {
        const [reply] = await Promise.all([
          readMessage(stream, protocol.reply, protocol.maxReplyBytes),
          writeMessage(stream, protocol.request, request),
        ])
        return reply
      })
    })
  }

  answer<Request, Reply>(
    protocol: Protocol<Request, Reply>,
    handler: (request: Request, peerId: string) => Reply | Promise<Reply>,
  ): void {
    this.handleStream(protocol.id, (stream, peerId) =>
      this.#withDeadline(undefined, (deadline) =>
        usingStream(stream, deadline, async () => {
          const request = await readMessage(stream, protocol.request, protocol.maxRequestBytes)
          await writeMessage(stream, protocol.reply, await handler(request, peerId))
        }),
      ),
    )
  }

  async #withDeadline<Result>(
    signal: AbortSignal | undefined,
    work: (deadline: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const deadline = new AbortController()
    const timer = setTimeout(() => deadline.abort(new Error('The peer took too long')), EXCHANGE_DEADLINE_MS)
    try {
      return await work(AbortSignal.any([deadline.signal, this.lifetime.signal, ...(signal ? [signal] : [])]))
    } finally {
      clearTimeout(timer)
    }
  }
}
