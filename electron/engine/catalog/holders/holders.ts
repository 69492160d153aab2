import type { Item } from '../../../../shared/items.ts'
import { toHex } from '../../lib/hex.ts'
import { within } from '../../lib/waiting.ts'
import { ANSWER_DEADLINE_MS } from '../overlay/walk.ts'
import { Asker, type Transport } from './asker.ts'
import type { LargeCircle, Search, Wanted } from './large-circle.ts'
import {
  holdsProtocol,
  isWhole,
  questionOf,
  type HoldsAnswer,
  type HoldsQuestion,
  type HoldsReply,
  type HoldsRequest,
} from './messages.ts'

const HOLDS_DEADLINE_MS = 10_000

export interface ItemHolders {
  /** Those who are there now come first. */
  readonly holders: string[]
  readonly available: boolean
}

/** Finds out who in one circle holds what, and answers for this peer. A small circle and a large one differ only behind it. */
export class Holders {
  /** What this peer would send of each item. Transfers set it, since they know the partial files. */
  serves = (items: HoldsQuestion[]): HoldsAnswer[] => items.map(() => null)
  /** Whether others' suggestions may rest on this peer's holding it. The recommender sets it, since it knows the history. */
  offers: (item: Omit<Item, 'name'>) => boolean = () => false
  readonly asker: Asker
  readonly #transport: Transport
  readonly #large: () => LargeCircle | undefined
  /** By member and key, what it said for suggestions. What it tells a download may be off its history, and is not kept. */
  readonly #offered = new Map<string, Map<string, boolean>>()

  /** `large` gives nothing while everyone who is online is connected. */
  constructor(transport: Transport, large: () => LargeCircle | undefined) {
    this.#transport = transport
    this.#large = large
    this.asker = new Asker(transport)
    transport.answer(holdsProtocol, (request, peerId) => this.#answer(request, peerId))
  }

  /** Whether members beyond the connected ones must be looked up. */
  get usesDht(): boolean {
    return this.#large() !== undefined
  }

  /** The members whom every search reaches. */
  alwaysAsked(): string[] {
    return this.#large() ? [] : this.#transport.onlinePeers()
  }

  /** Asks everyone, or in a large circle the likeliest. Returns whether anyone is left to ask. */
  async search(search: Search): Promise<boolean> {
    const large = this.#large()
    if (large) return large.search(search)
    const peers = this.#transport.onlinePeers()
    peers.forEach(search.onAsking)
    await within(ANSWER_DEADLINE_MS, [search.signal], (deadline) =>
      Promise.allSettled(peers.map((peerId) => search.ask(peerId, deadline))),
    )
    return false
  }

  /** Nothing, if the member does not answer. */
  ask(peerId: string, request: HoldsRequest): Promise<HoldsReply | undefined> {
    return this.asker.ask(peerId, holdsProtocol, request, HOLDS_DEADLINE_MS).catch(() => undefined)
  }

  /** Connects to members who may hold the item. They are asked once they are online. */
  async connect(wanted: Wanted): Promise<void> {
    const reached = await Promise.all(wanted.hints.map((peerId) => this.#transport.reach(peerId)))
    await this.#large()?.connect(wanted, reached.includes(true), (peerId, request) =>
      this.ask(peerId, request),
    )
  }

  /** Who offers the item that `confirm` knows by this key: the `presumed` who have not denied it, and any who said so. */
  offering(key: string, presumed: readonly string[]): ItemHolders {
    const confirmed = [...this.#offered]
      .filter(([peerId, answers]) => answers.get(key) && !this.#transport.isBlocked(peerId))
      .map(([peerId]) => peerId)
    const holders = [...presumed.filter((peerId) => !this.#hasDenied(peerId, key)), ...confirmed]
    const present = holders.filter((peerId) => this.asker.isPresent(peerId))
    return { holders: [...new Set([...present, ...holders])], available: present.length > 0 }
  }

  /** For suggestions: looks for a holder of each item that has none present. */
  async confirm(
    items: Map<string, Item>,
    presumed: (key: string) => string[],
    onFound: () => void,
  ): Promise<void> {
    await this.asker.run({
      keys: [...items.keys()].filter((key) => !this.offering(key, presumed(key)).available),
      holdersOf: presumed,
      skips: (peerId, key) => this.#hasDenied(peerId, key),
      visit: async (peerId, keys) => {
        const asked = keys.map((key) => questionOf(items.get(key)!))
        const reply = await this.ask(peerId, { items: asked, isForSuggestions: true })
        if (!reply) return []
        const offered = this.#offered.get(peerId) ?? new Map<string, boolean>()
        for (const [index, key] of keys.entries()) offered.set(key, isWhole(reply.answers[index]))
        this.#offered.set(peerId, offered)
        if (reply.answers.some(isWhole)) onFound()
        return keys.filter((key) => offered.get(key))
      },
    })
  }

  /** Forgets what one member offered, or all of them, since shelves change. */
  forget(peerId?: string): void {
    if (peerId === undefined) this.#offered.clear()
    else this.#offered.delete(peerId)
    this.asker.forget(peerId)
  }

  #hasDenied(peerId: string, key: string): boolean {
    return this.#offered.get(peerId)?.get(key) === false
  }

  #answer({ items, isForSuggestions, wantsReferrals }: HoldsRequest, peerId: string): HoldsReply {
    const offered = ([id, size]: HoldsQuestion): HoldsAnswer =>
      this.offers({ kind: size === null ? 'folder' : 'file', id: toHex(id), size: size ?? 0 }) || null
    const [first] = items
    const referrals = wantsReferrals && first ? this.#large()?.likelyHolders(toHex(first[0]), peerId) : []
    return { answers: isForSuggestions ? items.map(offered) : this.serves(items), referrals: referrals ?? [] }
  }
}
