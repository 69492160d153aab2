import { addToColumns, type Matrix } from './matrix.ts'

export interface BuddyRow {
  readonly column: number
  /** How many cards list both items. */
  readonly together: number
}

/** How strongly a buddy is tied to the table's item, given how many took both and how many took the buddy. */
export type Strength = (together: number, takenBy: number) => number

/** The paper's relevance (eq. 17), but for its constant divisor. */
export const byCount: Strength = (together) => together

/** For showing. By the bare count, the circle's few favourites would lead every table. */
export const byAffinity: Strength = (together, takenBy) => together / Math.sqrt(takenBy + 10)

/** Returns a reader of buddy tables: the `size` items that are most strongly tied to one, strongest first. */
export function buddyTables(
  matrix: Matrix,
  strength: Strength,
): (column: number, size: number) => BuddyRow[] {
  const together = new Float64Array(matrix.width)
  const scores = new Float64Array(matrix.width)
  return (column, size) => {
    together.fill(0)
    for (const number of matrix.listing(column)) addToColumns(together, matrix.rows[number]!, 1)
    const buddies: number[] = []
    for (let other = 0; other < matrix.width; other++) {
      if (together[other] === 0 || other === column) continue
      buddies.push(other)
      scores[other] = strength(together[other]!, matrix.counts[other]!)
    }
    return matrix.best(scores, size, buddies).map((buddy) => ({ column: buddy, together: together[buddy]! }))
  }
}
