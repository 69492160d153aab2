import { MAX_READ_CHARS, tokenise, type Tokens } from './tokens.ts'

/** A term is a hash whose two lowest bits say what kind it is. No term is 0. */
export const WORD = 0
export const STEM = 1
/** Two stems in a row. */
export const PAIR = 2
/** A stem near the start, where the title is. */
export const OPENING = 3
export const TERM_KINDS = 4

const OPENING_TOKENS = 25
/** A long page says little new in its later pairs, which would be most of its memory. */
const PAIRED_TOKENS = 2000

/** A text's distinct terms, each with 1 + ln(its count). */
export interface Bag {
  readonly terms: Int32Array
  readonly weights: Float32Array
}

export function termOf(hash: number, kind: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 16), 0x45d9f3b) + kind * 0x9e3779b
  return ((mixed ^ (mixed >>> 15)) << 2) | kind || TERM_KINDS
}

export function kindOf(term: number): number {
  return term & 3
}

/** An open-addressed table of terms and numbers, side by side. Its length is a power of two. */
export type TermTable = Int32Array

export function termTable(terms: number): TermTable {
  return new Int32Array(2 ** Math.ceil(Math.log2(4 * terms + 4)))
}

/** Where a term is, or the free place where it belongs. Its number is in the next place. */
export function placeOf(table: TermTable, term: number, mask = table.length - 1): number {
  let place = (term >>> 1) & mask & ~1
  while (table[place] !== term && table[place] !== 0) place = (place + 2) & mask
  return place
}

/** Calls `visit` for every term of a text, with the token at which it ends. */
export function eachTerm(tokens: Readonly<Tokens>, visit: (term: number, token: number) => void): void {
  const { count, words, stems, singles } = tokens
  for (let token = 0; token < count; token++) {
    const stem = stems[token]!
    visit(termOf(words[token]!, WORD), token)
    visit(termOf(stem, STEM), token)
    if (singles[token] !== 0) visit(termOf(singles[token]!, WORD), token)
    if (token < OPENING_TOKENS) visit(termOf(stem, OPENING), token)
    if (token > 0 && token < PAIRED_TOKENS)
      visit(termOf((Math.imul(stems[token - 1]!, 0x2f0b4c47) + stem) | 0, PAIR), token)
  }
}

const MOST_TERMS = 3 * MAX_READ_CHARS + PAIRED_TOKENS + OPENING_TOKENS
const counts = termTable(MOST_TERMS)
const places = new Int32Array(MOST_TERMS)
const SUBLINEAR = Float32Array.from({ length: 256 }, (_, count) => 1 + Math.log(count))
let mask = 0
let distinct = 0

function countTerm(term: number): void {
  const place = placeOf(counts, term, mask)
  if (counts[place] === 0) {
    counts[place] = term
    places[distinct++] = place
  }
  counts[place + 1]!++
}

export function bagOf(text: string): Bag {
  const tokens = tokenise(text)
  // A short text uses the start of the table only, which stays in the processor's cache.
  mask = Math.min(counts.length, 1 << (32 - Math.clz32(16 * tokens.count + 64))) - 1
  distinct = 0
  eachTerm(tokens, countTerm)
  const memory = new ArrayBuffer(8 * distinct)
  const terms = new Int32Array(memory, 0, distinct)
  const weights = new Float32Array(memory, 4 * distinct, distinct)
  for (let index = 0; index < distinct; index++) {
    const place = places[index]!
    terms[index] = counts[place]!
    weights[index] = SUBLINEAR[Math.min(counts[place + 1]!, 255)]!
    counts[place] = counts[place + 1] = 0
  }
  return { terms, weights }
}
