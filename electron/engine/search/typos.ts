import type { SearchResults } from '../../../shared/api/search.ts'
import { withCorrections, type Correction } from '../catalog/index.ts'
import type { Query } from './query.ts'

/** With fewer results than this, a word may have been mistyped. */
const FEW = 3
/** More than any score, so that what was found as typed stays first. */
const AS_TYPED_BONUS = 2

const countOf = ({ hits, pages, hidden }: SearchResults): number => hits.length + pages.length + hidden

const isLittle = (results: SearchResults): boolean => countOf(results) < FEW && results.problem === null

function corrected(typed: SearchResults, wider: SearchResults, corrections: Correction[]): SearchResults {
  if (countOf(wider) <= countOf(typed)) return { ...wider, hits: typed.hits, pages: typed.pages }
  const first = new Set([...typed.hits.map(({ key }) => key), ...typed.pages.map(({ url }) => url)])
  const raised = <Found extends { score: number }>(all: Found[], keyOf: (found: Found) => string): Found[] =>
    all
      .map((found) => (first.has(keyOf(found)) ? { ...found, score: found.score + AS_TYPED_BONUS } : found))
      .toSorted((a, b) => b.score - a.score)
  return {
    ...wider,
    hits: raised(wider.hits, ({ key }) => key),
    pages: raised(wider.pages, ({ url }) => url),
    correction: {
      typed: corrections.map(([word]) => word),
      meant: corrections.map(([, word]) => word),
      isInstead: countOf(typed) === 0,
    },
  }
}

/**
 * Searches as typed, and only if that ends with few results, again with the words that were likely meant. `catchUp` brings
 * the catalogue up to date, for a word that was shared a moment ago.
 */
export async function* forgivingTypos(
  query: Query,
  search: (query: Query) => AsyncIterable<SearchResults>,
  findCorrections: () => Promise<Correction[]>,
  catchUp: () => Promise<void>,
): AsyncGenerator<SearchResults> {
  let [typed, corrections] = [undefined as SearchResults | undefined, undefined as Correction[] | undefined]
  for await (typed of search(query)) {
    // The screen has the corrected results of typing, and should keep them meanwhile.
    if (!isLittle(typed) || (corrections ??= await findCorrections()).length === 0) yield typed
  }
  if (!typed || !isLittle(typed)) return
  if (corrections!.length === 0 && typed.answered > 0) corrections = await catchUp().then(findCorrections)
  if (corrections!.length === 0) return
  for await (const wider of search(withCorrections(query, corrections!)))
    yield corrected(typed, wider, corrections!)
}
