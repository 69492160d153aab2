import { useState } from 'react'
import type { Page } from '../../../shared/api/common.ts'

export interface LoadedPage<Row> extends Page<Row> {
  /** Names the list, whichever page of it this is. */
  readonly listId: string
  readonly offset: number
}

/** Whether showing `next` would put another row where one of those from `first` up to `end` is now. */
export function movesRows<Row>(
  shown: LoadedPage<Row>,
  next: LoadedPage<Row>,
  [first, end]: readonly [number, number],
  keyOf: (row: Row) => string,
): boolean {
  if (shown.listId !== next.listId || shown.offset !== next.offset) return false
  return shown.rows.some((row, at) => {
    const [index, other] = [shown.offset + at, next.rows[at]]
    return index >= first && index < end && (other === undefined || keyOf(other) !== keyOf(row))
  })
}

/**
 * The latest page, unless that would move the rows in view while `isAimedAt`. They then keep their places and are only
 * brought up to date, until the pointer leaves or `release` is called.
 */
export function useSteadyPage<Row>(
  latest: LoadedPage<Row> | undefined,
  inView: readonly [first: number, end: number],
  isAimedAt: boolean,
  keyOf: (row: Row) => string,
): { page?: LoadedPage<Row>; release?: () => void } {
  const [shown, setShown] = useState(latest)
  if (latest && shown && latest !== shown && isAimedAt && movesRows(shown, latest, inView, keyOf)) {
    const fresh = new Map(latest.rows.map((row) => [keyOf(row), row]))
    const rows = shown.rows.map((row) => fresh.get(keyOf(row)) ?? row)
    return { page: { ...shown, rows }, release: () => setShown(latest) }
  }
  if (latest !== shown) setShown(latest)
  return { page: latest }
}
