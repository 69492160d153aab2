import { useState } from 'react'

export interface Held<Row> {
  readonly row: Row
  /** Its place in the list as that is now. A row that has left has none. */
  readonly index?: number
}

/** The rows of `now` in the order of `before`. Those that have left keep their places, and new ones come last. */
export function holdOrder<Row>(
  before: readonly Row[],
  now: readonly Row[],
  keyOf: (row: Row) => string | number,
): Held<Row>[] {
  const current = new Map(now.map((row, index) => [keyOf(row), { row, index }]))
  const kept = before.map((row) => current.get(keyOf(row)) ?? { row })
  for (const row of before) current.delete(keyOf(row))
  return [...kept, ...current.values()]
}

/** Once `hold` is called, as on a click, the rows keep their places until `release`. */
export function useHeldOrder<Row>(
  rows: readonly Row[],
  keyOf: (row: Row) => string | number,
): [rows: Held<Row>[], hold: () => void, release: () => void] {
  const [before, setBefore] = useState<Row[]>([])
  const held = holdOrder(before, rows, keyOf)
  return [held, () => setBefore(held.map(({ row }) => row)), () => setBefore([])]
}

/** The attributes of a row that only keeps its place. */
export const LEFT = { inert: true, 'aria-hidden': true, 'data-left': true }
