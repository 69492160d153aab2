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
  // What a member withdraws must not stay readable in the file's free pages.
  return rememberStatements(
    openCache(file, FORMAT, SCHEMA).exec('PRAGMA cache_size = -4000; PRAGMA secure_delete = ON'),
  )
}

function indexForAWhile(db: Db, isHurried = false): boolean {
  for (let step = 0; step < INDEXING_STEPS; step++) if (!indexSomeMore(db, isHurried)) return false
  return true
}

/** A fault in an index must not keep a change from members. The indexing that follows reports it. */
function tryIndexing(db: Db): boolean {
  try {
    return db.transaction(indexForAWhile)(db, true)
  } catch (error) {
    // A full disk can undo the whole transaction.
    if (!db.inTransaction) throw error
    return true
  }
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
): (call: Call<Input & { readonly isBulk?: boolean; readonly isIndexing?: boolean }>) => Written<Result> {
  return ({ file, input }) => {
    const db = (connection ??= openCatalogue(file))
    if (!hasWritten) db.exec('PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 2000')
    hasWritten = true
    // A small change is indexed with it. Many in a row are stored first, so that they can be browsed sooner.
    const run = (): Written<Result> => ({
      result: write(db, input),
      hasMoreToIndex: input.isBulk === true || (input.isIndexing ? indexForAWhile(db) : tryIndexing(db)),
    })
    return db.transaction(run).immediate()
  }
}
