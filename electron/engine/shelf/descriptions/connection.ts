import type { Db } from '../../lib/databases.ts'
import { openCache, rememberStatements } from '../../store/in-worker.ts'
import { FORMAT, SCHEMA } from './schema.ts'

export interface Files {
  readonly cache: string
  /** The profile's database, which is only read. */
  readonly profile: string
}

let connection: Db | undefined

function open(file: string): Db {
  const db = openCache(file, FORMAT, SCHEMA)
  // So that the file can shrink in steps. It takes effect only with a VACUUM, which is short while the file is new.
  if (db.pragma('auto_vacuum', { simple: true }) === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL; VACUUM')
  return rememberStatements(db)
}

/** On a worker: the thread's one connection to the cache. */
export function connect({ cache }: Files): Db {
  return (connection ??= open(cache))
}
