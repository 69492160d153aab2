import { basename } from 'node:path'
import type { Store } from '../../store/index.ts'
import { HASH_MEMORY_MS, type Layers } from '../layers.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import type { EntryRow } from '../schema.ts'
import type { Stamp } from '../../lib/files/stamp.ts'

export type KnownHash = Pick<EntryRow, 'id' | 'disk_path' | 'changed'>

/** Finds the id of a file that was hashed before: under another name, in another circle, or while its drive was in. */
export class KnownHashes {
  readonly #store: Store
  readonly #layers: Layers

  constructor(store: Store, layers: Layers) {
    this.#store = store
    this.#layers = layers
  }

  find(path: string, file: Stamp & { size: number; born: number }): KnownHash | undefined {
    const candidates = this.#store.all<KnownHash>(
      `SELECT id, disk_path, changed FROM entries WHERE inode = @inode AND stamp = @stamp
       UNION ALL SELECT id, disk_path, changed FROM retired WHERE inode = @inode AND stamp = @stamp`,
      { inode: file.inode, stamp: file.stamp },
    )
    // Without a birth time, a new file on a reused inode could pass for a moved one.
    const hasIdentity = file.inode > 0 && file.born > 0
    const known = candidates.find(({ disk_path, changed }) =>
      disk_path === path ? changed === file.changed : hasIdentity || basename(disk_path) === basename(path),
    )
    return known && (file.size <= PIECE_BYTES || this.#layers.touch(known.id, file.size)) ? known : undefined
  }

  retire({ inode, stamp, changed, disk_path, id, size }: KnownHash & Stamp & { size: number }): void {
    const row = [inode, stamp, changed, disk_path, id, Date.now()]
    this.#store.run('REPLACE INTO retired VALUES (?, ?, ?, ?, ?, ?)', ...row)
    if (size > PIECE_BYTES) this.#layers.touch(id, size)
  }

  /** For a hash that turned out wrong although its file looked the same. */
  forget({ inode, stamp }: Stamp): void {
    this.#store.run('DELETE FROM retired WHERE inode = ? AND stamp = ?', inode, stamp)
  }

  /** Returns whether there may be more to forget. */
  forgetSomeOld(): boolean {
    const old = 'SELECT inode, stamp FROM retired WHERE retired_at < ? LIMIT 1000'
    return (
      this.#store.run(`DELETE FROM retired WHERE (inode, stamp) IN (${old})`, Date.now() - HASH_MEMORY_MS) > 0
    )
  }
}
