import { z } from 'zod'
import { addressField, peerIdField } from '../../../shared/binary-fields.ts'
import { MAX_MEMBER_ADDRESSES } from '../../../shared/links.ts'
import type { Core } from '../store/core.ts'
import { bareAddresses } from './addresses.ts'
import type { Circle } from './circle.ts'
import { defineProtocol } from './messages.ts'

const MAX_INTRODUCED = 50
/** Members dial no further than this, which leaves room for those who dial in. */
const WANTED_CONNECTIONS = 30
const REDIAL_MS = 3000
const MAX_BACKOFF_MS = 120_000

const self = { name: z.string().max(60), addresses: z.array(addressField).max(MAX_MEMBER_ADDRESSES) }

export const helloProtocol = defineProtocol({
  id: '/shelfmate/hello/1',
  request: z.object(self),
  reply: z.object({
    ...self,
    members: z.array(z.object({ peerId: peerIdField, ...self })).max(MAX_INTRODUCED),
  }),
  maxRequestBytes: 8192,
  maxReplyBytes: 262_144,
})

export const goodbyeProtocol = defineProtocol({
  id: '/shelfmate/goodbye/1',
  request: z.null(),
  reply: z.null(),
  maxRequestBytes: 16,
  maxReplyBytes: 16,
})

/** Keeps a circle connected: greets whoever connects, learns of other members, and redials those it remembers. */
export class Presence {
  readonly #core: Core
  readonly #circle: Circle
  readonly #attempts = new Map<string, { backoffMs: number; notBefore: number }>()

  constructor(core: Core, circle: Circle) {
    this.#core = core
    this.#circle = circle
    const { node, lifetime, members } = circle

    circle.answer(helloProtocol, (hello, peerId) => {
      this.#met(peerId, hello)
      const others = members.list(MAX_INTRODUCED).filter((member) => member.peerId !== peerId)
      return { ...this.#self(), members: others }
    })
    circle.answer(goodbyeProtocol, (_nothing, peerId) => {
      members.left(peerId)
      circle.setOnline(peerId, false)
      circle.emit('left', peerId)
      return null
    })

    node.addEventListener('peer:connect', ({ detail }) =>
      lifetime.run('greeting', () => this.greet(detail.toString())),
    )
    node.addEventListener('peer:disconnect', ({ detail }) =>
      lifetime.run('noting a departure', () => {
        circle.setOnline(detail.toString(), false)
        members.seen(detail.toString())
      }),
    )
    node.addEventListener('peer:discovery', ({ detail: { id, multiaddrs } }) => {
      if (multiaddrs.length === 0 || circle.isConnected(id.toString()) || this.#room() <= 0) return
      // Anyone on the network can announce itself, so nothing is remembered until it has passed the gate.
      lifetime.run('dialling a neighbour', () =>
        circle.reach(id.toString(), lifetime.signal, bareAddresses(multiaddrs)),
      )
    })

    const onSettings = (keys: string[]): void => {
      if (!keys.includes('name')) return
      for (const peerId of circle.onlinePeers()) lifetime.run('announcing a name', () => this.greet(peerId))
    }
    core.settings.on('changed', onSettings)
    lifetime.onEnd(() => core.settings.off('changed', onSettings))
  }

  start(): void {
    this.#redial()
    this.#circle.lifetime.every(REDIAL_MS, 'redialling', () => this.#redial())
  }

  /** Returns the ids of the members that the peer introduced. */
  async greet(peerId: string, signal?: AbortSignal): Promise<string[]> {
    const reply = await this.#circle.ask(peerId, helloProtocol, this.#self(), signal)
    const strangers = reply.members.filter(
      (member) => member.peerId !== this.#circle.peerId && !this.#circle.isOnline(member.peerId),
    )
    this.#circle.members.heardOf(strangers)
    this.#met(peerId, reply)
    for (const stranger of strangers) {
      if (this.#attempts.get(stranger.peerId)?.notBefore !== Infinity) this.#attempts.delete(stranger.peerId)
    }
    this.#redial()
    return strangers.map((stranger) => stranger.peerId)
  }

  async sayGoodbye(): Promise<void> {
    const signal = AbortSignal.timeout(3000)
    await Promise.allSettled(
      this.#circle.onlinePeers().map((peerId) => this.#circle.ask(peerId, goodbyeProtocol, null, signal)),
    )
  }

  #self(): { name: string; addresses: string[] } {
    return { name: this.#core.settings.current.name, addresses: this.#circle.addresses() }
  }

  #met(peerId: string, { name, addresses }: { name: string; addresses: string[] }): void {
    this.#circle.members.met({ peerId, name, addresses })
    this.#circle.setOnline(peerId, this.#circle.isConnected(peerId))
    this.#core.changes.notify('peers')
  }

  #room(): number {
    const dialling = [...this.#attempts.values()].filter(({ notBefore }) => notBefore === Infinity).length
    return WANTED_CONNECTIONS - this.#circle.node.getPeers().length - dialling
  }

  #redial(): void {
    const room = this.#room()
    if (room <= 0) return
    const now = performance.now()
    const due = this.#circle.members
      .list()
      .filter(
        ({ peerId }) => !this.#circle.isOnline(peerId) && (this.#attempts.get(peerId)?.notBefore ?? 0) <= now,
      )
    for (const { peerId } of due.slice(0, room))
      this.#circle.lifetime.run('dialling', () => this.#dial(peerId))
  }

  async #dial(peerId: string): Promise<void> {
    const backoffMs = Math.min(MAX_BACKOFF_MS, (this.#attempts.get(peerId)?.backoffMs ?? REDIAL_MS / 4) * 2)
    // A connection that is up but not online is one whose greeting was lost.
    const needsGreeting = this.#circle.isConnected(peerId)
    this.#attempts.set(peerId, { backoffMs, notBefore: Infinity })
    const reached = needsGreeting
      ? await this.greet(peerId).then(
          () => true,
          () => false,
        )
      : await this.#circle.reach(peerId)
    if (reached) this.#attempts.delete(peerId)
    else this.#attempts.set(peerId, { backoffMs, notBefore: performance.now() + backoffMs })
  }
}
