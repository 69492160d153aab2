import Database from 'better-sqlite3'
import { LRUCache } from 'lru-cache'
import type { Db } from '../lib/databases.ts'

const MAX_STATEMENTS = 200

export type Reader = Pick<Database.Database, 'prepare' | 'transaction'>

let reader: Reader | undefined

/**
 * Makes `prepare` compile each text once, since the collector cannot see a statement's native memory. So `pluck` and
 * `raw` hold for every user of the same text.
 */
export function rememberStatements(db: Db): Db {
  const prepare = db.prepare.bind(db)
  const statements = new LRUCache<string, ReturnType<typeof prepare>>({
    max: MAX_STATEMENTS,
    memoMethod: (sql) => prepare(sql),
  })
  db.prepare = ((sql: string) => statements.memo(sql)) as Db['prepare']
  return db
}

/** For workers, which read the profile's database through a connection of their own. */
export function openForReading(file: string): Reader {
  // The system caches the file already, so a second large cache for each thread would only cost memory.
  return (reader ??= rememberStatements(
    new Database(file, { readonly: true }).exec('PRAGMA cache_size = -2000'),
  ))
}
