import { extname } from 'node:path/posix'
import type { Circles } from '../network/index.ts'
import type { Store } from '../store/index.ts'
import type { Arrivals } from './arrivals.ts'
import type { KnownHashes } from './scan/known-hashes.ts'
import type { EntryRow, ShareRow } from './schema.ts'
import { sortKey } from './sort-key.ts'
import type { Stamp } from '../lib/files/stamp.ts'
import type { ListingChunks } from './listings/chunks.ts'

/** How many rows one transaction touches, so that the event loop is never held for long. */
export const ROWS_PER_STEP = 250

export type Parent = Pick<EntryRow, 'number' | 'path'>
export const TOP: Parent = { number: 0, path: '' }

/** As much of an entry as tells a scan whether it has changed. */
export type Child = Parent & Pick<EntryRow, 'stamp' | 'changed' | 'needs_files'>

export type NewEntry = Pick<EntryRow, 'kind' | 'id' | 'name'> &
  Partial<Pick<EntryRow, 'size' | 'files' | 'nonce' | 'disk_path' | 'version' | 'needs_files'> & Stamp>

/** Writes entries, and keeps every folder's totals and version in step with them. */
export class Entries {
  readonly #store: Store
  readonly #known: KnownHashes
  readonly #arrivals: Arrivals
  readonly #chunks: ListingChunks
  readonly #circles: Pick<Circles, 'idOf'>
  readonly #onChange: (circle: number, changed: number[]) => void
  /** A power cut or a disk image can put the counter back unseen, so each run counts on from no lower than this. */
  readonly #versionFloor = Date.now()
  /** What the current edit adds to each folder that it touches directly. */
  readonly #growth = new Map<number, { size: number; files: number }>()
  /** The numbers of the entries that the current edit has added, removed or changed. */
  #changed: number[] = []

  constructor(
    store: Store,
    known: KnownHashes,
    arrivals: Arrivals,
    chunks: ListingChunks,
    circles: Pick<Circles, 'idOf'>,
    onChange: (circle: number, changed: number[]) => void,
  ) {
    this.#store = store
    this.#known = known
    this.#arrivals = arrivals
    this.#chunks = chunks
    this.#circles = circles
    this.#onChange = onChange
  }

  get(number: number | null): EntryRow | undefined {
    return this.#store.get<EntryRow>('SELECT * FROM entries WHERE number = ?', number)
  }

  child(parent: number, kind: EntryRow['kind'], name: string): Child | undefined {
    const sql =
      'SELECT number, path, stamp, changed, needs_files FROM entries WHERE parent = ? AND sort_key = ? AND name = ?'
    return this.#store.get<Child>(sql, parent, sortKey(kind, name), name)
  }

