import { TAG_BYTES, tagOf, type NamedItem } from '../../catalog/index.ts'

export { TAG_BYTES, tagOf }

export const CARD_SIZE = 200
export const HANDLE_BYTES = 12
export const DAY_MS = 86_400_000
export const CARD_LIFE_DAYS = 90
const RENEWAL_DAYS = 30
/** How far ahead of the reader's clock a signer's may be. */
const SKEW_DAYS = 7

/** From `tagOf`. */
export type Tag = string

export interface Tagged {
  readonly tag: Tag
  readonly item: NamedItem
}

export interface UnsignedCard {
  /** An Ed25519 public key, in hex. */
  readonly signer: string
  readonly version: number
  /** Days since 1970. It says when the card expires, and never which card is newer. */
  readonly day: number
  /** In ascending order, which hides the order of the downloads. */
  readonly tags: ReadonlySet<Tag>
}

export interface Card extends UnsignedCard {
  /** The start of the signer's key. It names the signer wherever many are listed. */
  readonly handle: string
  readonly signature: Uint8Array
}

/** Says which card of a signer someone has. Version 0 stands for none. */
export type Stamp = [handle: string, version: number, fingerprint: number]

export function tagged(item: NamedItem): Tagged {
  return { tag: tagOf(item), item }
}

export function handleOf(signer: string): string {
  return signer.slice(0, HANDLE_BYTES * 2)
}

export function sealCard({ signer, version, day, tags }: UnsignedCard, signature: Uint8Array): Card {
  return { signer, handle: handleOf(signer), version, day, tags, signature }
}

/** The first three bytes of the signature, which tell two cards of one version apart. */
export function fingerprintOf({ signature }: Card): number {
  return (signature[0]! << 16) | (signature[1]! << 8) | signature[2]!
}

export function stampOf(card: Card): Stamp {
  return [card.handle, card.version, fingerprintOf(card)]
}

/** Positive if the card is newer than the stamped one, negative if it is older or missing. */
export function compareToStamp(card: Card | undefined, [, version, fingerprint]: Stamp): number {
  return card ? card.version - version || fingerprintOf(card) - fingerprint : -version
}

/** A total order on one signer's cards, so that every peer picks the same of two with one version. */
export function supersedes(card: Card, other: Card | undefined): boolean {
  return !other || (card.version - other.version || Buffer.compare(card.signature, other.signature)) > 0
}

export function isCurrent({ day }: UnsignedCard, today: number): boolean {
  return day > today - CARD_LIFE_DAYS && day <= today + SKEW_DAYS
}

/** The card that should follow `last`, or nothing if `last` still says it all. */
export function nextCard(
  last: Card | undefined,
  wanted: { signer: string; tags: Tag[]; today: number },
): UnsignedCard | undefined {
  const { signer, tags, today } = wanted
  const isSame = tags.length === (last?.tags.size ?? 0) && tags.every((tag) => last?.tags.has(tag))
  const isFresh = last !== undefined && isCurrent(last, today) && today - last.day < RENEWAL_DAYS
  if (isSame && (isFresh || tags.length === 0)) return undefined
  return {
    signer,
    version: (last?.version ?? 0) + 1,
    // A clock that was set back must not make a card expire before the one that it replaces.
    day: isFresh ? Math.max(today, last.day) : today,
    tags: new Set(tags.toSorted()),
  }
}

export interface UnsignedName {
  readonly signer: string
  readonly item: NamedItem
}

/** What a tag stands for, in the words of a member whose card lists it. */
export interface ItemName extends UnsignedName {
  readonly signature: Uint8Array
}
