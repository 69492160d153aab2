import type { NamedItem } from '../../catalog/index.ts'
import { CARD_SIZE, handleOf, nextCard, sealCard, type Card, type Tag } from './card.ts'
import { CardSet, EVERYONE, MAX_CARDS } from './card-set.ts'
import { Gossip } from './gossip.ts'
import { MAX_CARDS_SENT } from '../messages.ts'
import type { Environment, Taken } from '../environment.ts'

/** With this many others or fewer, a refresh hears from everyone who is online. */
export const NEIGHBOURS_ASKED = 8
/** Sweeping is not worth it for fewer cards over the limit. */
const SWEEP_SLACK = 400

/** This peer's part in keeping the buddy tables: its own card, the cards of others, and the gossip about them. */
export class Replica {
  readonly cards = new CardSet()
  readonly #env: Environment
  readonly #gossip: Gossip
  readonly #handle: string
  /** What the own card lists, newest first. */
  #listed: readonly Taken[] = []
  #lastRechecked = ''
  #hasLeft = false

  constructor(env: Environment) {
    this.#env = env
    this.#handle = handleOf(env.keyring.signer)
    this.#gossip = new Gossip(env, this.cards, (cards) => this.#received(cards))
  }

  get card(): Card | undefined {
    return this.cards.get(this.#handle)
  }

  get listed(): readonly Taken[] {
    return this.#listed
  }

  itemOnCard(tag: Tag): NamedItem | undefined {
    return this.card?.tags.has(tag) ? this.#listed.find((entry) => entry.tag === tag)?.item : undefined
  }

  /** The newest items of the profile that are on the shelf. No others are ever named to a member. */
  kept(): Taken[] {
    const { library } = this.#env
    const kept: Taken[] = []
    for (const entry of library.profile())
      if (library.holds(entry.item) && kept.push(entry) === CARD_SIZE) break
    return kept
  }

  /**
   * Signs a new card if the last is no longer true or is getting old. It has done so by the time that it returns;
   * the promise is for handing the card to the connected members, and to a holder of each item withdrawn.
   */
  async publish(): Promise<void> {
    const { library, keyring, cardStore } = this.#env
    const last = this.card
    const listed =
      library.sharesHistory() && !this.#hasLeft ? this.kept().filter(({ isUnlisted }) => !isUnlisted) : []
    const tags = listed.map(({ tag }) => tag)
    const unsigned = nextCard(last, { signer: keyring.signer, tags, today: this.#gossip.today })
    const card = unsigned && sealCard(unsigned, keyring.sign(unsigned))
    // Saved first: if the disk is full, what Settings shows stays what the circle was told.
    if (card) cardStore.saveCards([card])
    this.#listed = listed
    if (!card) return
    this.cards.add(card)
    this.#env.onChange()

    const neighbours = this.#env.onlinePeers()
    const give = (peerId: string): Promise<void> => this.#gossip.give(peerId, [card])
    await Promise.allSettled([
      ...neighbours.map(give),
      this.#env.holders.asker.run({
        // What a full card drops to make room is no withdrawal, and can wait for gossip.
        keys: card.tags.size < CARD_SIZE ? [...(last?.tags ?? [])].filter((tag) => !card.tags.has(tag)) : [],
        holdersOf: (tag) => this.holdersOf(tag),
        visit: async (peerId, withdrawn) => {
          if (!neighbours.includes(peerId)) await give(peerId)
          return withdrawn
        },
      }),
    ])
  }

  /** Publishes an empty card, for good. */
  leave(): Promise<void> {
    this.#hasLeft = true
    return this.publish()
  }

  /** Syncs each item's table with one of its holders. */
  async syncTables(entries: readonly Pick<Taken, 'tag' | 'sources'>[]): Promise<void> {
    const sources = new Map(entries.map((entry) => [entry.tag, entry.sources]))
    const { keyring, isBlocked } = this.#env
    const isOther = (peerId: string): boolean =>
      peerId !== keyring.peerIdOf(keyring.signer) && !isBlocked(peerId)
    await this.#env.holders.asker.run({
      keys: [...sources.keys()],
      holdersOf: (tag) => [...new Set([...sources.get(tag)!.filter(isOther), ...this.holdersOf(tag)])],
      visit: async (peerId, tags) => {
        await this.#gossip.sync(peerId, tags)
        return tags
      },
    })
  }

  /** Syncs the sample of the whole circle. */
  async syncSample(peers = this.#env.holders.asker.neighbours(NEIGHBOURS_ASKED)): Promise<void> {
    await Promise.allSettled(peers.map((peerId) => this.#gossip.sync(peerId, [EVERYONE])))
  }

  /** Checks the next batch of all cards held, so that a withdrawal also reaches copies that are in no table. */
  async recheck(): Promise<void> {
    const [peerId] = this.#env.holders.asker.neighbours(1)
    if (peerId === undefined) return
    const handles = this.cards
      .all()
      .map(({ handle }) => handle)
      .filter((handle) => handle > this.#lastRechecked)
      .toSorted()
      .slice(0, MAX_CARDS_SENT)
    this.#lastRechecked = handles.length < MAX_CARDS_SENT ? '' : handles.at(-1)!
    await Promise.allSettled([this.#gossip.swap(peerId, handles)])
  }

  sweep(): void {
    const kept = this.cards.size > MAX_CARDS ? this.kept().map(({ tag }) => tag) : []
    const dropped = this.cards.sweep(this.#gossip.today, kept, this.#handle)
    if (dropped.length === 0) return
    this.#env.cardStore.dropCards(dropped)
    this.#env.onChange()
  }

  /** The other members in the item's table. A card lists only what its signer holds. */
  holdersOf(tag: Tag): string[] {
    const { keyring, isBlocked } = this.#env
    return this.cards
      .table(tag)
      .filter(({ signer }) => signer !== keyring.signer)
      .map(({ signer }) => keyring.peerIdOf(signer))
      .filter((peerId) => !isBlocked(peerId))
  }

  #received(cards: Card[]): void {
    this.#env.cardStore.saveCards(cards)
    if (this.cards.size > MAX_CARDS + SWEEP_SLACK) this.sweep()
    this.#env.onChange()
    // After a restore from a backup, others hold a later version of the own card. Only a later one still replaces it.
    if (cards.some(({ handle }) => handle === this.#handle)) this.#env.inBackground(() => this.publish())
  }
}