  /** `add`, `remove` and `touch` are called inside this. */
  edit<Result>(share: ShareRow, work: () => Result): Result {
    try {
      return this.#store.transaction(() => {
        const result = work()
        if (this.#growth.size > 0) this.#applyGrowth(share.circle)
        return result
      })
    } finally {
      this.#growth.clear()
      this.#changed = []
    }
  }

  /** Records that a circle's shelf changed, and returns its new version. */
  advance(circle: number, changed: number[] = []): number {
    this.#onChange(circle, changed)
    return this.#nextVersion(circle)
  }

  /** Records that more is known of these contents, wherever they are. */
  noteDescribed(files: readonly Pick<EntryRow, 'id' | 'size'>[]): void {
    const sql = `SELECT circle, number FROM shelved WHERE id = ? AND size = ?`
    const rows = files.flatMap(({ id, size }) => this.#store.all<EntryRow>(sql, id, size))
    for (const [circle, some] of Map.groupBy(rows, (row) => row.circle))
      this.advance(
        circle,
        some.map(({ number }) => number),
      )
  }

  #nextVersion(circle: number): number {
    if (this.#circles.idOf(circle) === undefined) return 0
    return this.#store.count(
      `INSERT INTO shelf_versions VALUES (?, ?)
       ON CONFLICT DO UPDATE SET version = max(version + 1, excluded.version) RETURNING version`,
      circle,
      this.#versionFloor,
    )
  }

  add(share: ShareRow, parent: Parent, entry: NewEntry): Parent {
    const { kind, name, size = 0, files = kind === 'file' ? 1 : 0 } = entry
    const path = parent.number === 0 ? name : `${parent.path}/${name}`
    const key = sortKey(kind, name)
    this.#chunks.noteChange(parent.number, key)
    const number = this.#store.insert(
      'INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      share.number,
      share.circle,
      parent.number,
      key,
      kind,
      entry.id,
      size,
      files,
      name,
      path,
      entry.version ?? 0,
      entry.nonce ?? null,
      entry.disk_path ?? null,
      entry.inode ?? null,
      entry.stamp ?? null,
      entry.changed ?? null,
      kind === 'file' ? extname(name).toLowerCase() : '',
      entry.needs_files ?? 0,
      ...(kind === 'file' ? this.#arrivals.timesOf(share, entry.id, entry.disk_path ?? '') : [0, 0]),
    )
    if (parent.number === 0)
      this.#store.run('UPDATE shares SET root = ? WHERE number = ?', number, share.number)
    this.#changed.push(number)
    this.#grow(parent.number, size, files)
    if (kind === 'folder') this.#grow(number, 0, 0)
    return { number, path }
  }

  /** Gives a folder a new version although none of its entries changed. */
  touch(folder: number): void {
    this.#grow(folder, 0, 0)
  }

  /** For a downloaded folder that is taken whole. Its kept listing may be newer, so the catalogue reads it again. */
  giveOwnersId(folder: number, id: Uint8Array): void {
    this.#store.run('UPDATE entries SET id = ?, nonce = NULL WHERE number = ?', id, folder)
    this.touch(folder)
  }

  restamp({ number, parent, sort_key }: EntryRow, { inode, stamp, changed }: Stamp): void {
    const sql = 'UPDATE entries SET inode = ?, stamp = ?, changed = ? WHERE number = ?'
    this.#store.run(sql, inode, stamp, changed, number)
    this.#chunks.noteChange(parent, sort_key)
  }

  /** Removes a file, or a folder that has been emptied. */
  remove(number: number): void {
    const entry = this.get(number)
    if (!entry) return
    this.#store.run('DELETE FROM entries WHERE number = ?', number)
    this.#changed.push(number)
    this.#chunks.noteChange(entry.parent, entry.sort_key)
    if (entry.kind === 'folder') {
      this.#store.run('DELETE FROM left_out WHERE share = ? AND folder = ?', entry.share, entry.number)
      const { size = 0, files = 0 } = this.#growth.get(entry.number) ?? {}
      this.#grow(entry.parent, size, files)
    } else {
      this.#known.retire(entry)
      this.#arrivals.noteRemoval(entry)
      this.#grow(entry.parent, -entry.size, -1)
    }
  }

  /** Removes entries with all that is below them, a step at a time. */
  async removeTrees(
    share: ShareRow,
    tops: Pick<EntryRow, 'number' | 'kind'>[],
    signal: AbortSignal,
  ): Promise<void> {
    for (const stack = [...tops]; stack.length > 0; await this.#store.yieldTurn()) {
      signal.throwIfAborted()
      this.edit(share, () => {
        for (
          let step = 0, entry = stack.at(-1);
          entry && step < ROWS_PER_STEP;
          step++, entry = stack.at(-1)
        ) {
          const children = entry.kind === 'folder' ? this.#someChildren(entry.number) : []
          if (children.length > 0) stack.push(...children)
          else this.remove(stack.pop()!.number)
        }
      })
    }
  }

  #someChildren(parent: number): Pick<EntryRow, 'number' | 'kind'>[] {
    return this.#store.all('SELECT number, kind FROM entries WHERE parent = ? LIMIT ?', parent, ROWS_PER_STEP)
  }

  #grow(folder: number, size: number, files: number): void {
    const growth = this.#growth.get(folder) ?? { size: 0, files: 0 }
    this.#growth.set(folder, { size: growth.size + size, files: growth.files + files })
  }

  // Highest number first, so that a folder's growth includes all its children's before it is added to its parent.
  #applyGrowth(circle: number): void {
    const version = this.#nextVersion(circle)
    while (this.#growth.size > 0) {
      const folder = Math.max(...this.#growth.keys())
      const { size = 0, files = 0 } = this.#growth.get(folder) ?? {}
      this.#growth.delete(folder)
      const sql =
        'UPDATE entries SET size = size + ?, files = files + ?, version = ? WHERE number = ? RETURNING parent, sort_key'
      const { parent = 0, sort_key = '' } = this.#store.get<EntryRow>(sql, size, files, version, folder) ?? {}
      this.#chunks.noteChange(parent, sort_key)
      if (parent !== 0) this.#grow(parent, size, files)
      if (folder !== 0) this.#changed.push(folder)
    }
    this.#onChange(circle, this.#changed)
  }
}
