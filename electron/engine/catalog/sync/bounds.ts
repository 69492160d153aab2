import type { Rate } from '../../lib/rate-limit.ts'

export interface Size {
  readonly entries: number
  /** As the catalogue counts them: text, and a fixed amount for each row. */
  readonly bytes: number
}

export interface Bounds {
  readonly member: Size
  /** Of all members together. The own shelf does not count. */
  readonly circle: Size
  /** Rows that one member can have this computer write. */
  readonly churn: Rate
}

export const BOUNDS: Bounds = {
  member: { entries: 600_000, bytes: 256 * 2 ** 20 },
  circle: { entries: 2_000_000, bytes: 768 * 2 ** 20 },
  // Two whole lists at once, and then a few percent of a core.
  churn: { perSecond: 1000, burst: 1_200_000 },
}

/** Requests to one member, so that notices without end cost little. */
export const PULLS: Rate = { perSecond: 4, burst: 200 }
/** Unpacked bytes that count as one row. */
export const BYTES_PER_ROW = 500

export const MAX_BATCH_ENTRIES = 20_000
/** A batch takes no further entry once its text is this long. */
export const BATCH_BYTES = 2 * 2 ** 20
export const MAX_UNPACKED_BYTES = 4 * 2 ** 20
/** All of them fit into one batch. A member who has missed more copies the list anew. */
export const MAX_TOMBSTONES = 100_000
export const MAX_EPOCHS = 1000
/** In a large circle, how many members' lists are kept. */
export const MAX_BROWSED_LISTS = 40

/** How much of a bound a size takes, in the measure that is fuller. */
export function shareOf(size: Size, bound: Size): number {
  return Math.max(size.entries / bound.entries, size.bytes / bound.bytes)
}

export function sumOf(sizes: readonly Size[]): Size {
  const sum = (field: keyof Size): number => sizes.reduce((total, size) => total + size[field], 0)
  return { entries: sum('entries'), bytes: sum('bytes') }
}
