import { addToColumns, type Matrix, type Query } from './matrix.ts'

/** A long card says less about each item, and a very short one is not trusted more for it. */
function cardWeight(row: Int32Array): number {
  return 1 / Math.sqrt(Math.max(row.length, 20))
}

/** How much each card has in common with the user. A rare item counts for more. */
export function similarities(matrix: Matrix, query: Query): Float64Array {
  const similarity = new Float64Array(matrix.rows.length)
  // Sums go by tag, so that they do not depend on the order of the downloads even in their last digit.
  for (const [column, weight] of [...query].toSorted(([a], [b]) =>
    matrix.tagAt(a) < matrix.tagAt(b) ? -1 : 1,
  ))
    addToColumns(similarity, matrix.listing(column), weight / Math.sqrt(matrix.counts[column]!))
  return similarity.map((sum, number) => sum * cardWeight(matrix.rows[number]!))
}

/** Each card votes for its items with the square of its similarity. */
export function rankByOverlap(matrix: Matrix, query: Query): Float64Array {
  const votes = new Float64Array(matrix.width)
  for (const [number, similarity] of similarities(matrix, query).entries())
    if (similarity > 0) addToColumns(votes, matrix.rows[number]!, similarity ** 2)
  return votes.map((sum, column) => (sum > 0 ? sum / (matrix.counts[column]! + 10) ** 0.3 : -Infinity))
}
