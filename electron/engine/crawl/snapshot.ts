import Database from 'better-sqlite3'
import type { Store } from '../store/store.ts'

let db: Database.Database | undefined

export function fileOf(store: Store): string {
  return (store.get('PRAGMA database_list') as { file: string }).file
}

/** For workers, which read the profile's database through a connection of their own. */
export function openForReading(file: string): Database.Database {
  // The system caches the file already.
  return (db ??= new Database(file, { readonly: true }).exec('PRAGMA cache_size = -2000'))
}
