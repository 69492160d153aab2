import type { Db } from '../../lib/databases.ts'
import { anyForm, TITLE_WEIGHT, type Sample } from '../../lib/term-counts.ts'
import { openForReading } from '../../store/in-worker.ts'
import { connect, type Files } from './connection.ts'
import { ShelvedDocuments, type Scope } from './shelved-documents.ts'

/** Scoring every document that has a common word would take long, and rank little better. */
export const MAX_SCORED = 2000

export interface RankQuery {
  /** An FTS5 expression over the columns `title` and `body`. */
  readonly match: string
  /** For each term, the words that count as it. */
  readonly forms: string[][]
  readonly limit: number
  /** How many of the newest documents the sample covers. */
  readonly sampleSize: number
}

export interface Ranked {
  readonly description: number
  readonly entry: number
  readonly details: string | null
}

function matching(db: Db, match: string, before: number, limit = -1): IterableIterator<number> {
  const sql = `SELECT rowid FROM document_words WHERE document_words MATCH ? AND rowid < CAST(? AS INTEGER)
               ORDER BY rowid DESC LIMIT ?`
  return db.prepare<unknown[], number>(sql).pluck().iterate(match, before, limit)
}

/** The newest matches, and of older ones those that match by their titles, which are the likeliest to be wanted. */
function candidates(db: Db, match: string, isWanted: (description: number) => boolean): number[] {
  const newest = (expression: string, before: number): number[] =>
    Iterator.from(matching(db, expression, before))
      .filter(isWanted)
      .take(MAX_SCORED)
      .toArray()
  const found = newest(match, Number.MAX_SAFE_INTEGER)
  const oldest = found[MAX_SCORED - 1]
  return oldest === undefined ? found : [...found, ...newest(`(title: (${match})) AND (${match})`, oldest)]
}

function bestFirst(db: Db, { forms }: RankQuery, numbers: number[]): number[] {
  // By single words, since for a phrase bm25() would first look through every document that has its words.
  const words = [...new Set(forms.flat().flatMap((form) => form.split(' ')))]
  const scored = db
    .prepare<unknown[], number>(
      `SELECT rowid FROM document_words WHERE document_words MATCH ? AND rowid >= CAST(? AS INTEGER)
         AND +rowid IN (SELECT value FROM json_each(?)) ORDER BY bm25(document_words, ${TITLE_WEIGHT}, 1)`,
    )
    .pluck()
    .all(anyForm(words), numbers.at(-1), JSON.stringify(numbers))
  return [...new Set([...scored, ...numbers])]
}

/** Of the circle's own documents alone, so that the figures say nothing of any other. */
function sampleOf(db: Db, shelved: ShelvedDocuments, { forms, sampleSize }: RankQuery): Sample {
  const { numbers, words } = shelved.sample(sampleSize)
  const having = db
    .prepare<[string, number], number>(
      'SELECT rowid FROM document_words WHERE document_words MATCH ? AND rowid >= CAST(? AS INTEGER)',
    )
    .pluck()
  const first = Math.min(...numbers)
  const count = (each: string[]): number =>
    numbers.size && having.all(anyForm(each), first).filter((number) => numbers.has(number)).length
  return {
    pages: numbers.size,
    meanLength: Math.round(words / (numbers.size || 1)),
    having: forms.map(count),
  }
}

/** The best documents on a circle's shelf. */
export function rank(query: Files & RankQuery & { scope: Scope }): { ranked: Ranked[]; sample: Sample } {
  const db = connect(query)
  const shelved = ShelvedDocuments.in(query, query.scope)
  const isShelved = (description: number): boolean => shelved.entryOf(description) > 0
  const detailsOf = db
    .prepare<[number], string | null>('SELECT details FROM descriptions WHERE number = ?')
    .pluck()
  const best = (numbers: number[]): number[] =>
    (numbers.length > 1 ? bestFirst(db, query, numbers) : numbers)
      .values()
      .filter(isShelved)
      .take(query.limit)
      .toArray()
  const read = db.transaction(() => {
    // Most profiles have one circle, so at first only the best are looked up on the shelf.
    const all = candidates(db, query.match, () => true)
    let numbers = best(all)
    if (numbers.length < query.limit && all.length >= MAX_SCORED)
      numbers = best(candidates(db, query.match, isShelved))
    const ranked = numbers.map((description) => ({
      description,
      entry: shelved.entryOf(description),
      details: detailsOf.get(description) ?? null,
    }))
    return { ranked, sample: sampleOf(db, shelved, query) }
  })
  return openForReading(query.profile).transaction(read)()
}
