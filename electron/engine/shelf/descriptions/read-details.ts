import Database from 'better-sqlite3'
import type { Db } from '../../lib/databases.ts'
import { unpack } from './passages.ts'

/** A file's `Details` as JSON, or null if it has none yet. */
type DetailsOf = (id: Uint8Array, size: number) => string | null
/** The first 32,000 characters or so of a document, or null if none are stored. */
type TextOf = (id: Uint8Array, size: number) => string | null

/** The part that owns the file notices when it is missing or damaged, and makes it again. */
function orNull<Result>(read: () => Result | undefined): Result | null {
  try {
    return read() ?? null
  } catch {
    return null
  }
}

/**
 * For another part's worker, with `shelf.descriptions.file`. The file is open only during `work`, so that it can be
 * replaced. While it cannot be read no file has details, and `described` names each once it has them again.
 */
export function withDetails<Result>(
  file: string,
  work: (detailsOf: DetailsOf, textOf: TextOf) => Result,
): Result {
  const db: Db | null = orNull(() => new Database(file, { readonly: true }))
  const lookUp = <Value>(sql: string): ((id: Uint8Array, size: number) => Value | null) => {
    const statement = orNull(() => db?.prepare<unknown[], Value>(`${sql} WHERE id = ? AND size = ?`).pluck())
    return (id, size) => orNull(() => statement?.get(id, size))
  }
  try {
    orNull(() => db?.exec('PRAGMA cache_size = -2000; BEGIN'))
    const firstChunk = lookUp<Uint8Array>(
      'SELECT text FROM descriptions JOIN chunks ON description = number AND position = 0',
    )
    return work(lookUp<string>('SELECT details FROM descriptions'), (id, size) => {
      const packed = firstChunk(id, size)
      return packed && orNull(() => unpack(packed).join(''))
    })
  } finally {
    db?.close()
  }
}
