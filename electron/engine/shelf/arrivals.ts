import type { Store } from '../store/index.ts'
import { HASH_MEMORY_MS } from './layers.ts'
import type { EntryRow, ShareRow } from './schema.ts'

// A content can be on the shelves very many times, so only its first few entries are looked at.
const EARLIER = `SELECT added_at FROM (SELECT circle, added_at FROM entries WHERE id = @id LIMIT 16) WHERE circle = @circle
  UNION ALL SELECT added_at FROM former_files WHERE circle = @circle AND id = @id LIMIT 1`

/** When each content came onto a circle's shelf. A file that is renamed or moved gets a new entry, but is no news. */
export class Arrivals {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  /** For a file that is being added. 0 for what a first scan finds, and for a download, whose time is not told. */
  timeOf({ circle, origin, scan }: ShareRow, id: Uint8Array): number {
    if (origin !== 'shared') return 0
    const earlier = this.#store.get<Pick<EntryRow, 'added_at'>>(EARLIER, { circle, id })
    return earlier?.added_at ?? (scan === 'first' ? 0 : Date.now())
  }

  noteRemoval({ circle, id, added_at }: EntryRow): void {
    this.#store.run('REPLACE INTO former_files VALUES (?, ?, ?, ?)', circle, id, added_at, Date.now())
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
