import type { Connection } from '@libp2p/interface'
import { z } from 'zod'
import { addressField, peerIdField } from '../../../../shared/binary-fields.ts'
import { MAX_MEMBER_ADDRESSES } from '../../../../shared/links.ts'
import type { Core } from '../../store/index.ts'
import { bareAddresses, isPublic, withoutPeerId } from '../connections/addresses.ts'
import { followBlocks } from './blocking.ts'
import type { CircleNode } from '../circle-node.ts'
import { defineProtocol, isNotSpoken } from '../rpc/messages.ts'
import { Redialler } from '../connections/redialler.ts'
import { followRemovals } from './removal.ts'

const MAX_INTRODUCED = 50
/** With fewer connections than this, a peer asks for introductions however many members it remembers. */
const LONELY = 3

const contact = { name: z.string().max(60), addresses: z.array(addressField).max(MAX_MEMBER_ADDRESSES) }
const selfSchema = z.object({ ...contact, relays: z.boolean(), roll: z.int().nonnegative() })
type Self = z.infer<typeof selfSchema>

export const helloProtocol = defineProtocol({
  id: '/shelfmate/hello/2',
  request: selfSchema.extend({ introduce: z.boolean() }),
  reply: selfSchema.extend({
    members: z.array(z.object({ peerId: peerIdField, ...contact })).max(MAX_INTRODUCED),
  }),
  maxRequestBytes: 8192,
  maxReplyBytes: 262_144,
  rate: { perSecond: 2, burst: 30 },
})

/** Greets whoever connects, learns of other members, and tells them all when something about this peer changes. */
export class Presence {
  readonly redialler: Redialler
  readonly #core: Core
  readonly #circle: CircleNode
  readonly #fetchRoll: (peerId: string, digest: number) => void
  readonly #blockedOn: WeakSet<Connection>
  /** Whether a member has dialled in from another network since the addresses last changed. */
  wasDialledFromOutside = false

  constructor(core: Core, circle: CircleNode) {
    this.#core = core
    this.#circle = circle
    this.redialler = new Redialler(circle, (peerId) => this.greet(peerId))
    this.#fetchRoll = followRemovals(circle)
    this.#blockedOn = followBlocks(circle)
    const { node, lifetime, members, secrets, network } = circle

    circle.answer(helloProtocol, (hello, peerId) => {
      const self = this.#self()
      const isNew = !circle.isOnline(peerId)
      this.#met(peerId, hello)
      if (isNew && this.#wantsIntroductions()) this.#greetQuietly(peerId)
      const others = hello.introduce ? members.list(MAX_INTRODUCED) : []
      return {
        ...self,
        members: others.filter((one) => one.peerId !== peerId && !members.isBlocked(one.peerId)),
      }
    })

    node.addEventListener('connection:open', ({ detail }) => this.#onOpen(detail))
    node.addEventListener('connection:close', ({ detail: { remotePeer } }) =>
      lifetime.run('noting a departure', () => {
        const peerId = remotePeer.toString()
        core.changes.notify('peers')
        if (circle.isConnected(peerId)) return
        circle.setOnline(peerId, false)
        members.seen(peerId)
      }),
    )

    const announce = lifetime.coalesced(0, 'announcing a change', () => {
      for (const peerId of circle.onlinePeers()) this.#greetQuietly(peerId)
      core.changes.notify('peers')
    })
    const onSettings = (keys: string[]): void => {
      if (keys.includes('name') || keys.includes('relay')) announce()
    }
    circle.on('moved', announce)
    secrets.on('rolled', announce)
    core.settings.on('changed', onSettings)
    network.settings.on('changed', onSettings)
    lifetime.onEnd(() => {
      core.settings.off('changed', onSettings)
      network.settings.off('changed', onSettings)
    })
  }

  /** Returns the ids of the members that the peer introduced. */
  async greet(peerId: string, signal?: AbortSignal): Promise<string[]> {
    const circle = this.#circle
    if (circle.isLeaving) return []
    const hello = { ...this.#self(), introduce: this.#wantsIntroductions() }
    const reply = await circle.ask(peerId, helloProtocol, hello, signal).catch((error: unknown) => {
      // No earlier version passes this gate, so a greeting that is not understood is a later one's.
      if (isNotSpoken(error) || error instanceof z.ZodError) circle.admission.noteRefusal(peerId, 'newer')
      throw error
    })
    const strangers = reply.members
      .filter((member) => member.peerId !== circle.peerId && !circle.isOnline(member.peerId))
      .map((member) => ({ ...member, addresses: bareAddresses(member.addresses) }))
    this.#met(peerId, reply)
    circle.lifetime.run('remembering members', () => {
      const news = circle.members.heardOf(strangers)
      circle.dht.learn(news)
      this.redialler.tryAgain(news)
    })
    return strangers.map((stranger) => stranger.peerId)
  }

  #onOpen({ remotePeer, remoteAddr, direction }: Connection): void {
    if (direction === 'outbound') this.#greetQuietly(remotePeer.toString())
    else if (isPublic(withoutPeerId(remoteAddr))) this.wasDialledFromOutside = true
    this.#core.changes.notify('peers')
  }

  #greetQuietly(peerId: string): void {
    const { lifetime, log } = this.#circle
    lifetime.run('greeting', () =>
      this.greet(peerId).catch((error: unknown) => log.debug({ err: error }, 'a greeting was lost')),
    )
  }

  #wantsIntroductions(): boolean {
    return this.#circle.connections.peerCount < LONELY || this.#circle.members.count() < MAX_INTRODUCED
  }

  #self(): Self {
    if (this.#circle.isLeaving) throw new Error('This peer is leaving the circle')
    const { network, secrets } = this.#circle
    return {
      name: this.#core.settings.current.name,
      addresses: this.#circle.addresses(),
      relays: network.settings.current.relay,
      roll: secrets.rolls.digest,
    }
  }

  #met(peerId: string, { name, addresses, relays, roll }: Self): void {
    const circle = this.#circle
    const connection = circle.connections.connectionTo(peerId)
    // A greeting that was under way when the notice of a block came must not clear it.
    if (!connection || this.#blockedOn.has(connection)) return
    // A member does not know the outside address of a port that was forwarded by hand. We do, having dialled it.
    const dialled = connection.direct && connection.direction === 'outbound' ? [connection.remoteAddr] : []
    // Apart from the rest, so that a node whose disk is full still serves its members.
    circle.lifetime.run('remembering a member', () =>
      circle.members.met({ peerId, name, addresses: bareAddresses([...dialled, ...addresses]) }),
    )
    circle.setOnline(peerId, true)
    circle.relays.noteOffer(peerId, relays)
    this.#fetchRoll(peerId, roll)
    this.#core.changes.notify('peers')
    circle.pathUpgrades.note(peerId, addresses)
  }
}
