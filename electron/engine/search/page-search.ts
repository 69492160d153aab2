import type { Crawl, MatchedPage } from '../crawl/index.ts'
import type { Sample } from '../lib/term-counts.ts'
import { fold } from '../lib/words.ts'
import { formsOf, MAX_SAMPLED, OPENING_CHARS } from './page-scores.ts'
import { expressionOf, wantsPages, without, type Query, type Term } from './query.ts'

export interface NamedTopic {
  readonly topic: number
  readonly name: string
}

export interface PageMatches {
  readonly pages: (Omit<MatchedPage, 'topic'> & { readonly topic: string })[]
  readonly sample: Sample
}

const NONE: PageMatches = { pages: [], sample: { pages: 0, meanLength: 0, having: [] } }

export function isNamed(name: string, wanted: string | null): boolean {
  return wanted === null || fold(name) === fold(wanted)
}

const spellings = (term: Term): string[] => formsOf(term).map((form) => `"${form}"`)

/** Puts a query to the crawler's index of kept pages. */
export async function matchPages(
  index: Crawl['pages'],
  query: Query,
  among: NamedTopic[],
  { shareableOnly, limit }: { shareableOnly: boolean; limit: number },
): Promise<PageMatches> {
  const names = new Map(
    among.filter(({ name }) => isNamed(name, query.topic)).map(({ topic, name }) => [topic, name]),
  )
  if (!wantsPages(query) || names.size === 0 || index.isEmpty) return NONE
  const { groups, excluded, site } = query
  const match =
    groups.length > 0
      ? without(expressionOf(groups, spellings), excluded, '{title body}')
      : excluded.flatMap(spellings).join(' OR ') || '""'
  const { pages, sample } = await index.searchWithStatistics(
    { match, forms: groups.flat().map(formsOf), limit, sampleSize: MAX_SAMPLED, openingChars: OPENING_CHARS },
    { topics: [...names.keys()], site: site ?? undefined, shareableOnly },
  )
  return { sample, pages: pages.map((page) => ({ ...page, topic: names.get(page.topic)! })) }
}
