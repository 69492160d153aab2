import { extensionOf } from '../../../../shared/file-types.ts'
import { indexedWords } from '../../lib/words.ts'
import { fieldsOf, WEIGHTS, yearOf, type Field, type Fields, type Named } from './fields.ts'

export const PLACE_BITS = 12
export const BLOCK_ENTRIES = 2 ** PLACE_BITS
/** A posting's top bits are an index into this. A `facet` is an extension, a size or a year. */
export const POSTED = [...(Object.keys(WEIGHTS) as Field[]), 'facet'] as const
const [NAME, FACET] = [POSTED.indexOf('name'), POSTED.indexOf('facet')]
/** Neighbours that agree in all of these are a run, which is posted once. */
const SHARED = POSTED.slice(2, FACET) as Field[]

/** An inverted index of up to BLOCK_ENTRIES entries of one list. An entry's place is its index in `keys`. */
export interface Block {
  readonly first: number
  /** Each less `first`. */
  readonly keys: Uint32Array
  /** Of each entry's name or title, whichever is shorter. */
  readonly lengths: Uint8Array
  /** The place where each run starts, and then the number of entries. */
  readonly runs: Uint16Array
  /** Sorted, each followed by a space. */
  readonly words: string
  /** Where each word starts in `words`, and then their length. */
  readonly wordStarts: Uint32Array
  /** Likewise in `postings`. */
  readonly postingStarts: Uint32Array
  /** A field, and the place of an entry or the number of a run. */
  readonly postings: Uint16Array
}

export const isOfRun = (field: number): boolean => field > NAME + 1 && field < FACET

// Facets start with a sign that no word has, and sort so that a range of values is a range of words.
export const FOLDER_FACET = '/'
export const typeFacet = (extension: string): string => `.${extension.replaceAll(' ', '')}`
export const sizeFacet = (size: number): string => `$${100 + Math.floor(4 * Math.log2(Math.max(1, size)))}`
export const yearFacet = (year: number): string => `#${10_000 + Math.min(9999, Math.max(0, year))}`

/** Written out, since it runs for every entry. */
function isSameRun(a: Fields, b: Fields): boolean {
  return (
    a.context === b.context &&
    a.artist === b.artist &&
    a.album === b.album &&
    a.genre === b.genre &&
    a.author === b.author &&
    a.parts === b.parts &&
    a.untagged === b.untagged
  )
}

/** `entryKeys` are in order. Entries are read one at a time, so that none outlives the young heap. */
export function buildBlock(entryKeys: number[], entryAt: (place: number) => Named): Block {
  const numbers = new Map<string, number>()
  const counts: number[] = []
  const latest: number[] = []
  /** A word's number and its posting, in turn. */
  const pairs: number[] = []
  const post = (word: string, posting: number): void => {
    let number = numbers.get(word)
    if (number === undefined) {
      numbers.set(word, (number = counts.push(0) - 1))
    } else if (latest[number] === posting) return
    latest[number] = posting
    counts[number]!++
    pairs.push(number, posting)
  }
  const postText = (text: string, posting: number): void => {
    if (text !== '') for (const word of indexedWords(text).split(' ')) post(word, posting)
  }

  const first = entryKeys[0]!
  const keys = Uint32Array.from(entryKeys, (key) => key - first)
  const lengths = new Uint8Array(keys.length)
  const runs: number[] = []
  let before: Fields | undefined
  for (let place = 0; place < keys.length; place++) {
    const entry = entryAt(place)
    const fields = fieldsOf(entry)
    const { name, title } = fields
    lengths[place] = Math.min(255, name.length, title.length || 255)
    postText(name.includes(` ${title}.`) ? name : `${name}; ${title}`, (NAME << PLACE_BITS) | place)
    if (!before || !isSameRun(fields, before)) {
      for (const field of SHARED) postText(fields[field], (POSTED.indexOf(field) << PLACE_BITS) | runs.length)
      runs.push(place)
    }
    before = fields
    const [facet, year] = [(FACET << PLACE_BITS) | place, yearOf(entry)]
    post(entry.kind === 'folder' ? FOLDER_FACET : typeFacet(extensionOf(name)), facet)
    post(sizeFacet(entry.size), facet)
    if (year !== undefined) post(yearFacet(year), facet)
  }

  const sorted = [...numbers.keys()].toSorted()
  const wordStarts = new Uint32Array(sorted.length + 1)
  const postingStarts = new Uint32Array(sorted.length + 1)
  /** By a word's number, where its next posting goes. */
  const next = new Uint32Array(sorted.length)
  for (const [at, word] of sorted.entries()) {
    const number = numbers.get(word)!
    next[number] = postingStarts[at]!
    postingStarts[at + 1] = postingStarts[at]! + counts[number]!
    wordStarts[at + 1] = wordStarts[at]! + word.length + 1
  }
  const postings = new Uint16Array(pairs.length / 2)
  for (let at = 0; at < pairs.length; at += 2) postings[next[pairs[at]!]!++] = pairs[at + 1]!
  const words = `${sorted.join(' ')} `
  const ends = Uint16Array.from([...runs, keys.length])
  return { first, keys, lengths, runs: ends, words, wordStarts, postingStarts, postings }
}

export function wordAt({ words, wordStarts }: Block, at: number): string {
  return words.slice(wordStarts[at], wordStarts[at + 1]! - 1)
}

/** How many of the block's words sort before this one. */
export function countBefore(block: Block, word: string): number {
  let [low, high] = [0, block.wordStarts.length - 1]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (wordAt(block, middle) < word) low = middle + 1
    else high = middle
  }
  return low
}

/** Sorts after every word that begins with `start`. */
export const lastWith = (start: string): string => `${start}\uffff`
