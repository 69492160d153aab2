import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import type { Details } from '../../../../shared/details.ts'
import { countWords } from '../../lib/term-counts.ts'
import { indexedWords } from '../../lib/words.ts'
import type { Chunk, IndexedText } from './schema.ts'

const PASSAGE_CHARS = 1500
/** A search unpacks a long document a chunk at a time, and stops when it has seen enough. */
const CHUNK_CHARS = 32_000
const SEPARATOR = '\0'
const PAGE_BREAK = '\f'
/** Best first. Words that are cut apart are still found, but not as a phrase. */
const CUTS = ['\n\n', '.\n', '. ', '。', ' ', '\n']
const FAST = { params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 17 } }

function passageLength(rest: string): number {
  const most = rest.slice(0, PASSAGE_CHARS)
  if (most.includes(PAGE_BREAK)) return most.indexOf(PAGE_BREAK) + 1
  if (rest.length <= PASSAGE_CHARS) return rest.length
  const tail = most.slice(PASSAGE_CHARS / 2)
  const cut = CUTS.find((one) => tail.includes(one))
  if (cut !== undefined) return most.lastIndexOf(cut) + cut.length
  return most.codePointAt(PASSAGE_CHARS - 1) === rest.codePointAt(PASSAGE_CHARS - 1)
    ? PASSAGE_CHARS
    : PASSAGE_CHARS - 1
}

function pack(passages: string[]): Uint8Array {
  // A copy, since zlib's result is a view of a larger buffer, all of which would cross to the other thread.
  return new Uint8Array(brotliCompressSync(passages.join(SEPARATOR), FAST))
}

export function unpack(packed: Uint8Array): string[] {
  try {
    return brotliDecompressSync(packed, { chunkSize: 1 << 16 })
      .toString()
      .split(SEPARATOR)
  } catch (cause) {
    throw new Error('database disk image is malformed', { cause })
  }
}

export function pagesEndedIn(passages: string[]): number {
  return passages.filter((passage) => passage.endsWith(PAGE_BREAK)).length
}

/** What counts as a document's title in a search. */
export function titleWords({ title = '', creators = [] }: Details): string {
  return indexedWords([title, ...creators].join('\n'))
}

/** Cuts a text into passages that each lie on one page, and keeps the words of each beside it. */
export function indexText(text: string, details: Details): IndexedText {
  const chunks: Chunk[] = []
  const bodies: string[] = []
  for (let rest = text.replaceAll(SEPARATOR, ' '), page = 1; rest !== '';) {
    const passages: string[] = []
    for (const end = Math.max(0, rest.length - CHUNK_CHARS); rest.length > end;) {
      const length = passageLength(rest)
      passages.push(rest.slice(0, length))
      rest = rest.slice(length)
    }
    const words = passages.map((passage) => indexedWords(passage))
    chunks.push({ page, words: pack(words), text: pack(passages) })
    bodies.push(...words.filter(Boolean))
    page += pagesEndedIn(passages)
  }
  const body = bodies.join(' ')
  return { title: titleWords(details), body, words: countWords(body), chunks }
}
