import { PRIVATE_REASON } from './download-places.ts'
import { ROWS_PER_STEP, type Child, type Parent } from './entries.ts'
import type { FoundEntry } from './folder-reader.ts'
import { BYTES_PER_TASK, hashFiles, HASHING_THREADS, type Hashed, type UnhashedFile } from './hashing.ts'
import type { ShelfParts } from './parts.ts'
import type { EntryRow, ShareRow } from './schema.ts'
import { isUnchanged } from './stamp.ts'

// Scratch space, so that a million files can wait without filling memory. After a restart a scan finds them again.
export const UNHASHED_TABLE = `
  CREATE TEMP TABLE unhashed (
    share INTEGER, number INTEGER, parent INTEGER, parent_path TEXT, replaces INTEGER,
    name TEXT, disk_path TEXT, size INTEGER, inode REAL, stamp TEXT, changed REAL,
    PRIMARY KEY (share, number)
  ) WITHOUT ROWID`

interface WaitingFile extends UnhashedFile {
  readonly parent: number
  readonly parent_path: string
  /** The entry that stands for this file until its hash is known. */
  readonly replaces: number | null
  readonly name: string
}

export interface IntakeOptions {
  readonly signal: AbortSignal
  /** Files that changed more recently than this are left for a later scan. */
  readonly settleMs: number
  /** Paths to hash again although they look unchanged. */
  readonly doubted: ReadonlySet<string>
}

/** Takes the files that one scan finds onto the shelf, hashing those that it must. */
export class Intake {
  pendingFiles = 0
  pendingBytes = 0
  /** Of files that are not on the shelf yet. */
  hashedBytes = 0
  /** Files that were changing, and need another look. */
  readonly unstable: string[] = []
  readonly #parts: ShelfParts
  readonly #share: ShareRow
  readonly #options: IntakeOptions
  #queued = 0

  constructor(parts: ShelfParts, share: ShareRow, options: IntakeOptions) {
    this.#parts = parts
    this.#share = share
    this.#options = options
  }

  leaveOut(folder: number, path: string, reason: string): void {
    this.#parts.store.run(
      'REPLACE INTO left_out VALUES (?, ?, ?, ?)',
      this.#share.number,
      folder,
      path,
      reason,
    )
  }

  /** Called inside an edit. Returns the number of the entry that now stands for the file, if one does. */
  consider(parent: Parent, path: string, found: FoundEntry, entry: Child | undefined): number | undefined {
    const { entries, gaps, known, store } = this.#parts
    const isDoubted = this.#options.doubted.has(path)
    if (entry && isUnchanged(entry, found) && !isDoubted) return entry.number

    // A download stays until its hash says that it is no longer what was downloaded.
    const stays = entry && (entry.stamp === found.stamp || this.#share.origin === 'downloaded')
    const { name, size, inode, stamp, changed } = found
    if (entry && !stays) {
      entries.remove(entry.number)
      gaps.open(parent.number, name, size)
    }
    const replaces = stays ? entry.number : null
    const file = {
      parent: parent.number,
      parent_path: parent.path,
      replaces,
      name,
      disk_path: path,
      size,
      inode,
      stamp,
      changed,
    }

    const hashed = stays ? undefined : known.find(path, found)
    if (hashed) return this.#shelve(file, hashed)
    if (Math.abs(Date.now() - changed) < this.#options.settleMs) this.unstable.push(path)
    else {
      store.run(
        'INSERT INTO unhashed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
        this.#share.number,
        this.#queued++,
        parent.number,
        parent.path,
        replaces,
        name,
        path,
        size,
        inode,
        stamp,
        changed,
      )
      this.pendingFiles++
      this.pendingBytes += size
    }
    return replaces ?? undefined
  }

  /** Hashes all that `consider` put aside. Each batch is on the shelf as soon as it is done. */
  async finish(): Promise<void> {
    // One lane more than there are threads, so that no thread idles while a batch is being stored.
    const lanes = Array.from({ length: HASHING_THREADS + 1 }, async () => {
      for (let batch = this.#takeBatch(); batch.length > 0; batch = this.#takeBatch()) await this.#hash(batch)
    })
    await Promise.allSettled(lanes)
    await Promise.all(lanes)
  }

  abandon(): void {
    if (this.pendingFiles > 0)
      this.#parts.store.run('DELETE FROM unhashed WHERE share = ?', this.#share.number)
  }

  #takeBatch(): WaitingFile[] {
    const { store } = this.#parts
    if (this.pendingFiles === 0) return []
    this.#options.signal.throwIfAborted()
    const sql = 'SELECT * FROM unhashed WHERE share = ? ORDER BY number LIMIT ?'
    const waiting = store.all<WaitingFile & { number: number }>(sql, this.#share.number, ROWS_PER_STEP)
    let bytes = 0
    const batch = waiting.filter(({ size }, index) => (bytes += size) <= BYTES_PER_TASK || index === 0)
    store.run(
      'DELETE FROM unhashed WHERE share = ? AND number <= ?',
      this.#share.number,
      batch.at(-1)?.number ?? -1,
    )
    return batch
  }

  async #hash(batch: WaitingFile[]): Promise<void> {
    const onBytes = (bytes: number): void => {
      this.pendingBytes -= bytes
      this.hashedBytes += bytes
      this.#parts.changes.notify('shelf')
    }
    const results = await hashFiles(this.#parts, batch, { signal: this.#options.signal, onBytes })
    await this.#parts.store.breathe()
    this.#options.signal.throwIfAborted()
    this.#parts.entries.edit(this.#share, () => {
      for (const [index, file] of batch.entries()) this.#settle(file, results[index] as Hashed)
    })
    this.pendingFiles -= batch.length
    for (const { size } of batch) this.hashedBytes -= size
  }

  #settle(file: WaitingFile, hashed: Hashed): void {
    const { entries, gaps, known } = this.#parts
    const before = file.replaces === null ? undefined : entries.get(file.replaces)
    if ('id' in hashed && before && Buffer.compare(before.id, hashed.id) === 0)
      return entries.restamp(before.number, file)
    if (before) {
      entries.remove(before.number)
      known.forget(before)
    }
    if ('reason' in hashed) {
      this.leaveOut(file.parent, file.disk_path, hashed.reason)
      if (hashed.isUnstable) this.unstable.push(file.disk_path)
      else gaps.close(file.parent, file.name)
    } else if (this.#share.origin === 'shared') this.#shelve(file, hashed)
  }

  #shelve(file: WaitingFile, { id, tags }: Pick<EntryRow, 'id' | 'tags'>): number | undefined {
    const { entries, gaps, known, places } = this.#parts
    gaps.close(file.parent, file.name)
    if (!places.isPrivateFile(id, this.#share.circle)) {
      return entries.add(
        this.#share,
        { number: file.parent, path: file.parent_path },
        { ...file, kind: 'file', id, tags },
      ).number
    }
    known.retire({ ...file, id, tags })
    this.leaveOut(file.parent, file.disk_path, PRIVATE_REASON)
    return undefined
  }
}
