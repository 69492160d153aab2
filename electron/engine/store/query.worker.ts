import Database from 'better-sqlite3'
import { openForReading } from './reader.ts'
import type { SqlParameter } from './store.ts'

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
  return openForReading(file)
    .prepare(sql)
    .all(...parameters)
}
