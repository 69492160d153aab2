import type { ShareFilter } from './share-filter.ts'
import { ROWS_PER_STEP, type Child, type Parent } from '../entries.ts'
import type { FoundEntry } from './folder-reader.ts'
import { BYTES_PER_TASK, hashFiles, HASHING_THREADS, type Hashed, type UnhashedFile } from './hashing.ts'
import type { Withheld } from '../keep-back/keep-back.ts'
import type { ShelfParts } from '../parts.ts'
import type { EntryRow, ShareRow } from '../schema.ts'
import { isUnchanged } from '../../lib/files/stamp.ts'
import type { UnsettledFiles } from './unsettled.ts'

const CHANGING = 'it is still being written'

// Scratch space, so that a million files can wait without filling memory. After a restart a scan finds them again.
export const UNHASHED_TABLE = [
  `
  CREATE TEMP TABLE unhashed (
    share INTEGER, number INTEGER, parent INTEGER, parent_path TEXT, is_suspect INTEGER, replaces INTEGER,
    name TEXT, disk_path TEXT, size INTEGER, inode REAL, stamp TEXT, changed REAL,
    PRIMARY KEY (share, number)
  ) WITHOUT ROWID`,
  'CREATE INDEX unhashed_by_parent ON unhashed (parent)',
]

export type Folder = Parent & Pick<EntryRow, 'needs_files'>

interface WaitingFile extends UnhashedFile {
  readonly parent: number
  readonly parent_path: string
  /** Its folder's `needs_files`. */
  readonly is_suspect: number
  /** The entry that stands for this file until its hash is known. */
  readonly replaces: number | null
  readonly name: string
}

type QueuedFile = WaitingFile & { readonly number: number }

export interface IndexerOptions {
  readonly signal: AbortSignal
  /** Whether files that were written a moment ago are hashed too, as when the user has just asked for the scan. */
  readonly isEager: boolean
  readonly unsettled: UnsettledFiles
  /** Paths to hash again although they look unchanged. */
  readonly doubted: ReadonlySet<string>
}

/** Adds the files that one scan finds to the shelf, hashing those that it must. */
export class FileIndexer {
  pendingFiles = 0
  pendingBytes = 0
  /** Of files that are not on the shelf yet. */
  hashedBytes = 0
  readonly #parts: ShelfParts
  readonly #share: ShareRow
  readonly #options: IndexerOptions
  readonly #filter: ShareFilter
  #wereLeftOut = new Set<string>()
  #queued = 0
  #taken = 0

  constructor(parts: ShelfParts, share: ShareRow, filter: ShareFilter, options: IndexerOptions) {
    this.#filter = filter
    this.#parts = parts
    this.#share = share
    this.#options = options
  }

