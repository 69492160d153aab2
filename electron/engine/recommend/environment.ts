import type { Ranker } from '../../../shared/api/recommend.ts'
import type { Item } from '../../../shared/items.ts'
import type { NamedItem, Holders, Transport } from '../catalog/index.ts'
import type { Card, ItemName, Tag, Tagged, UnsignedCard, UnsignedName } from './cards/card.ts'

export interface Keyring {
  /** This peer's public key, in hex. */
  readonly signer: string
  sign(statement: UnsignedCard | UnsignedName): Uint8Array
  /** Those whose signature holds. */
  verified<Signed extends Card | ItemName>(statements: Signed[]): Promise<Signed[]>
  peerIdOf(signer: string): string
}

/** Where cards and names outlast a restart. */
export interface CardStore {
  saveCards(cards: Card[]): void
  dropCards(cards: Card[]): void
  saveNames(names: ItemName[]): void
  dropNames(names: ItemName[]): void
}

export interface Taken extends Tagged {
  /** The members that it came from. */
  readonly sources: readonly string[]
  /** Taken while history was off, so it never goes on the card. */
  readonly isUnlisted?: boolean
}

/** What the user has and wants. Only `has` may know of private downloads. */
export interface Library {
  /** The cart within the time window, less what the user removed, newest first, and as works where it holds any. */
  profile(): readonly Taken[]
  /** In a large circle the newest works, and then the top of the shelf, without the downloads. */
  shared(): readonly Tagged[]
  holds(item: Item): boolean
  /** It is on the shelf, and is no download that the user keeps out of the history. */
  offers(item: Omit<Item, 'name'>): boolean
  /** The item under the name that it has on the shelf, unless it was downloaded. */
  find(item: NamedItem): NamedItem | undefined
  /** Whether it is in the cart, also if outside the profile. */
  took(tag: Tag): boolean
  isDismissed(tag: Tag): boolean
  /** On the shelf or in any download, private or unfinished too. It must never shape a message. */
  has(item: NamedItem): boolean
  sharesHistory(): boolean
  ranker(): Ranker
}

/** All that a recommender depends on. The replay benchmark supplies its own. */
export interface Environment extends Pick<Transport, 'answer' | 'isBlocked' | 'onlinePeers' | 'now'> {
  readonly holders: Holders
  readonly keyring: Keyring
  readonly cardStore: CardStore
  readonly library: Library
  /** Something was learnt that may change what is shown. */
  readonly onChange: () => void
  inBackground(work: () => Promise<void>): void
}
