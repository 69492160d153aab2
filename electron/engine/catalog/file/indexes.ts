import type { Db } from '../../lib/databases.ts'
import { markNames, NAMES_SCHEMA, updateNames } from '../names/blocks.ts'
import { WORKS_SCHEMA } from '../works/tables/schema.ts'
import { markWorks, updateWorks } from '../works/tables/update.ts'
import { LISTS_SCHEMA, type Placed } from './schema.ts'

/** Raise it when a table, or what is derived into one, changes. A file of another format is made anew. */
export const FORMAT = 6
export const SCHEMA = [LISTS_SCHEMA, NAMES_SCHEMA, WORKS_SCHEMA].join(';\n')

/**
 * Brings the indexes in line, inside the transaction that stored the entries. `removed` counts first, since a changed
 * entry is in both. A folder whose totals or version alone changed is in neither.
 */
export function indexEntries(db: Db, added: Placed[], removed: Placed[]): void {
  markNames(
    db,
    [...added, ...removed].map(({ key }) => key),
  )
  markWorks(db, added, removed)
}

/** Does one bounded step of the indexing that `indexEntries` put off, and returns whether more is left. */
export function indexSomeMore(db: Db, isHurried = false): boolean {
  return updateNames(db) || updateWorks(db, isHurried)
}
