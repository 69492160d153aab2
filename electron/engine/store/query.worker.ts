import Database from 'better-sqlite3'
import type { SqlParameter } from './store.ts'

let db: Database.Database | undefined

export function checkpoint(file: string): void {
  const writable = new Database(file, { fileMustExist: true })
  try {
    writable.pragma('wal_checkpoint(PASSIVE)')
  } finally {
    writable.close()
  }
}

export function query({
  file,
  sql,
  parameters,
}: {
  file: string
  sql: string
  parameters: SqlParameter[]
}): unknown[] {
  // The system caches the file already, so a second large cache for each thread would only cost memory.
  db ??= new Database(file, { readonly: true }).exec('PRAGMA cache_size = -2000')
  return db.prepare(sql).all(...parameters)
}
