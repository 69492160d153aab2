import type { Db } from '../../lib/databases.ts'
import { openCache, rememberStatements } from '../../store/in-worker.ts'
import { FORMAT, indexSomeMore, SCHEMA } from './indexes.ts'

const INDEXING_STEPS = 5

export interface Call<Input> {
  readonly file: string
  readonly input: Input
}

export interface Written<Result> {
  readonly result: Result
  readonly hasMoreToIndex: boolean
}

let connection: Db | undefined
let hasWritten = false

export function openCatalogue(file: string): Db {
  return rememberStatements(openCache(file, FORMAT, SCHEMA).exec('PRAGMA cache_size = -4000'))
}

function indexForAWhile(db: Db): boolean {
  for (let step = 0; step < INDEXING_STEPS; step++) if (!indexSomeMore(db)) return false
  return true
}

/** Makes a task of the catalogue's worker that sees the file as of one moment. */
export function reading<Input, Result>(
  read: (db: Db, input: Input) => Result,
): (call: Call<Input>) => Result {
  return ({ file, input }) => {
    const db = (connection ??= openCatalogue(file))
    return db.transaction(read)(db, input)
  }
}

/** Makes a task that is one transaction. */
export function writing<Input, Result>(
  write: (db: Db, input: Input) => Result,
): (call: Call<Input & { readonly isBulk?: boolean }>) => Written<Result> {
  return ({ file, input }) => {
    const db = (connection ??= openCatalogue(file))
    if (!hasWritten) db.exec('PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000')
    hasWritten = true
    // A small change is indexed with it. Many in a row are stored first, so that they can be browsed sooner.
    const run = (): Written<Result> => ({
      result: write(db, input),
      hasMoreToIndex: input.isBulk === true || indexForAWhile(db),
    })
    return db.transaction(run).immediate()
  }
}
