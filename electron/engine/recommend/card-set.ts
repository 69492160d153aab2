import { fingerprintOf, isCurrent, supersedes, type Card, type Tag } from './card.ts'

export const TABLE_SIZE = 64
export const MAX_CARDS = 4000
const MAX_INDEXED_TAGS = 1024

/** Every card counts as listing this tag, so its table is a fair sample of the circle, or all of a small one. */
export const EVERYONE: Tag = '0000000000000000'

/** The cards from which an item's buddies are worked out. */
export interface Table {
  readonly cards: readonly Card[]
  /** Equal on two peers when their tables are. */
  readonly digest: number
}

interface Listing {
  /** Everyone whose card lists the tag, by ascending draw. */
  readonly places: { readonly draw: number; readonly handle: string }[]
  table: Table | undefined
}

/** MurmurHash3's finaliser. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85eb_ca6b)
  value = Math.imul(value ^ (value >>> 13), 0xc2b2_ae35)
  return (value ^ (value >>> 16)) >>> 0
}

function firstWord(hex: string): number {
  return Number.parseInt(hex.slice(0, 8), 16)
}

/** A signer's lot in an item's table. The lowest win, so peers agree on a sample without talking. */
export function drawOf(tag: Tag, handle: string): number {
  return scramble(scramble(firstWord(tag)) ^ firstWord(handle)) >>> 2
}

function lists(card: Card | undefined, tag: Tag): boolean {
  return card !== undefined && (tag === EVERYONE || card.tags.has(tag))
}

function digestOf(cards: readonly Card[]): number {
  let digest = 0
  for (const card of cards) digest = scramble(scramble(digest ^ fingerprintOf(card)) + card.version)
  return digest
}

function byDraw(a: Listing['places'][number], b: Listing['places'][number]): number {
  return a.draw - b.draw || (a.handle < b.handle ? -1 : 1)
}

/** The newest known card of each signer. Adding is commutative, associative and idempotent. */
export class CardSet {
  readonly #cards = new Map<string, Card>()
  /** Only for the tags that were asked about lately. */
  readonly #listings = new Map<Tag, Listing>()
  /** Grows with every change. */
  revision = 0

  get size(): number {
    return this.#cards.size
  }

  get(handle: string): Card | undefined {
    return this.#cards.get(handle)
  }

  all(): Card[] {
    return [...this.#cards.values()]
  }

  /** Returns whether the card was news. */
  add(card: Card): boolean {
    const old = this.#cards.get(card.handle)
    if (!supersedes(card, old)) return false
    this.#cards.set(card.handle, card)
    this.revision++
    this.#relist(EVERYONE, card, old)
    for (const tag of card.tags) this.#relist(tag, card, old)
    for (const tag of old?.tags ?? [])
      if (this.#listings.has(tag) && !card.tags.has(tag)) this.#unlist(tag, card)
    return true
  }

  table(tag: Tag): Table {
    const listing = this.#listings.get(tag) ?? this.#index(tag)
    if (!listing.table) {
      const cards = listing.places.slice(0, TABLE_SIZE).map(({ handle }) => this.#cards.get(handle)!)
      listing.table = { cards, digest: digestOf(cards) }
    }
    return listing.table
  }

  /**
   * Drops expired cards and, past `MAX_CARDS`, the oldest of those outside the tables of `kept`, which has the most
   * wanted first. `own` always stays, since the next version follows from it. Returns what went.
   */
  sweep(today: number, kept: Tag[], own: string): Card[] {
    const staying = new Set(this.all().filter((card) => card.handle === own))
    const keep = (cards: readonly Card[]): void => {
      for (const card of cards) if (staying.size < MAX_CARDS && isCurrent(card, today)) staying.add(card)
    }
    if (this.size > MAX_CARDS) for (const tag of [EVERYONE, ...kept]) keep(this.table(tag).cards)
    keep(this.all().toSorted((a, b) => b.day - a.day))
    const dropped = this.all().filter((card) => !staying.has(card))
    for (const { handle } of dropped) this.#cards.delete(handle)
    if (dropped.length > 0) {
      this.#listings.clear()
      this.revision++
    }
    return dropped
  }

  #index(tag: Tag): Listing {
    if (this.#listings.size >= MAX_INDEXED_TAGS) this.#listings.delete(this.#listings.keys().next().value!)
    const listing: Listing = { places: [], table: undefined }
    for (const card of this.#cards.values())
      if (lists(card, tag)) listing.places.push({ draw: drawOf(tag, card.handle), handle: card.handle })
    listing.places.sort(byDraw)
    this.#listings.set(tag, listing)
    return listing
  }

  #relist(tag: Tag, { handle }: Card, old: Card | undefined): void {
    const listing = this.#listings.get(tag)
    if (!listing) return
    listing.table = undefined
    if (lists(old, tag)) return
    const place = { draw: drawOf(tag, handle), handle }
    const before = listing.places.findLastIndex((other) => byDraw(other, place) < 0)
    listing.places.splice(before + 1, 0, place)
  }

  #unlist(tag: Tag, { handle }: Card): void {
    const listing = this.#listings.get(tag)!
    listing.table = undefined
    listing.places.splice(
      listing.places.findIndex((place) => place.handle === handle),
      1,
    )
  }
}
