import { addToColumns, sumOfColumns, type Matrix, type Query } from './matrix.ts'

/** A long card says less about each item, and a very short one is not trusted more for it. */
function cardWeight(row: Int32Array): number {
  return 1 / Math.sqrt(Math.max(row.length, 20))
}

/** How much each card has in common with the user. A rare item counts for more. */
export function similarities(matrix: Matrix, query: Query): Float64Array {
  const worth = new Float64Array(matrix.width)
  for (const [column, weight] of query) worth[column] = weight / Math.sqrt(matrix.counts[column]!)
  return new Float64Array(matrix.rows.map((row) => sumOfColumns(worth, row) * cardWeight(row)))
}

/** Each card votes for its items with the square of its similarity. */
export function rankByOverlap(matrix: Matrix, query: Query): Float64Array {
  const votes = new Float64Array(matrix.width)
  for (const [number, similarity] of similarities(matrix, query).entries())
    if (similarity > 0) addToColumns(votes, matrix.rows[number]!, similarity ** 2)
  return votes.map((sum, column) => (sum > 0 ? sum / (matrix.counts[column]! + 10) ** 0.3 : -Infinity))
}
