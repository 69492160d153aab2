import { closeSync, openSync } from 'node:fs'
import Database from 'better-sqlite3'

export type Db = Database.Database

export function withDatabase<Result>(
  file: string,
  access: 'read' | 'write',
  work: (db: Db) => Result,
): Result {
  const db = new Database(file, { readonly: access === 'read', fileMustExist: true })
  try {
    return work(db)
  } finally {
    db.close()
  }
}

/** For a database that may be absent or damaged: what cannot be read of it is done without. */
export function tryReading<Result>(file: string, work: (db: Db) => Result): Result | undefined {
  try {
    return withDatabase(file, 'read', (db) => {
      // With these, SQLite reads what is left of a file that was cut short.
      db.unsafeMode(true).pragma('writable_schema = ON')
      return work(db)
    })
  } catch {
    return undefined
  }
}

/** A consistent copy, even of a database in use. It holds keys, so only the user can read it. */
export function copyDatabase(db: Db, to: string): void {
  closeSync(openSync(to, 'wx', 0o600))
  db.prepare('VACUUM INTO ?').run(to)
}

/** Adds the rows of a query on `from` to a table of `to`, by the names of their columns. */
export function copyRows(from: Db, to: Db, table: string, query = `SELECT * FROM ${table}`): void {
  const select = from.prepare<[], unknown[]>(query).raw()
  const columns = select.columns().map(({ name }) => `"${name}"`)
  const insert = to.prepare(
    `INSERT OR IGNORE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
  )
  for (const row of select.iterate()) insert.run(row)
}

export function isSound(db: Db): boolean {
  return db.pragma('integrity_check(1)', { simple: true }) === 'ok'
}
