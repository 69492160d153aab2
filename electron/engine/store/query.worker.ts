import Database from 'better-sqlite3'
import type { SqlParameter } from './store.ts'

let db: Database.Database | undefined

export function query({
  file,
  sql,
  parameters,
}: {
  file: string
  sql: string
  parameters: SqlParameter[]
}): unknown[] {
  db ??= new Database(file, { readonly: true })
  return db.prepare(sql).all(...parameters)
}
