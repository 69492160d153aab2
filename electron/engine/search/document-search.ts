import type { Snippet } from '../../../shared/api/crawl.ts'
import { namedOf, scoreOf } from '../catalog/index.ts'
import type { Evidence, Sample } from '../lib/term-counts.ts'
import type { Listed, Shelf } from '../shelf/index.ts'
import { formsOf, MAX_SAMPLED, NO_SAMPLE } from './page-scores.ts'
import { textExpression } from './page-search.ts'
import { ofEntry, ofText, wantsDocuments, type Query } from './query.ts'

/** Where a document's text has the words. */
export interface Inside extends Evidence {
  readonly snippet: Snippet
  /** From 1. Null for a format that has no pages. */
  readonly page: number | null
}

export interface DocumentMatches {
  readonly documents: (Inside & { readonly entry: Listed; readonly number: number })[]
  readonly sample: Sample
}

/** Whether a document's entry meets the filters, and lacks the words that are left out. */
export function isAccepted(entry: Listed, query: Query): boolean {
  return wantsDocuments(query) && scoreOf(namedOf(entry), ofEntry(query)) > 0
}

/** Searches inside the documents that are on a circle's shelf now. */
export async function matchDocuments(
  shelf: Shelf,
  circle: number,
  query: Query,
  limit: number,
): Promise<DocumentMatches> {
  if (!wantsDocuments(query)) return { documents: [], sample: NO_SAMPLE }
  const text = ofText(query)
  const { documents, sample } = await shelf.descriptions.searchInside(circle, {
    match: textExpression(text),
    forms: text.groups.flat().map(formsOf),
    limit,
    sampleSize: MAX_SAMPLED,
    accepts: (entry) => isAccepted(entry, query),
  })
  return {
    sample,
    documents: documents.map(({ entry: { number, modifiedAt: _modifiedAt, ...entry }, ...inside }) => ({
      ...inside,
      entry,
      number,
    })),
  }
}
