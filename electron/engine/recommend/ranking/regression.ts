import { addToColumns, countsOf, highest, sumOfColumns, type Matrix, type Query } from './matrix.ts'
import { similarities } from './overlap.ts'

const MAX_ROWS = 800
const STEPS = 8
/** The ridge, in units of a card's mean squared length. */
const RIDGE = 4
const RARITY_POWER = 0.25
const RARITY_PRIOR = 5
const LENGTH_POWER = 0.3
const SHORT_CARD = 20

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!
  return sum
}

/** Conjugate gradients, for a symmetric positive definite map. */
function solve(map: (vector: Float64Array) => Float64Array, target: Float64Array): Float64Array {
  const solution = new Float64Array(target.length)
  const residual = target.slice()
  const direction = target.slice()
  let error = dot(residual, residual)
  const enough = error * 1e-12
  for (let step = 0; step < STEPS && error > enough; step++) {
    const mapped = map(direction)
    const stride = error / dot(direction, mapped)
    for (let index = 0; index < target.length; index++) {
      solution[index]! += stride * direction[index]!
      residual[index]! -= stride * mapped[index]!
    }
    const lastError = error
    error = dot(residual, residual)
    for (let index = 0; index < target.length; index++)
      direction[index] = residual[index]! + (error / lastError) * direction[index]!
  }
  return solution
}

/**
 * Finds the mix of cards that best reproduces the user's own items (ridge regression), and scores an item by how
 * much of it is in that mix. Unlike in a vote, cards that say the same thing share one weight.
 */
export function rankByRegression(matrix: Matrix, query: Query): Float64Array {
  const similarity = similarities(matrix, query)
  const chosen = highest(similarity, MAX_ROWS, similarity.keys())
  const rows = chosen.map((number) => matrix.rows[number]!)
  const weights = Float64Array.from(rows, ({ length }) => Math.max(length, SHORT_CARD) ** -LENGTH_POWER)
  const rarityByCount = Float64Array.from(
    { length: rows.length + 1 },
    (_, n) => (n + RARITY_PRIOR) ** -RARITY_POWER,
  )
  const counts = countsOf(rows, matrix.width)
  const squaredRarity = new Float64Array(matrix.width).map(
    (_, column) => rarityByCount[counts[column]!]! ** 2,
  )

  const perCard = (values: Float64Array): Float64Array =>
    weights.map((weight, number) => weight * sumOfColumns(values, rows[number]!))
  const mixed = new Float64Array(matrix.width)
  const mix = (shares: Float64Array): Float64Array => {
    mixed.fill(0)
    for (const [number, row] of rows.entries()) addToColumns(mixed, row, shares[number]! * weights[number]!)
    for (let column = 0; column < mixed.length; column++) mixed[column]! *= squaredRarity[column]!
    return mixed
  }

  const own = new Float64Array(matrix.width)
  for (const [column, weight] of query) own[column] = weight * squaredRarity[column]!
  const ridge = (RIDGE * dot(weights, perCard(squaredRarity))) / rows.length
  const shares = solve(
    (vector) => perCard(mix(vector)).map((value, number) => value + ridge * vector[number]!),
    perCard(own),
  )
  return mix(shares).map((value, column) => (value > 0 ? value / rarityByCount[counts[column]!]! : -Infinity))
}
