/** Inverts a symmetric positive definite matrix by its Cholesky factor, which overwrites it. */
function invert(matrix: Float64Array[]): Float64Array[] {
  const size = matrix.length
  const dot = (a: Float64Array, b: Float64Array, from: number, to: number): number => {
    let [even, odd, index] = [0, 0, from]
    for (; index + 1 < to; index += 2) {
      even += a[index]! * b[index]!
      odd += a[index + 1]! * b[index + 1]!
    }
    return even + odd + (index < to ? a[index]! * b[index]! : 0)
  }
  for (const [i, row] of matrix.entries()) {
    for (let j = 0; j < i; j++) row[j] = (row[j]! - dot(row, matrix[j]!, 0, j)) / matrix[j]![j]!
    row[i] = Math.sqrt(row[i]! - dot(row, row, 0, i))
  }
  const factorInverse = matrix.map((_, j) => {
    const column = new Float64Array(size)
    for (let i = j; i < size; i++)
      column[i] = (Number(i === j) - dot(matrix[i]!, column, j, i)) / matrix[i]![i]!
    return column
  })
  for (const [i, row] of matrix.entries())
    for (let j = 0; j <= i; j++) matrix[j]![i] = row[j] = dot(factorInverse[i]!, factorInverse[j]!, i, size)
  return matrix
}

/** (how many of the groups hold both of two members, plus λ on the diagonal)⁻¹ */
function inverseGram(groups: number[][], size: number, lambda: number): Float64Array[] {
  const gram = Array.from({ length: size }, () => new Float64Array(size))
  for (const group of groups) for (const a of group) for (const b of group) gram[a]![b]!++
  for (const [index, row] of gram.entries()) row[index]! += lambda
  return invert(gram)
}

function sumOfRows(matrix: Float64Array[], rows: number[]): Float64Array {
  const sum = new Float64Array(matrix.length)
  for (const row of rows) for (let index = 0; index < sum.length; index++) sum[index]! += matrix[row]![index]!
  return sum
}

function sumAt(values: Float64Array, places: number[]): number {
  return places.reduce((sum, place) => sum + values[place]!, 0)
}

/** Exact EASE (Steck, 2019). With fewer users than items, the Woodbury identity gives it from the smaller matrix. */
export function ease(carts: number[][], takers: number[][], lambda: number): (cart: number[]) => number[] {
  if (takers.length <= carts.length) {
    const inverse = inverseGram(carts, takers.length, lambda)
    return (cart) => Array.from(sumOfRows(inverse, cart), (sum, item) => -sum / inverse[item]![item]!)
  }
  const inverse = inverseGram(takers, carts.length, lambda)
  const leverage = takers.map((users) => users.reduce((sum, user) => sum + sumAt(inverse[user]!, users), 0))
  return (cart) => {
    const shares = sumOfRows(
      inverse,
      cart.flatMap((item) => takers[item]!),
    )
    return takers.map((users, item) => sumAt(shares, users) / (1 - leverage[item]!))
  }
}
