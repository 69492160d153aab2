import type { BuddyRow } from './ranking/buddy-table.ts'

const SHOWN = 10
/** A longer list is read than shown, to stand in for buddies that cannot be named or are not wanted. */
const READ = 30
const MAX_BEYOND = 10
/** As in the paper's figure 2. */
const LINKS_PER_ITEM = 5

/** The `size` strongest buddies of a column. */
export type TableOf = (column: number, size: number) => BuddyRow[]

export interface BuddyGraph {
  readonly buddies: number[]
  readonly beyond: number[]
  /** The centre is 0; the buddies follow, and then those beyond. */
  readonly links: { from: number; to: number; together: number }[]
}

/** An item's strongest buddies, their strongest buddies, and the links among them all. */
export function buddyGraph(centre: number, read: TableOf, isShown: (column: number) => boolean): BuddyGraph {
  const tableOf: TableOf = (column, size) =>
    read(column, READ)
      .filter((row) => row.column === centre || isShown(row.column))
      .slice(0, size)

  const own = tableOf(centre, SHOWN)
  const tables = [own, ...own.map(({ column }) => tableOf(column, LINKS_PER_ITEM))]
  const places = new Map([centre, ...own.map(({ column }) => column)].map((column, place) => [column, place]))
  for (let turn = 0; turn < LINKS_PER_ITEM; turn++) {
    for (const table of tables.slice(1, own.length + 1)) {
      const column = table[turn]?.column
      if (column === undefined || places.has(column) || places.size > own.length + MAX_BEYOND) continue
      places.set(column, places.size)
      tables.push(tableOf(column, LINKS_PER_ITEM))
    }
  }

  const nodes = [...places.keys()].slice(1)
  const links = tables.flatMap((table, from) =>
    table.flatMap(({ column, together }) =>
      places.has(column) ? { from, to: places.get(column)!, together } : [],
    ),
  )
  return { buddies: nodes.slice(0, own.length), beyond: nodes.slice(own.length), links }
}
