import { crc32 } from 'node:zlib'
import type { Store } from '../store/index.ts'
import { HASH_MEMORY_MS } from './layers.ts'
import type { EntryRow, ShareRow } from './schema.ts'

// A content can be on the shelves very many times, so only its first few entries are looked at.
const EARLIER = `SELECT added_at FROM (SELECT circle, added_at FROM entries WHERE id = @id LIMIT 16) WHERE circle = @circle
  UNION ALL SELECT added_at FROM former_files WHERE circle = @circle AND id = @id LIMIT 1`
const REPLACED = `SELECT added_at FROM former_files INDEXED BY former_files_by_place
  WHERE place = ? AND circle = ? AND removed_at > ? ORDER BY removed_at DESC LIMIT 1`
/** A file that is being saved has no entry until it has settled and is hashed again. */
const REPLACING_MS = 86_400_000

/** When each file came onto a circle's shelf. One that is renamed, moved or edited gets a new entry, but is not new. */
export class Arrivals {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  /** For a file that is being added. 0 for what a first scan finds, and for a download, whose time is not told. */
  timesOf(
    { circle, origin, scan }: ShareRow,
    id: Uint8Array,
    path: string,
  ): [addedAt: number, editedAt: number] {
    if (origin !== 'shared') return [0, 0]
    const earlier = this.#store.get<Pick<EntryRow, 'added_at'>>(EARLIER, { circle, id })
    if (earlier || scan === 'first') return [earlier?.added_at ?? 0, 0]
    const now = Date.now()
    const replaced = this.#store.get<Pick<EntryRow, 'added_at'>>(
      REPLACED,
      crc32(path),
      circle,
      now - REPLACING_MS,
    )
    return replaced ? [replaced.added_at, now] : [now, 0]
  }

  noteRemoval({ circle, id, added_at, disk_path }: EntryRow): void {
    const sql = 'REPLACE INTO former_files VALUES (?, ?, ?, ?, ?)'
    this.#store.run(sql, circle, id, added_at, Date.now(), crc32(disk_path))
  }

  /** Returns whether there may be more to forget. */
  forgetSomeOld(): boolean {
    const old = 'SELECT circle, id FROM former_files WHERE removed_at < ? LIMIT 1000'
    return (
      this.#store.run(
        `DELETE FROM former_files WHERE (circle, id) IN (${old})`,
        Date.now() - HASH_MEMORY_MS,
      ) > 0
    )
  }
}