  /** Before a folder that is already known is looked through again, or just these paths in it. */
  forgetLeftOut(folder: number, paths?: string[]): void {
    const among = paths ? 'AND disk_path IN (SELECT value FROM json_each(?))' : ''
    const sql = `DELETE FROM left_out WHERE share = ? AND folder = ? ${among} RETURNING disk_path`
    const rows = this.#parts.store.all<{ disk_path: string }>(
      sql,
      this.#share.number,
      folder,
      ...(paths ? [JSON.stringify(paths)] : []),
    )
    this.#wereLeftOut = new Set(rows.map(({ disk_path }) => disk_path))
  }

  leaveOut(folder: number, path: string, { reason, line }: Withheld): void {
    const sql = 'REPLACE INTO left_out VALUES (?, ?, ?, ?, ?)'
    this.#parts.store.run(sql, this.#share.number, folder, path, reason, line ?? null)
  }

  /** Called inside an edit. Returns the number of the entry that now stands for the file, if one does. */
  consider(parent: Folder, path: string, found: FoundEntry, entry: Child | undefined): number | undefined {
    const { entries, known, store } = this.#parts
    const { doubted, unsettled, isEager } = this.#options
    if (entry && isUnchanged(entry, found) && !doubted.has(path)) return entry.number

    // A download stays until its hash says that it is no longer what was downloaded.
    const stays = entry && (entry.stamp === found.stamp || this.#share.origin === 'downloaded')
    if (entry && !stays) entries.remove(entry.number)
    const { name, size, inode, stamp, changed } = found
    const file: WaitingFile = {
      parent: parent.number,
      parent_path: parent.path,
      is_suspect: parent.needs_files,
      replaces: stays ? entry.number : null,
      name,
      disk_path: path,
      size,
      inode,
      stamp,
      changed,
    }

    const hashed = stays ? undefined : known.find(path, found)
    if (hashed) {
      unsettled.remove(parent.number, name)
      return this.#shelve(file, hashed)
    }
    // It is named in its folder's listing from now on. One that cannot be read is tried at each scan without a new version.
    if (!stays && !unsettled.has(path) && !this.#wereLeftOut.has(path)) entries.touch(parent.number)
    const waiting = unsettled.check(file, entry?.stamp, isEager)
    if (waiting?.isChanging) this.leaveOut(parent.number, path, { reason: CHANGING })
    if (!waiting) {
      store.run(
        `INSERT INTO unhashed VALUES (?, ?, @parent, @parent_path, @is_suspect, @replaces, @name, @disk_path, @size,
           @inode, @stamp, @changed)`,
        this.#share.number,
        this.#queued++,
        { ...file },
      )
      this.pendingFiles++
      this.pendingBytes += size
    }
    return file.replaces ?? undefined
  }

  /** Hashes all that `consider` queued. Each batch is on the shelf as soon as it is done. */
  async finish(): Promise<void> {
    // One lane more than there are threads, so that no thread idles while a batch is being stored.
    const lanes = Array.from({ length: HASHING_THREADS + 1 }, async () => {
      for (let batch = this.#takeBatch(); batch.length > 0; batch = this.#takeBatch()) await this.#hash(batch)
    })
    await Promise.allSettled(lanes)
    await Promise.all(lanes)
  }

  abandon(): void {
    if (this.#queued > 0) this.#parts.store.run('DELETE FROM unhashed WHERE share = ?', this.#share.number)
  }

  #takeBatch(): QueuedFile[] {
    if (this.#taken === this.#queued) return []
    this.#options.signal.throwIfAborted()
    const sql = 'SELECT * FROM unhashed WHERE share = ? AND number >= ? ORDER BY number LIMIT ?'
    const waiting = this.#parts.store.all<QueuedFile>(sql, this.#share.number, this.#taken, ROWS_PER_STEP)
    let bytes = 0
    const batch = waiting.filter(({ size }, index) => (bytes += size) <= BYTES_PER_TASK || index === 0)
    this.#taken += batch.length
    return batch
  }

  async #hash(batch: QueuedFile[]): Promise<void> {
    const onBytes = (bytes: number): void => {
      this.pendingBytes -= bytes
      this.hashedBytes += bytes
      this.#parts.changes.notify('shelf')
    }
    const results = await hashFiles(this.#parts, batch, { signal: this.#options.signal, onBytes })
    await this.#parts.store.yieldTurn()
    this.#options.signal.throwIfAborted()
    this.#parts.entries.edit(this.#share, () => {
      for (const [index, file] of batch.entries()) this.#settle(file, results[index] as Hashed)
      // Only now, since until a file has its entry, this row names it in its folder's listing.
      const sql = 'DELETE FROM unhashed WHERE share = ? AND number BETWEEN ? AND ?'
      this.#parts.store.run(sql, this.#share.number, batch[0]!.number, batch.at(-1)!.number)
    })
    this.pendingFiles -= batch.length
    for (const { size } of batch) this.hashedBytes -= size
  }

  #settle(file: WaitingFile, hashed: Hashed): void {
    const { entries, known, records } = this.#parts
    const before = file.replaces === null ? undefined : entries.get(file.replaces)
    if ('id' in hashed && before && Buffer.compare(before.id, hashed.id) === 0) {
      records.restamp(file.disk_path, before.id, file)
      return entries.restamp(before, file)
    }
    if (before) {
      entries.remove(before.number)
      known.forget(before)
    }
    if ('id' in hashed) return void this.#shelve(file, hashed)
    this.leaveOut(file.parent, file.disk_path, hashed)
    if (hashed.isUnstable) this.#options.unsettled.restart(file)
  }

  #shelve(file: WaitingFile, { id }: Pick<EntryRow, 'id'>): number | undefined {
    const { entries, known } = this.#parts
    const isShared = this.#share.origin === 'shared'
    const withheld = isShared ? this.#filter.checkContent({ ...file, id }, file.is_suspect === 1) : undefined
    if (withheld) this.leaveOut(file.parent, file.disk_path, withheld)
    if (withheld || (!isShared && !this.#isAsDownloaded(file, id))) {
      known.retire({ ...file, id })
      return undefined
    }
    const parent = { number: file.parent, path: file.parent_path }
    return entries.add(this.#share, parent, { ...file, kind: 'file', id }).number
  }

  /** A running download may have given it its entry meanwhile. */
  #isAsDownloaded(file: WaitingFile, id: Uint8Array): boolean {
    const record = this.#filter.recordOf(file.disk_path, { ...file, isFolder: false })
    if (!record || Buffer.compare(record.id, id) !== 0) return false
    return file.parent === 0 || !this.#parts.entries.child(file.parent, 'file', file.name)
  }
}
