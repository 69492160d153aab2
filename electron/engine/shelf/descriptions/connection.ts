import type { Db } from '../../lib/databases.ts'
import { openCache } from '../../store/in-worker.ts'
import { FORMAT, SCHEMA } from './schema.ts'

export interface Files {
  readonly cache: string
  /** The profile's database, which is only read. */
  readonly profile: string
}

let connection: Db | undefined

/** On a worker: the thread's one connection to the cache. */
export function connect({ cache }: Files): Db {
  return (connection ??= openCache(cache, FORMAT, SCHEMA))
}
