import type Database from 'better-sqlite3'
import type { Db } from '../../../lib/databases.ts'
import { anyForm, TITLE_WEIGHT, type Sample } from '../../../lib/term-counts.ts'
import { openForReading } from '../../../store/in-worker.ts'
import { connect, type Files } from '../connection.ts'
import { ShelvedDocuments, type Sampled, type Scope } from './shelved-documents.ts'

/** Scoring every document that has a common word would take long, and rank little better. */
export const MAX_SCORED = 2000
/** FTS5 narrows its search by a bound on rowid only if that is an integer. */
const ROWID = 'CAST(? AS INTEGER)'
const MATCHING = 'SELECT rowid FROM document_words WHERE document_words MATCH ?'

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

/** One query on one circle's documents. Its lists hold the numbers of descriptions. */
class Ranking {
  readonly #db: Db
  readonly #query: RankQuery
  readonly #shelved: ShelvedDocuments
  readonly #sampled: Sampled
  readonly #having = new Map<string, number>()
  readonly #isShelved = (description: number): boolean => this.#shelved.entryOf(description) > 0

  constructor(db: Db, shelved: ShelvedDocuments, query: RankQuery) {
    this.#db = db
    this.#query = query
    this.#shelved = shelved
    this.#sampled = shelved.sample(query.sampleSize)
  }

  /** Of the circle's own documents alone, so that the figures say nothing of any other. */
  sample(): Sample {
    const { numbers, words } = this.#sampled
    const having = this.#query.forms.map((forms) => this.#inSample(forms))
    return { pages: numbers.size, meanLength: Math.round(words / (numbers.size || 1)), having }
  }

  best(): number[] {
    const { match, limit } = this.#query
    if (this.#sampled.numbers.size === 0) return []
    const newestFirst = this.#select(`${MATCHING} ORDER BY rowid DESC LIMIT +?`)
    let newest = newestFirst.all(match, MAX_SCORED)
    let best = this.#bestFirst(newest)
    // Most profiles have one circle, so the rest are looked up on the shelf only if one of the best is not there.
    if (newest.length === MAX_SCORED && !best.slice(0, limit).every(this.#isShelved)) {
      newest = Iterator.from(newestFirst.iterate(match, -1))
        .filter(this.#isShelved)
        .take(MAX_SCORED)
        .toArray()
      best = this.#bestFirst(newest)
    }
    const oldest = newest[MAX_SCORED - 1]
    const titled = oldest === undefined ? [] : this.#byTitle(oldest)
    const shelved = best.values().filter(this.#isShelved).take(limit)
    return shelved
      .flatMap((number, place) => [number, titled[place] ?? []].flat())
      .take(limit)
      .toArray()
  }

  #bestFirst(newestFirst: number[]): number[] {
    if (newestFirst.length <= 1) return newestFirst
    const scored = this.#select(
      `${MATCHING} AND rowid >= ${ROWID} AND +rowid IN (SELECT value FROM json_each(?))
       ORDER BY bm25(document_words, ${TITLE_WEIGHT}, 1)`,
    ).all(anyForm(this.#tellingWords()), newestFirst.at(-1), JSON.stringify(newestFirst))
    return [...new Set([...scored, ...newestFirst])]
  }

  /**
   * bm25() first counts every document that has each of its phrases, which is slow for a phrase of common words. So it
   * gets single words, without those that most documents have: it gives them no weight.
   */
  #tellingWords(): string[] {
    const words = [...new Set(this.#query.forms.flat().flatMap((form) => form.split(' ')))]
    const rarestFirst = words.toSorted((a, b) => this.#inSample([a]) - this.#inSample([b]))
    return rarestFirst.filter(
      (word, place) => place === 0 || this.#inSample([word]) <= this.#sampled.numbers.size / 2,
    )
  }

  /** Of the documents that are too old to be scored, those that match by their titles are the likeliest to be wanted. */
  #byTitle(before: number): number[] {
    const { match, limit } = this.#query
    const titled = this.#select(
      `SELECT rowid FROM (SELECT rowid, bm25(title_words) AS score FROM title_words
         WHERE title_words MATCH ? AND rowid < ${ROWID} ORDER BY rowid DESC LIMIT ${MAX_SCORED}) ORDER BY score`,
    ).all(match, before)
    const whole = this.#select(`${MATCHING} AND rowid = ${ROWID}`)
    // Its text may have a word that is left out.
    const matches = (number: number): boolean =>
      !match.includes(' NOT ') || whole.get(match, number) !== undefined
    return titled.values().filter(this.#isShelved).take(limit).filter(matches).toArray()
  }

  #inSample(forms: string[]): number {
    const [{ numbers, oldest }, match] = [this.#sampled, anyForm(forms)]
    if (numbers.size > 0 && !this.#having.has(match)) {
      const found = this.#select(`${MATCHING} AND rowid >= ${ROWID}`).all(match, oldest)
      this.#having.set(match, found.filter((number) => numbers.has(number)).length)
    }
    return this.#having.get(match) ?? 0
  }

  #select(sql: string): Database.Statement<unknown[], number> {
    return this.#db.prepare<unknown[], number>(sql).pluck()
  }
}

/** The best documents on a circle's shelf. */
export function rank(query: Files & RankQuery & { scope: Scope }): { ranked: Ranked[]; sample: Sample } {
  const db = connect(query)
  const shelved = ShelvedDocuments.in(query, query.scope)
  const detailsOf = db
    .prepare<[number], string | null>('SELECT details FROM descriptions WHERE number = ?')
    .pluck()
  const read = db.transaction(() => {
    const ranking = new Ranking(db, shelved, query)
    const ranked = ranking.best().map((description) => ({
      description,
      entry: shelved.entryOf(description),
      details: detailsOf.get(description) ?? null,
    }))
    return { ranked, sample: ranking.sample() }
  })
  return openForReading(query.profile).transaction(read)()
}
