import { fold, isUnspaced } from '../../lib/words.ts'

/** The filter reads this much of a text. */
export const MAX_READ_CHARS = 100_000
/** A stem is a word's first letters, which needs no knowledge of its language. */
export const STEM_LETTERS = 5
const HASH_START = 0x811c9dc5 | 0
const NUMBER_STEM = 1

/** Hashes, with each token's place in the text. */
export interface Tokens {
  count: number
  readonly words: Int32Array
  readonly stems: Int32Array
  /** The first of a pair of unspaced characters, which may be a word by itself. 0 for any other token. */
  readonly singles: Int32Array
  readonly starts: Int32Array
  readonly ends: Int32Array
}

const UNSEEN = 0
const GAP = 1
const LETTER = 2
const DIGIT = 3
/** Holds a whole syllable, so two make a stem. */
const SYLLABLE = 4
/** Of a script that is written without spaces. */
const UNSPACED = 5
/** An accent on its own, a soft hyphen or a joiner. */
const IGNORED = 6

const classes = new Uint8Array(0x10000)
/** What each character folds to: one code, or two where it becomes two letters, as ß does. */
const firstCodes = new Uint16Array(0x10000)
const secondCodes = new Uint16Array(0x10000)

function classOf(folded: string): number {
  if (/^[\u00ad\u200c\u200d]?$/u.test(folded)) return IGNORED
  if (!/^[\p{L}\p{N}\p{M}]+$/u.test(folded)) return GAP
  if (/^\p{N}/u.test(folded)) return DIGIT
  if (/^\p{sc=Hangul}/u.test(folded)) return SYLLABLE
  return isUnspaced(folded) ? UNSPACED : LETTER
}

function learnCharacter(code: number): number {
  const folded = fold(String.fromCharCode(code))
  firstCodes[code] = folded.charCodeAt(0)
  secondCodes[code] = folded.charCodeAt(1) || 0
  return (classes[code] = classOf(folded))
}

function classAt(text: string, index: number): number {
  const code = text.charCodeAt(index)
  const known = classes[code]!
  return known === UNSEEN ? learnCharacter(code) : known
}

function step(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193)
}

const tokens: Tokens = {
  count: 0,
  words: new Int32Array(MAX_READ_CHARS),
  stems: new Int32Array(MAX_READ_CHARS),
  singles: new Int32Array(MAX_READ_CHARS),
  starts: new Int32Array(MAX_READ_CHARS),
  ends: new Int32Array(MAX_READ_CHARS),
}

function emit(word: number, stem: number, start: number, end: number, single = 0): void {
  const index = tokens.count++
  tokens.words[index] = word
  tokens.stems[index] = stem
  tokens.singles[index] = single
  tokens.starts[index] = start
  tokens.ends[index] = end
}

/** Each two characters are a word and a stem. Themes are made of stems, and one character has too many meanings for that. */
function readUnspaced(text: string, start: number, length: number): void {
  const single = step(HASH_START, firstCodes[text.charCodeAt(start)]!)
  if (start + 1 < length && classAt(text, start + 1) === UNSPACED) {
    const pair = step(step(single, 0), firstCodes[text.charCodeAt(start + 1)]!)
    emit(pair, pair, start, start + 2, single)
  } else emit(single, single, start, start + 1)
}

/** Returns where the word ends. */
function readWord(text: string, start: number, length: number): number {
  let word = HASH_START
  let stem = NUMBER_STEM
  let letters = 0
  let end = start
  for (; end < length; end++) {
    const kind = classAt(text, end)
    if (kind === GAP || kind === UNSPACED) break
    if (kind === IGNORED) continue
    const code = text.charCodeAt(end)
    for (let next = firstCodes[code]!, after = secondCodes[code]!; next !== 0; next = after, after = 0) {
      word = step(word, next)
      if (letters >= STEM_LETTERS || (kind === DIGIT && letters === 0)) continue
      stem = word
      letters += kind === SYLLABLE ? 3 : 1
    }
  }
  emit(word, stem, start, end)
  return end
}

/** The part of a text that is read, in the form to which the tokens' places refer. */
export function readPart(text: string): string {
  return text.slice(0, MAX_READ_CHARS).normalize('NFC').slice(0, MAX_READ_CHARS)
}

/** Folds case and accents, and makes no strings. The next call overwrites the result. */
export function tokenise(whole: string): Readonly<Tokens> {
  const text = readPart(whole)
  tokens.count = 0
  for (let index = 0; index < text.length;) {
    const kind = classAt(text, index)
    if (kind === GAP || kind === IGNORED) index++
    else if (kind === UNSPACED) readUnspaced(text, index++, text.length)
    else index = readWord(text, index, text.length)
  }
  return tokens
}
