import { mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { codeOf } from '../../../shared/errors.ts'
import { createPrivateFile, formatOf, type Db } from '../lib/databases.ts'

const BUSY_MS = 60_000

/** Where a profile keeps what can be made again. None of it is in a backup. */
export function cachePath(profileDir: string, name: string): string {
  return join(profileDir, 'cache', name)
}

/**
 * Opens a cache's database, and makes it if there is none. Several threads may do so at once. A file of another format
 * fails as a damaged one does (see `isDamage`): its owner ends its threads, calls `deleteCache` and starts again.
 */
export function openCache(file: string, format: number, schema: string): Db {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  // Closing any descriptor of a file drops the locks that other threads hold on it, so one that exists is not opened.
  try {
    createPrivateFile(file)
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
  const db = new Database(file, { timeout: BUSY_MS })
  try {
    // Large pages make bulk writes cheaper.
    db.exec('PRAGMA page_size = 16384')
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 33554432')
    const create = (): unknown => formatOf(db) === 0 && db.exec(`${schema};\nPRAGMA user_version = ${format}`)
    if (formatOf(db) === 0) db.transaction(create).immediate()
    if (formatOf(db) !== format) throw new Error('file is not a database of this format')
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** No thread may have it open. */
export function deleteCache(file: string): void {
  for (const ending of ['-wal', '-shm', '']) rmSync(file + ending, { force: true })
}
