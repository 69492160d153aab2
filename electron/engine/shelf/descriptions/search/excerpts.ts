import type { Snippet } from '../../../../../shared/api/crawl.ts'
import type { Details } from '../../../../../shared/details.ts'
import type { Db } from '../../../lib/databases.ts'
import { snippetOf } from '../../../lib/snippet.ts'
import { countTerms, countWords, withTitleCounts, type Evidence } from '../../../lib/term-counts.ts'
import { connect, type Files } from '../connection.ts'
import { pagesEndedIn, titleWords, unpack } from '../passages.ts'
import type { Chunk } from '../schema.ts'

/** Once every term has been seen this often, its count in the rest of a long document is estimated. */
const ENOUGH = 5

export interface Excerpt extends Evidence {
  readonly snippet: Snippet
  /** Of the snippet, from 1. Null for a format that has no pages. */
  readonly page: number | null
}

function excerptOf(db: Db, description: number, forms: string[][]): Excerpt | null {
  const row = db
    .prepare<[number], { details: string | null; words: number }>(
      'SELECT details, words FROM descriptions WHERE number = ?',
    )
    .get(description)
  if (!row) return null
  const chunks = db
    .prepare<[number], Uint8Array>('SELECT words FROM chunks WHERE description = ? ORDER BY position')
    .pluck()
  const counts = forms.map(() => 0)
  let best = { position: 0, passage: 0, terms: 0 }
  let position = 0
  for (const packed of chunks.iterate(description)) {
    for (const [passage, words] of unpack(packed).entries()) {
      const found = countTerms(words, forms)
      for (const [term, count] of found.entries()) counts[term]! += count
      const terms = found.filter(Boolean).length
      if (terms > best.terms) best = { position, passage, terms }
    }
    position++
    if (counts.every((count) => count >= ENOUGH)) break
  }
  const { page, text, all } = db
    .prepare<object, Pick<Chunk, 'page' | 'text'> & { all: number }>(
      `SELECT page, text, (SELECT count(*) FROM chunks WHERE description = @description) AS "all"
       FROM chunks WHERE description = @description AND position = @position`,
    )
    .get({ description, position: best.position })!
  const details = JSON.parse(row.details ?? '{}') as Details
  const [passages, title] = [unpack(text), titleWords(details)]
  const estimated = counts.map((count) => Math.round((count * all) / position))
  const hasPages = details.pages !== undefined
  return {
    counts: withTitleCounts(estimated, title, forms),
    length: row.words + countWords(title),
    snippet: snippetOf(passages[best.passage]!.trim(), forms.flat()),
    page: hasPages ? page + pagesEndedIn(passages.slice(0, best.passage)) : null,
  }
}

/** For each document, the first passage that has the most of the terms. Null for one that has gone since it was ranked. */
export function excerpts(query: Files & { descriptions: number[]; forms: string[][] }): (Excerpt | null)[] {
  const db = connect(query)
  return db.transaction(() => query.descriptions.map((number) => excerptOf(db, number, query.forms)))()
}
