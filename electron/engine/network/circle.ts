import type { EventEmitter } from 'node:events'
import type { PrivateKey, Stream } from '@libp2p/interface'
import type { Logger } from 'pino'
import type { Lifetime } from '../lib/lifetime.ts'
import type { Members } from './membership/members.ts'
import type { Protocol, StreamHandler, StreamLimits } from './rpc/messages.ts'

export interface CircleEvents {
  /** A member is connected and has said who it is. */
  online: [peerId: string]
  offline: [peerId: string]
  /** The best connection to a member that stays online has changed. Long-lived streams should be opened again. */
  rerouted: [peerId: string]
  /** The member said goodbye for good, or was removed. */
  left: [peerId: string]
  /** The user blocked the member: whatever came from it should go. */
  blocked: [peerId: string]
  unblocked: [peerId: string]
  /** The member turned this peer away, and `members.refusals` says why. */
  refused: [peerId: string]
  /** The user has seen that the member is new. */
  noticed: [peerId: string]
  /** This peer is opening a stream, whether or not that will succeed. */
  contacted: [peerId: string, protocolId: string]
  /** This peer's own addresses have changed. */
  moved: []
}

export interface CircleDht {
  /** Replaces the keys of one group, such as a part's topic segments. They are published in the background. */
  announce(group: string, keys: readonly string[]): void
  /** Other members that announce the key, or did in the last twelve hours. It stops once it has `enough`, or any. */
  findProviders(key: string, options?: { enough?: number; signal?: AbortSignal }): Promise<string[]>
  addressesOf(peerId: string): string[]
  /** Does the publishing that is due, and returns when it is done. */
  settled(): Promise<void>
}

/** One of the user's circles, as the other parts of the engine see it. */
export interface Circle extends Pick<EventEmitter<CircleEvents>, 'on' | 'off'> {
  /** The circle's key in the database. */
  readonly number: number
  readonly id: string
  /** Its name in this profile, where no other circle has the same. */
  readonly label: string
  readonly peerId: string
  readonly privateKey: PrivateKey
  /** Ends when the circle is left or the engine stops. */
  readonly lifetime: Lifetime
  readonly log: Logger
  readonly members: Pick<
    Members,
    'count' | 'list' | 'get' | 'nameOf' | 'isBlocked' | 'hasLeft' | 'refusals' | 'outdated'
  >
  readonly invites: { inviterOf(peerId: string): { readonly joinedAt: number } | undefined }
  readonly dht: CircleDht
  /** Too large for everyone to be connected to everyone. Then `online` and `offline` tell only of connections. */
  readonly isLarge: boolean
  /** The members no longer accept this peer's secret. */
  readonly isShutOut: boolean
  addresses(): string[]
  onlinePeers(): string[]
  isOnline(peerId: string): boolean
  isConnected(peerId: string): boolean
  /** A sentence on why a member cannot be asked. */
  absenceOf(peerId: string): string
  /** Connects to a member unless it is connected: at the addresses given, or else at those known and those in the DHT. */
  reach(peerId: string, signal?: AbortSignal, at?: string[]): Promise<boolean>
  openStream(peerId: string, protocolId: string, signal: AbortSignal): Promise<Stream>
  /** Serves a protocol's streams. A handler's failure resets that stream and nothing else. */
  handleStream(protocolId: string, handler: StreamHandler, limits?: StreamLimits): void
  ask<Request, Reply>(
    peerId: string,
    protocol: Protocol<Request, Reply>,
    request: Request,
    signal?: AbortSignal,
  ): Promise<Reply>
  answer<Request, Reply>(
    protocol: Protocol<Request, Reply>,
    handler: (request: Request, peerId: string) => Reply | Promise<Reply>,
  ): void
}

/** The user's circles. */
export interface Circles {
  /** The id of a stored circle, whether or not it is running. */
  idOf(number: number): string | undefined
  all(): Circle[]
  byId(id: string): Circle | undefined
  /** The circle that an item link names. */
  ofLink(circleId: string): Circle
  /** By id or name; with neither, the current circle. */
  resolve(reference?: string): Circle
}

/** A part of the engine that works inside circles. */
export interface CircleService {
  /** Called before the circle goes online: the place to answer protocols and start background work. */
  attach(circle: Circle): void
  /** Called while the circle is still online, before its rows are deleted. */
  leave?(circle: Circle): Promise<void>
}
