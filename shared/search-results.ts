import type { FoundPage, HitWork, SearchHit, SearchResults } from './api/search.ts'
import { plural } from './format.ts'
import { KIND_LABELS, partsText } from './work-wording.ts'

export const CUT_NOTE = 'There may be more than are listed. Add a word to narrow the search.'

/** Files, folders and pages in one list, best first. */
export function inOrder({ hits, pages }: SearchResults): (SearchHit | FoundPage)[] {
  return [...hits, ...pages].toSorted((a, b) => b.score - a.score)
}

const MAX_NAMES_IN_NOTE = 3

/** Such as Album, John Coltrane, 1957 and 5 songs. */
export function factsOf({ kind, creator, year, parts }: HitWork): string[] {
  return [KIND_LABELS[kind], creator, year, parts > 0 && partsText({ kind, parts })]
    .filter(Boolean)
    .map(String)
}

export function correctionNote({
  typed,
  meant,
  isInstead,
}: NonNullable<SearchResults['correction']>): string {
  const [wrong, right] = [typed, meant].map((words) => words.map((word) => `“${word}”`).join(' and '))
  return isInstead
    ? `Nothing was found with ${wrong}, so this is for ${right}.`
    : `Little was found with ${wrong}, so ${right} was searched for too.`
}

export function awayNote(names: string[]): string {
  const who =
    names.length > MAX_NAMES_IN_NOTE
      ? plural(names.length, 'member')
      : new Intl.ListFormat('en-GB').format(names)
  return `${who} ${names.length === 1 ? 'is' : 'are'} offline, so their documents were searched by name and title only.`
}
