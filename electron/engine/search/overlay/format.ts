import { singular } from '../page-scores.ts'

export const MAX_SEGMENTS = 6
export const MAX_BANDS = 64
export const MAX_POSTINGS = 16_384
export const MAX_WORDS_BYTES = 65_536
export const MAX_ITEMS_BYTES = 32_768
export const MAX_HASHES = 12
/** A name is found by the starts of its words, so these starts stand for it. */
export const START_LENGTHS = [3, 5, 8]
const PLAIN_COUNTS = 8
const LEVELS_PER_DOUBLING = 2.5

/** A Bloom filter, its bits in little-endian words. */
export interface PackedFilter {
  readonly hashes: number
  readonly bits: Uint8Array
}

/** What a member shares, in hashes alone. */
export interface Contents {
  /** Second-level categories of the taxonomy. */
  readonly segments: string[]
  /** The starts of the words in names, and the words of pages that found no room among the postings. */
  readonly words: PackedFilter | null
  readonly items: PackedFilter | null
  readonly pages: number
  /** Pages of like length form a band. This is each band's mean length, in words. */
  readonly bands: number[]
  /** Rising little-endian 32-bit numbers: 22 bits of a word's hash, 6 of a band, and 4 of its highest count there. */
  readonly postings: Uint8Array
}

export function nameKey(start: string): string {
  return `n${start}`
}

export function pageKey(word: string): string {
  return `p${singular(word)}`
}

/** FNV-1a, folded to 22 bits. */
export function postingHash(key: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193)
  return ((hash >>> 22) ^ hash) & 0x3fffff
}

export function levelOf(count: number): number {
  if (count <= PLAIN_COUNTS) return count
  return Math.min(15, PLAIN_COUNTS + Math.round(LEVELS_PER_DOUBLING * Math.log2(count / PLAIN_COUNTS)))
}

export function countOf(level: number): number {
  return level <= PLAIN_COUNTS ? level : PLAIN_COUNTS * 2 ** ((level - PLAIN_COUNTS) / LEVELS_PER_DOUBLING)
}
