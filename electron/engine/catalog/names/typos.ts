import { countBefore, lastWith, wordAt, type Block } from './block.ts'
import { countMatches } from './matching.ts'
import type { NameQuery, Term } from './query.ts'

/** A shorter word is one letter away from too many others, and a number is a different number. */
const CORRECTABLE = /^[\p{L}\p{M}]{4,30}$/u
/** From this length a word may be half typed too, or be wrong in its first letters. */
const LONG = 5
const LONG_ENOUGH_FOR_TWO = 8
const MAX_WORDS_TRIED = 4
const MAX_SPELLINGS_TRIED = 2
/** A word that finds something is only replaced by one that finds this many times more. */
const GAIN = 5
const SPACE = 32

/** A word as it was typed, and the catalogue's word that was likely meant. */
export type Correction = [typed: string, meant: string]

/** Whether at most `edits` wrong, missing, extra or swapped letters turn the rest of `typed` into the word at `at`. */
function isNear(
  typed: string,
  from: number,
  words: string,
  at: number,
  edits: number,
  orStart: boolean,
): boolean {
  while (from < typed.length && typed.charCodeAt(from) === words.charCodeAt(at)) {
    from++
    at++
  }
  const hasMore = words.charCodeAt(at) !== SPACE
  if (from === typed.length && (orStart || !hasMore)) return true
  if (edits-- === 0) return false
  if (from < typed.length && isNear(typed, from + 1, words, at, edits, orStart)) return true
  if (!hasMore) return false
  if (isNear(typed, from, words, at + 1, edits, orStart)) return true
  if (from === typed.length) return false
  const isSwap = typed[from] === words[at + 1] && typed[from + 1] === words[at]
  return (
    isNear(typed, from + 1, words, at + 1, edits, orStart) ||
    (isSwap && isNear(typed, from + 2, words, at + 2, edits, orStart))
  )
}

/** The likeliest first: a whole word before a start, one edit before two, and then the more frequent. */
function spellingsNear(blocks: Block[], typed: string): string[] {
  const found = new Map<string, number>()
  const edits = typed.length >= LONG_ENOUGH_FOR_TWO ? 2 : 1
  const consider = (block: Block, at: number): void => {
    const { words, wordStarts, postingStarts } = block
    const start = wordStarts[at]!
    const longer = wordStarts[at + 1]! - 1 - start - typed.length
    if (longer < -edits) return
    const isClose =
      isNear(typed, 0, words, start, 1, typed.length >= LONG) ||
      (edits > 1 && longer <= edits && isNear(typed, 0, words, start, edits, false))
    if (!isClose) return
    const word = wordAt(block, at)
    if (!word.startsWith(typed) && CORRECTABLE.test(word))
      found.set(word, (found.get(word) ?? 0) + postingStarts[at + 1]! - postingStarts[at]!)
  }
  for (const block of blocks)
    for (
      let at = countBefore(block, typed[0]!), end = countBefore(block, lastWith(typed[0]!));
      at < end;
      at++
    )
      consider(block, at)
  // Few people get a first letter wrong, and looking for that takes all words.
  if (found.size === 0 && typed.length >= LONG) {
    const ending = `${typed.slice(2)} `
    for (const block of blocks) {
      for (let at = -1; (at = block.words.indexOf(ending, at + 1)) >= 0;) {
        const word = block.words.slice(block.words.lastIndexOf(' ', at) + 1, at + ending.length - 1)
        if (Math.abs(word.length - typed.length) <= 1) consider(block, countBefore(block, word))
      }
    }
  }
  const rankOf = (word: string): number =>
    isNear(typed, 0, `${word} `, 0, 1, false) ? 0 : isNear(typed, 0, `${word} `, 0, 1, true) ? 1 : 2
  return [...found]
    .toSorted(([a, ofA], [b, ofB]) => rankOf(a) - rankOf(b) || ofB - ofA)
    .slice(0, MAX_SPELLINGS_TRIED)
    .map(([word]) => word)
}

/** The query with each word that was meant as another choice beside the one that was typed. */
export function withCorrections<Query extends NameQuery>(query: Query, corrections: Correction[]): Query {
  const meant = new Map(corrections)
  const choicesOf = (term: Term): Term[] =>
    meant.has(term.words) && !term.isExact ? [term, { ...term, words: meant.get(term.words)! }] : [term]
  return { ...query, groups: query.groups.map((group) => group.flatMap(choicesOf)) }
}

/** For a query that finds little: the words of the catalogue with which it would find much more. */
export function correctionsOf(blocks: Block[], query: NameQuery): Correction[] {
  const count = (corrections: Correction[]): number =>
    countMatches(blocks, withCorrections(query, corrections))
  const isKnown = (word: string): boolean =>
    blocks.some((block) => wordAt(block, countBefore(block, word)).startsWith(word))
  const typed = query.groups
    .filter(([term]) => !term!.isExact && CORRECTABLE.test(term!.words))
    .map((group) => ({ word: group[0]!.words, isKnown: group.some(({ words }) => isKnown(words)) }))
  // A word that is nowhere must be wrong. Only if there is none may a rare word stand for a common one.
  const unknown = typed.filter((word) => !word.isKnown)
  const suspects = unknown.length > 0 ? unknown : typed
  if (suspects.length === 0 || suspects.length > MAX_WORDS_TRIED) return []
  const choices = suspects.map(({ word }) =>
    spellingsNear(blocks, word).map((meant): Correction => [word, meant]),
  )
  if (unknown.length > 0 && choices.some(({ length }) => length === 0)) return []
  const attempts = choices.flatMap((corrections, at) =>
    corrections.map((one) => (unknown.length > 0 ? choices.map(([best]) => best!).with(at, one) : [one])),
  )
  const least = Math.max(1, GAIN * count([]))
  return attempts.find((corrections) => count(corrections) >= least) ?? []
}
