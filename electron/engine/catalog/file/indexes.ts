import type { Db } from '../../lib/databases.ts'
import { LISTS_SCHEMA, type Entry } from './schema.ts'

/** Raise it when a table, or what is derived into one, changes. A file of another format is made anew. */
export const FORMAT = 1
export const SCHEMA = [LISTS_SCHEMA].join(';\n')

/**
 * Brings the indexes in line, inside the transaction that stored the entries. `removed` counts first, since a changed
 * entry is in both. A folder whose totals or version alone changed is in neither.
 */
export function indexEntries(_db: Db, _added: Entry[], _removed: Entry[]): void {}

/** Does one bounded step of the indexing that `indexEntries` put off, and returns whether more is left. */
export function indexSomeMore(_db: Db): boolean {
  return false
}
