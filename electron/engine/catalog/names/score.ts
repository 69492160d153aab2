import { LRUCache } from 'lru-cache'
import { indexedWords } from '../../lib/words.ts'
import type { Listed } from '../../shelf/in-worker.ts'
import { fieldsOf, START_WEIGHT, weightOf, yearOf, type Field, type Fields, type Named } from './fields.ts'
import { extensionsOf, type NameQuery, type Range, type Term } from './query.ts'

/** Of an entry that passes the filters of a query with no words. */
const FILTERED_ONLY = 0.5
/** The most that a name gains by holding little else than the query. */
export const COVER_BONUS = 0.3

/** A member's best hits count in full, and each further one for less, so that nobody fills the top of the list. */
const FULL_HITS = 3
const DECAY = 0.93

/** Neighbours share their folders and most tags, and the next key finds many of the same entries. */
const paddedWords = new LRUCache<string, string>({
  max: 2000,
  memoMethod: (text) => ` ${indexedWords(text)} `,
})

/** What a hit's score counts for when its holder has so many better ones. */
export function shareAfter(better: number): number {
  return DECAY ** Math.max(0, better + 1 - FULL_HITS)
}

type Padded = [field: Field, words: string][]

function strengthIn(words: string, term: Term): number {
  if (words.includes(` ${term.words} `)) return 1
  return !term.isExact && words.includes(` ${term.words}`) ? START_WEIGHT : 0
}

function strengthOf(padded: Padded, term: Term): number {
  return Math.max(0, ...padded.map(([field, words]) => weightOf(field, term.tag) * strengthIn(words, term)))
}

function isWithin(value: number | undefined, range: Range | null): boolean {
  return range === null || (value !== undefined && value >= range[0] && value <= range[1])
}

/** Whether an entry is of the types, size and years that are asked for. */
function passesFilters(entry: Named, query: NameQuery): boolean {
  const { kind, name, size } = entry
  if (!isWithin(size, query.size) || (query.years && !isWithin(yearOf(entry), query.years))) return false
  if (query.types.length === 0 || query.types.includes(kind)) return true
  return kind === 'file' && extensionsOf(query).some((ending) => name.toLowerCase().endsWith(`.${ending}`))
}

/** How well some fields match the query's words. It is 0 unless they meet all of them. */
export function scoreOfFields(fields: Partial<Fields>, { groups, excluded }: NameQuery): number {
  const padded = (Object.entries(fields) as Padded)
    .filter(([, text]) => text)
    .map(([field, text]): Padded[number] => [field, paddedWords.memo(text)])
  const strengths = groups.map((group) => Math.max(...group.map((term) => strengthOf(padded, term))))
  if (strengths.includes(0) || excluded.some((term) => strengthOf(padded, term) > 0)) return 0
  if (strengths.length === 0) return FILTERED_ONLY
  const covered = padded
    .filter(([field]) => field === 'name' || field === 'title')
    .map(([, words]) => {
      const found = groups.flatMap(
        (group) => group.find((term) => !term.tag && strengthIn(words, term)) ?? [],
      )
      return found.map((term) => term.words).join(' ').length / words.length
    })
  const mean = strengths.reduce((sum, value) => sum + value) / strengths.length
  return mean + COVER_BONUS * Math.min(1, Math.max(0, ...covered))
}

/**
 * How well an entry matches, from the entry alone, so that hits from different members compare and none can
 * claim a better place. It is 0 unless the entry meets the whole query.
 */
export function scoreOf(entry: Named, query: NameQuery): number {
  return passesFilters(entry, query) ? scoreOfFields(fieldsOf(entry), query) : 0
}

export function namedOf<Entry extends Listed>(entry: Entry): Entry & Named {
  return { ...entry, folder: entry.path.slice(0, Math.max(0, entry.path.lastIndexOf('/'))) }
}
