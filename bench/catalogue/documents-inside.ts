import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { randomFrom, type Random } from '../../electron/engine/lib/random.ts'
import { seconds } from '../transfer/measure.ts'
import { withNodes } from '../transfer/nodes.ts'
import { englishPages, paragraphsOf } from './documents-set.ts'
import { shareAndRead } from './documents.ts'
import { percentiles, type Figure } from './part.ts'

const QUERIES_PER_KIND = 30
const COMMON_WORDS = 'the of to is a and in that for be'.split(' ')
const COMMON_PHRASES = ['of the', 'in the', 'to be', 'it is', 'if the', 'can be used']

const pick = <Item>(items: readonly Item[], random: Random): Item =>
  items[Math.floor(random() * items.length)]!

/** Runs of real paragraphs. Lengths are log-normal: half have under 500 words, and the longest are books. */
function writeDocuments(folder: string, paragraphs: string[], count: number): number {
  const random = randomFrom(1)
  let bytes = 0
  for (let number = 0; number < count; number++) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
    let text = ''
    for (let at = 0; text.length < 3000 * Math.exp(1.25 * normal); at++) {
      if (text === '' || random() < 0.2) at = Math.floor(random() * paragraphs.length)
      text += `${paragraphs[at % paragraphs.length]}\n\n`
    }
    const path = join(folder, `${number % 100}`, `${number}.txt`)
    if (number < 100) mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, `${text}${number}`)
    // A file that was written a moment ago is left to settle.
    utimesSync(path, 1e9, 1e9)
    bytes += text.length
  }
  return bytes
}

/** Words are drawn from running text, so they are as common as those that people write. */
function queriesOf(paragraphs: string[]): Record<string, string[]> {
  const random = randomFrom(2)
  const words = (): string[] =>
    pick(paragraphs, random)
      .toLowerCase()
      .match(/[a-z]+/g) ?? ['the']
  const longest = (): string => words().reduce((best, word) => (word.length > best.length ? word : best))
  const some = (from: string[], count: number): string =>
    Array.from({ length: count }, () => pick(from, random)).join(' ')
  const kinds: Record<string, () => string> = {
    'a long word': longest,
    'any word': () => some(words(), 1),
    'three words of a paragraph': () => some(words(), 3),
    'two of the ten commonest words': () => some(COMMON_WORDS, 2),
    'a phrase of three words': () => `"${words().slice(5, 8).join(' ') || 'of the'}"`,
    'a common phrase': () => `"${pick(COMMON_PHRASES, random)}"`,
  }
  return Object.fromEntries(
    Object.entries(kinds).map(([kind, make]) => [kind, Array.from({ length: QUERIES_PER_KIND }, make)]),
  )
}

/** Through the API, as Enter searches, with snippets. */
export function inside(scale: number): Promise<Figure[]> {
  const count = 50_000 * scale
  const paragraphs = englishPages().flatMap((page) => paragraphsOf(readFileSync(page, 'utf8')))
  return withNodes(async (serve) => {
    const node = await serve('searcher')
    const folder = join(dirname(node.profileDir), 'Documents')
    const bytes = writeDocuments(folder, paragraphs, count)
    const indexing = await shareAndRead(node, folder)
    let answered = 0
    const time = async (query: string): Promise<number> =>
      1000 *
      (await seconds(async () => {
        const { hits } = await node.api.search.complete({ query })
        answered += Number(hits.some(({ snippet }) => snippet))
      }))
    const first = await time('transaction')
    const times = new Map<string, number[]>()
    for (const [kind, queries] of Object.entries(queriesOf(paragraphs))) {
      times.set(kind, [])
      for (const query of queries) times.get(kind)!.push(await time(query))
    }
    const index = statSync(join(node.profileDir, 'cache', 'descriptions.db')).size
    return [
      [
        `Sharing and indexing ${count.toLocaleString('en')} texts (${Math.round(bytes / 1e6)} MB)`,
        `${indexing.toFixed(0)} s, into ${Math.round(index / 1e6)} MB`,
      ],
      ['Search inside them, median and 95th percentile', percentiles([...times.values()].flat()), '50 ms'],
      ...[...times].map(([kind, each]): Figure => [`The same for ${kind}`, percentiles(each)]),
      ['Searches that found a passage', `${answered} of ${[...times.values()].flat().length + 1}`],
      ['The first search, which starts a thread', `${Math.round(first)} ms`],
    ]
  })
}
