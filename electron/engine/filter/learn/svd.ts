import type { Random } from './random.ts'
import type { SparseVector } from './sparse.ts'

const POWER_STEPS = 2
const JACOBI_SWEEPS = 8

/** Dense matrices are flat, row after row, `rank` numbers wide. */
function addRow(
  to: Float32Array,
  toRow: number,
  from: Float32Array,
  fromRow: number,
  factor: number,
  rank: number,
): void {
  for (
    let target = toRow * rank, source = fromRow * rank, end = target + rank;
    target < end;
    target++, source++
  )
    to[target]! += factor * from[source]!
}

function multiply(rows: readonly SparseVector[], dense: Float32Array, rank: number): Float32Array {
  const product = new Float32Array(rows.length * rank)
  rows.forEach(({ ids, values }, row) => {
    for (let index = 0; index < ids.length; index++)
      addRow(product, row, dense, ids[index]!, values[index]!, rank)
  })
  return product
}

function multiplyTransposed(
  rows: readonly SparseVector[],
  width: number,
  dense: Float32Array,
  rank: number,
): Float32Array {
  const product = new Float32Array(width * rank)
  rows.forEach(({ ids, values }, row) => {
    for (let index = 0; index < ids.length; index++)
      addRow(product, ids[index]!, dense, row, values[index]!, rank)
  })
  return product
}

function gram(matrix: Float32Array, rank: number): Float64Array {
  const result = new Float64Array(rank * rank)
  for (let start = 0; start < matrix.length; start += rank) {
    for (let i = 0; i < rank; i++) {
      const factor = matrix[start + i]!
      for (let j = 0; j <= i; j++) result[i * rank + j]! += factor * matrix[start + j]!
    }
  }
  for (let i = 0; i < rank; i++) for (let j = 0; j < i; j++) result[j * rank + i] = result[i * rank + j]!
  return result
}

function rotate(
  matrix: Float64Array,
  a: number,
  b: number,
  stride: number,
  count: number,
  cos: number,
  sin: number,
): void {
  for (let left = count; left > 0; left--, a += stride, b += stride) {
    const first = matrix[a]!
    matrix[a] = cos * first - sin * matrix[b]!
    matrix[b] = sin * first + cos * matrix[b]!
  }
}

/** Jacobi's method. Leaves the eigenvalues on the diagonal of `symmetric`, and returns the eigenvectors as rows. */
function diagonalise(symmetric: Float64Array, size: number): Float64Array {
  const vectors = new Float64Array(size * size)
  for (let i = 0; i < size; i++) vectors[i * size + i] = 1
  for (let sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const [pp, qq, pq] = [symmetric[p * size + p]!, symmetric[q * size + q]!, symmetric[p * size + q]!]
        if (pq * pq <= 1e-14 * Math.abs(pp * qq)) continue
        const angle = 0.5 * Math.atan((2 * pq) / (qq - pp))
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
        rotate(symmetric, p, q, size, size, cos, sin)
        rotate(symmetric, p * size, q * size, 1, size, cos, sin)
        rotate(vectors, p * size, q * size, 1, size, cos, sin)
      }
    }
  }
  return vectors
}

/** The matrix's left singular vectors, strongest first. Those beyond its true rank are zero. */
function leftSingularVectors(matrix: Float32Array, rank: number): Float32Array {
  const squares = gram(matrix, rank)
  const vectors = diagonalise(squares, rank)
  const eigenvalue = (index: number): number => squares[index * rank + index]!
  const order = Array.from({ length: rank }, (_, index) => index).sort(
    (a, b) => eigenvalue(b) - eigenvalue(a),
  )
  const turn = new Float32Array(rank * rank)
  order.forEach((from, to) => {
    if (eigenvalue(from) <= 1e-11 * eigenvalue(order[0]!)) return
    for (let i = 0; i < rank; i++)
      turn[i * rank + to] = vectors[from * rank + i]! / Math.sqrt(eigenvalue(from))
  })
  const result = new Float32Array(matrix.length)
  for (let row = 0; row < matrix.length / rank; row++)
    for (let i = 0; i < rank; i++) addRow(result, row, turn, i, matrix[row * rank + i]!, rank)
  return result
}

/**
 * The leading right singular vectors of sparse rows, by randomised subspace iteration.
 * Returns `width` rows of `rank` numbers: each column's place among the concepts.
 */
export function truncatedSvd(
  rows: readonly SparseVector[],
  width: number,
  rank: number,
  random: Random,
): Float32Array {
  let left: Float32Array = new Float32Array(rows.length * rank).map(() => random() - 0.5)
  for (let step = 0; step < POWER_STEPS; step++)
    left = leftSingularVectors(multiply(rows, multiplyTransposed(rows, width, left, rank), rank), rank)
  return leftSingularVectors(multiplyTransposed(rows, width, left, rank), rank)
}

/** One row's place among the concepts. */
export function project(row: SparseVector, basis: Float32Array, rank: number): Float32Array {
  return multiply([row], basis, rank)
}
