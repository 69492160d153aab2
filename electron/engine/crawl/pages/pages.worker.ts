import type { PageHit } from '../../../../shared/api/crawl.ts'
import {
  anyForm,
  countTerms,
  countWords,
  TITLE_WEIGHT,
  withTitleCounts,
  type Evidence,
  type Sample,
} from '../../lib/term-counts.ts'
import { indexedWords } from '../../lib/words.ts'
import { openForReading, type Reader } from '../../store/in-worker.ts'
import { IN_SCOPE, PAGE_COLUMNS, textOf, type PageColumns, type ScopeValues } from './page-queries.ts'
import { snippetOf } from '../../lib/snippet.ts'

/** Scoring every page that has a common word would take long, and rank little better. */
const MAX_SCORED = 2000
const BYTES_PER_WORD = 6

interface Source {
  readonly file: string
  readonly scope: ScopeValues
}

export interface Query {
  /** An FTS5 expression over the columns `title` and `body`. */
  readonly match: string
  /** What to mark in snippets, in the form of `termsOf`. */
  readonly terms: string[]
  readonly limit: number
}

export interface StatisticsQuery extends Omit<Query, 'terms'> {
  /** For each term, the words that count as it. With no terms, `match` says which pages to leave out. */
  readonly forms: string[][]
  /** How many of the newest pages the sample covers. */
  readonly sampleSize: number
  readonly openingChars: number
}

export interface MatchedPage extends Evidence, Pick<PageHit, 'id' | 'topic' | 'url' | 'title' | 'snippet'> {
  /** The start of its text. */
  readonly opening: string
}

/** Best first, with one page for each address. */
function bestPages(db: Reader, scope: ScopeValues, match: string, limit: number): Omit<PageHit, 'snippet'>[] {
  const newest = db
    .prepare<object, [id: number, rank: number]>(
      `SELECT pages.id, -bm25(page_words, ${TITLE_WEIGHT}, 1) FROM page_words CROSS JOIN pages ON pages.id = page_words.rowid
       WHERE page_words MATCH @match AND page_words.rowid < @before AND ${IN_SCOPE}
       ORDER BY page_words.rowid DESC LIMIT ${MAX_SCORED}`,
    )
    .raw()
  const pageOf = db.prepare<[number], PageColumns>(`SELECT ${PAGE_COLUMNS} FROM pages WHERE id = ?`)
  const scored = newest.all({ ...scope, match, before: Number.MAX_SAFE_INTEGER })
  const before = scored[MAX_SCORED - 1]?.[0]
  // Of older pages, those that match by their titles alone are the likeliest to be wanted.
  if (before) scored.push(...newest.all({ ...scope, match: `(title: (${match})) AND (${match})`, before }))
  const byUrl = new Map<string, PageColumns & { rank: number }>()
  for (const [id, rank] of scored.toSorted((a, b) => b[1] - a[1])) {
    if (byUrl.size === limit) break
    const page = pageOf.get(id)!
    const known = byUrl.get(page.url)
    if (!known || page.isLatest > known.isLatest) byUrl.set(page.url, { ...page, rank: known?.rank ?? rank })
  }
  return [...byUrl.values()].map((page) => ({ ...page, isLatest: page.isLatest === 1 }))
}

function newestPagesWithout(db: Reader, scope: ScopeValues, match: string, limit: number): PageColumns[] {
  return db
    .prepare<object, PageColumns>(
      `SELECT ${PAGE_COLUMNS} FROM pages WHERE is_latest AND ${IN_SCOPE}
       AND id NOT IN (SELECT rowid FROM page_words WHERE page_words MATCH @match) ORDER BY id DESC LIMIT @limit`,
    )
    .all({ ...scope, match, limit })
}

export function search({ file, scope, match, terms, limit }: Source & Query): PageHit[] {
  const db = openForReading(file)
  return db.transaction(() =>
    bestPages(db, scope, match, limit).map((page) => ({
      ...page,
      snippet: snippetOf(textOf(db, page.id).text, terms),
    })),
  )()
}

/** It does not depend on the terms, so it lasts from one key press to the next. */
let sampled: { key: string; pages: number; bytes: number; first: number | null } | undefined

/** Of the newest pages in the scope alone, so that the figures say nothing of the others. */
function sampleOf(db: Reader, { scope, forms, sampleSize }: Source & StatisticsQuery): Sample {
  const key = JSON.stringify([scope, sampleSize, db.prepare('PRAGMA data_version').get()])
  if (sampled?.key !== key) {
    const sql = `SELECT @key AS key, count(*) AS pages, total(bytes) AS bytes, min(id) AS first
      FROM (SELECT id, octet_length(text) AS bytes FROM pages CROSS JOIN page_texts ON page = id
            WHERE ${IN_SCOPE} ORDER BY id DESC LIMIT ${sampleSize})`
    sampled = db.prepare<object, typeof sampled>(sql).get({ ...scope, key })!
  }
  const { pages, bytes, first } = sampled
  const counting = db
    .prepare<object, number>(
      `SELECT count(*) FROM page_words CROSS JOIN pages ON pages.id = page_words.rowid
       WHERE page_words MATCH @match AND page_words.rowid >= CAST(@first AS INTEGER) AND ${IN_SCOPE}`,
    )
    .pluck()
  const having = (words: string[]): number =>
    pages && counting.get({ ...scope, first, match: anyForm(words) })!
  return { pages, meanLength: Math.round(bytes / BYTES_PER_WORD / (pages || 1)), having: forms.map(having) }
}

export function searchWithStatistics(query: Source & StatisticsQuery): {
  pages: MatchedPage[]
  sample: Sample
} {
  const { file, scope, match, forms, limit, openingChars } = query
  const db = openForReading(file)
  const find = forms.length > 0 ? bestPages : newestPagesWithout
  return db.transaction(() => ({
    sample: sampleOf(db, query),
    pages: find(db, scope, match, limit).map(({ id, topic, url, title }) => {
      const { text } = textOf(db, id)
      const [head, body] = [indexedWords(title), indexedWords(text)]
      return {
        id,
        topic,
        url,
        title,
        snippet: snippetOf(text, forms.flat()),
        opening: text.slice(0, openingChars).toWellFormed(),
        counts: withTitleCounts(countTerms(body, forms), head, forms),
        length: countWords(head) + countWords(body),
      }
    }),
  }))()
}
