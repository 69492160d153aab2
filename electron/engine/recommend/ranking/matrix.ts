import type { Card, Tag } from '../cards/card.ts'

type Listed = Pick<Card, 'handle' | 'tags'>

/** Numbers the tags. A card is translated once, however many matrices it is in. */
export class Columns {
  readonly tags: Tag[] = []
  readonly #numbers = new Map<Tag, number>()
  readonly #rows = new WeakMap<Listed, Int32Array>()

  numberOf(tag: Tag): number | undefined {
    return this.#numbers.get(tag)
  }

  rowOf(card: Listed): Int32Array {
    let row = this.#rows.get(card)
    if (row) return row
    this.#rows.set(card, (row = new Int32Array(card.tags.size)))
    let place = 0
    for (const tag of card.tags) {
      let column = this.#numbers.get(tag)
      if (column === undefined) this.#numbers.set(tag, (column = this.tags.push(tag) - 1))
      row[place++] = column
    }
    return row
  }
}

/** The user's items by column, each with its weight, newest first. */
export type Query = ReadonlyMap<number, number>

/** A score for each column; `-Infinity` where the ranker has nothing to say. */
export type Rank = (matrix: Matrix, query: Query) => Float64Array

/** Cards as rows and items as columns. Rows go by signer, so that equal cards give equal sums on every peer. */
export class Matrix {
  readonly columns: Columns
  readonly width: number
  readonly rows: readonly Int32Array[]
  /** How many rows list each column. */
  readonly counts: Int32Array
  readonly #starts: Int32Array
  readonly #listers: Int32Array

  constructor(cards: Listed[], columns: Columns) {
    this.columns = columns
    this.rows = cards
      .filter(({ tags }) => tags.size > 0)
      .toSorted((a, b) => (a.handle < b.handle ? -1 : 1))
      .map((card) => columns.rowOf(card))
    const width = (this.width = columns.tags.length)
    const counts = (this.counts = countsOf(this.rows, width))
    const starts = (this.#starts = new Int32Array(width + 1))
    for (let column = 0; column < width; column++) starts[column + 1] = starts[column]! + counts[column]!
    const listers = (this.#listers = new Int32Array(starts[width]!))
    const next = starts.slice()
    for (const [number, row] of this.rows.entries())
      for (let place = 0; place < row.length; place++) listers[next[row[place]!]!++] = number
  }

  /** Nothing, if no row lists it. */
  columnOf(tag: Tag): number | undefined {
    const column = this.columns.numberOf(tag)
    return column !== undefined && this.counts[column] ? column : undefined
  }

  tagAt(column: number): Tag {
    return this.columns.tags[column]!
  }

  takenBy(tag: Tag): number {
    return this.counts[this.columns.numberOf(tag) ?? -1] ?? 0
  }

  /** How many rows list both. */
  together(one: Tag, other: Tag): number {
    const [first = [], second = []] = [one, other].map((tag) => [
      ...this.listing(this.columnOf(tag) ?? this.width),
    ])
    return new Set(first).intersection(new Set(second)).size
  }

  /** The numbers of the rows that list a column. */
  listing(column: number): Int32Array {
    return this.#listers.subarray(this.#starts[column], this.#starts[column + 1])
  }

  /** The columns with the highest scores, best first. Equal ones go by tag. */
  best(scores: Float64Array, limit: number, among: Iterable<number> = scores.keys()): number[] {
    const { tags } = this.columns
    return highest(scores, limit, among, (a, b) => tags[a]! < tags[b]!)
  }
}

/** The indices of the `limit` highest scores, best first. Most are turned away by one comparison. */
export function highest(
  scores: Float64Array,
  limit: number,
  among: Iterable<number>,
  winsTie = (a: number, b: number): boolean => a < b,
): number[] {
  const best: number[] = []
  let least = -Number.MAX_VALUE
  for (const index of among) {
    const score = scores[index]!
    if (!(score >= least)) continue
    let [low, high] = [0, best.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      const other = best[middle]!
      if (score > scores[other]! || (score === scores[other] && winsTie(index, other))) high = middle
      else low = middle + 1
    }
    if (low >= limit) continue
    best.splice(low, 0, index)
    if (best.length > limit) best.pop()
    if (best.length === limit) least = scores[best.at(-1)!]!
  }
  return best
}

export function countsOf(rows: readonly Int32Array[], width: number): Int32Array {
  const counts = new Int32Array(width)
  for (const row of rows) for (let place = 0; place < row.length; place++) counts[row[place]!]!++
  return counts
}

export function addToColumns(sums: Float64Array, row: Int32Array, amount: number): void {
  for (let place = 0; place < row.length; place++) sums[row[place]!]! += amount
}

export function sumOfColumns(values: Float64Array, row: Int32Array): number {
  let sum = 0
  for (let place = 0; place < row.length; place++) sum += values[row[place]!]!
  return sum
}
