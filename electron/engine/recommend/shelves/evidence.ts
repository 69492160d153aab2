import type { WorkTable } from '../../catalog/index.ts'

/** What a work counts for, on a member's shelf and in the user's own taste. */
export const WEIGHT = { owned: 1, downloaded: 2, dismissed: -1 }

export interface Member {
  readonly peerId: string
  readonly columns: Int32Array
  /** By column: 0, or a `WEIGHT`. */
  readonly weights: Uint8Array
}

/** All that suggestions from the catalogue are made from. Works are named by their columns in the table. */
export interface Evidence {
  readonly table: WorkTable
  readonly members: readonly Member[]
  /** By column: 0, or about a `WEIGHT`. */
  readonly taste: Float32Array
  /** Besides what the user has whole. */
  readonly excluded: ReadonlySet<number>
  readonly dismissed: ReadonlySet<number>
  readonly hiddenGroups: ReadonlySet<number>
  /** By key. */
  readonly hiddenGenres: ReadonlySet<string>
  readonly likenesses: ReadonlyMap<number, { readonly own: number; readonly likeness: number }>
  /** The name of a topic whose filter accepts the document. */
  readonly topics: ReadonlyMap<number, string>
}

export function columnOf({ numbers }: WorkTable, number: number): number | undefined {
  let [low, high] = [0, numbers.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (numbers[middle]! < number) low = middle + 1
    else high = middle
  }
  return numbers[low] === number ? low : undefined
}

/** `downloads` are the works on its card. What else it has downloaded is not on its shelf in the table. */
export function memberOf(table: WorkTable, peerId: string, downloads: readonly number[] = []): Member {
  const weights = new Uint8Array(table.numbers.length)
  const owned = table.shelves.get(peerId) ?? new Int32Array()
  for (const column of owned) weights[column] = WEIGHT.owned
  const more = [...new Set(downloads)].filter((column) => weights[column] === 0)
  for (const column of more) weights[column] = WEIGHT.downloaded
  const columns = new Int32Array(owned.length + more.length)
  columns.set(owned)
  columns.set(more, owned.length)
  return { peerId, columns, weights }
}
