import { randomInt } from 'node:crypto'
import { UserError } from '../../../../shared/errors.ts'
import { isOfKinds, type FollowKind } from '../../../../shared/options/follow-kinds.ts'
import { Selection } from '../../../../shared/selection.ts'
import { peerIdOfKey } from '../../network/index.ts'
import {
  digestsIn,
  MAX_PENDING,
  partOf,
  UNNAMED,
  type ListingChunk,
  type ListingHead,
  type SignedPart,
} from '../../shelf/index.ts'
import { checkFolderSize, readListings, sourceOf, type AskedPart } from '../job/read-listings.ts'
import type { CircleParts } from '../parts.ts'
import { linesOf } from '../queue/download-rows.ts'
import { isSame, ROWS_PER_STEP, type FollowedRows } from './followed-rows.ts'
import { followsAll, kindsOf, type FollowedRow, type FollowRow } from './schema.ts'

// A file that is listed again keeps its state. A folder is read again if its version has changed or is not given.
const TAKE = `INSERT INTO follow_files (follow, parent, kind, name, source, state, id, size, date, chunk, seen, is_read)
  VALUES (?, ?, ?, ?, ?, 'new', ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    chunk = excluded.chunk, seen = excluded.seen, id = excluded.id, size = excluded.size, date = excluded.date,
    state = iif(id IS excluded.id AND size = excluded.size AND (kind = 'file' OR date = excluded.date AND date != 0), state, 'new'),
    is_read = kind = 'file' OR is_read AND id IS excluded.id AND date = excluded.date AND date != 0,
    here_date = iif(kind = 'folder' AND id IS NOT excluded.id, 0, here_date),
    here_id = iif(kind = 'file' AND id IS NULL AND stamp IS NULL AND here_id IS NOT excluded.id, NULL, here_id),
    staged = iif(id IS excluded.id, staged, NULL)`
const UNSEEN = `SELECT * FROM follow_files INDEXED BY follow_files_by_chunk WHERE parent = @folder AND id IS NOT NULL AND seen != @seen
  AND chunk IN (SELECT 0 UNION ALL SELECT chunk FROM follow_chunks WHERE folder = @folder AND is_stale) LIMIT ${ROWS_PER_STEP}`
const LISTED_IN = `SELECT * FROM follow_files WHERE parent = ? AND id IS NOT NULL LIMIT ${ROWS_PER_STEP}`
const MARK_STALE = `UPDATE follow_chunks SET is_stale = 1
  WHERE folder = ? AND chunk NOT IN (SELECT value FROM json_each(?))`

interface Folder extends FollowedRow {
  readonly id: Uint8Array
  head?: ListingHead
  partsLeft?: number
}

/** One reading of what has changed in a followed folder's signed listings. It writes rows, and leaves the disk alone. */
export class Reader {
  /** The folder changed while it was read. */
  isTorn = false
  /** The owner has stopped its scan, so a renamed file would look deleted. */
  isPartial = false
  readonly #parts: CircleParts
  readonly #rows: FollowedRows
  readonly #follow: FollowRow
  readonly #chosen: Selection | undefined
  readonly #kinds: FollowKind[] | null
  readonly #onPending: (file: FollowedRow) => void
  readonly #seen = randomInt(1, 2 ** 47)
  readonly #toAsk: AskedPart<Folder>[] = []
  readonly #whole: Folder[] = []
  #version = 0

  /** `onPending` is told of each file here that its owner is changing. */
  constructor(parts: CircleParts, rows: FollowedRows, onPending: (file: FollowedRow) => void) {
    this.#parts = parts
    this.#rows = rows
    this.#follow = rows.own
    this.#chosen = this.#follow.chosen === null ? undefined : new Selection(linesOf(this.#follow))
    this.#kinds = kindsOf(this.#follow)
    this.#onPending = onPending
  }

  /** Returns false if the holder fell silent. A folder that it could not give stays unread. */
  async readFrom(peerId: string, signal: AbortSignal): Promise<boolean> {
    const rows = this.#rows
    const taker = {
      onHead: this.#takeHead.bind(this),
      onChunk: this.#takeChunk.bind(this),
      onMissing: (): void => void (this.isTorn = true),
    }
    const tried = new Set<number>()
    for (let folders = [rows.first('parent = 0')!]; folders.length > 0;) {
      for (const folder of folders)
        if (folder.id === null) await this.#empty(folder)
        else this.#toAsk.push({ folder: folder as Folder })
      if (!(await readListings(this.#parts, peerId, this.#toAsk, taker, signal)) || this.#version === 0)
        return false
      for (const folder of this.#whole.splice(0)) await this.#finish(folder)
      for (const { number } of folders) tried.add(number)
      folders = this.#nextUnread(folders[0]!.number, tried)
    }
    rows.updateOwn({ version: this.#version })
    return true
  }

  /** A folder's number is above its parent's. One is left for later while its parent is unread, since that may change it. */
  #nextUnread(after: number, tried: Set<number>): FollowedRow[] {
    const page = this.#rows.page('NOT is_read', after)
    const untried = new Set(page.map(({ number }) => number)).difference(tried)
    const next = page.filter(({ number, parent }) => untried.has(number) && !untried.has(parent))
    return next.length > 0 || page.length === 0 ? next : this.#nextUnread(page.at(-1)!.number, tried)
  }

  #takeHead(folder: Folder, head: ListingHead, signed: SignedPart): void {
    const { core, shelf } = this.#parts
    const isRoot = folder.parent === 0
    this.isPartial ||= head.isPartial === true
    if (this.isPartial || (isRoot && head.version < folder.here_date)) return
    if (isRoot) this.#version = head.version
    if (isRoot) this.#rows.updateOwn({ owner: peerIdOfKey(head.owner) })
    this.isTorn ||= head.version > this.#version || head.version < folder.date
    if (head.version < Math.max(folder.date, folder.here_date)) return

    if (followsAll(this.#follow)) shelf.listings.keepHead(this.#follow, folder.id, head, signed)
    const digests = digestsIn(head)
    core.store.run(MARK_STALE, folder.number, JSON.stringify(digests.map(partOf)))
    const sql = 'SELECT chunk FROM follow_chunks WHERE folder = ? AND NOT is_stale'
    const known = new Set(core.store.all<{ chunk: number }>(sql, folder.number).map(({ chunk }) => chunk))
    const unknown = digests.filter((digest) => !known.has(partOf(digest)))
    this.#toAsk.unshift(...unknown.map((digest) => ({ folder, digest })))
    this.#rows.update(folder.number, { is_read: 0, here_date: head.version, state: 'new' })
    Object.assign(folder, { head, partsLeft: 1 + unknown.length })
    this.#take(folder, head, 0)
  }

  #takeChunk(folder: Folder, chunk: ListingChunk, signed: SignedPart, part: number): void {
    const { core, shelf } = this.#parts
    if (followsAll(this.#follow)) shelf.listings.keepChunk(this.#follow, folder.id, part, signed)
    core.store.run('REPLACE INTO follow_chunks VALUES (?, ?, 0)', folder.number, part)
    this.#take(folder, chunk, part)
  }

  #take(folder: Folder, { entries, dates }: ListingChunk, part: number): void {
    const { store } = this.#parts.core
    for (const [index, [kind, id, size, name]] of entries.entries()) {
      const source = sourceOf(folder, name)
      const isFile = kind === 'file'
      if (!this.#isWanted(kind, name, source)) continue
      if (!isFile && this.#isAbove(id, folder))
        throw new UserError('its listing names a folder inside itself')
      const listed = [id, isFile ? size : 0, dates?.[index] ?? 0, part, this.#seen, Number(isFile)]
      store.run(TAKE, this.#follow.number, folder.number, kind, name, source, ...listed)
    }
    checkFolderSize(this.#rows.own.entries, folder.source)
    if (--folder.partsLeft! === 0) this.#whole.push(folder)
  }

  #isAbove(id: Uint8Array, folder: FollowedRow | undefined): boolean {
    return !!folder && (isSame(folder.id, id) || this.#isAbove(id, this.#rows.get(folder.parent)))
  }

  #isWanted(kind: FollowedRow['kind'], name: string, source: string): boolean {
    const isChosen = this.#chosen?.has(source, kind) ?? true
    if (kind === 'folder') return isChosen || this.#chosen!.reachesInto(source)
    return isChosen && (this.#kinds === null || isOfKinds(name, this.#kinds))
  }

  /** Once all of a listing is in, what it no longer names is gone. A file that is being saved has no entry meanwhile. */
  async #finish(folder: Folder): Promise<void> {
    const { store } = this.#parts.core
    const { pending = [] } = folder.head!
    const names = new Set(pending.map(([name]) => name))
    const mayBeAny = names.has(UNNAMED) || pending.length === MAX_PENDING
    const asked = { folder: folder.number, seen: this.#seen }
    for (let rows; (rows = store.all<FollowedRow>(UNSEEN, asked)).length > 0; await store.yieldTurn())
      store.transaction(() => {
        for (const row of rows) {
          if (row.kind === 'file' && names.has(row.name)) this.#onPending(row)
          if (row.kind === 'folder' || !(mayBeAny || names.has(row.name))) this.#markGone(row)
          else
            store.run('UPDATE follow_files SET chunk = 0, seen = ? WHERE number = ?', this.#seen, row.number)
        }
      })
    const unhashed = pending.filter(
      ([name, isChanging]) => !isChanging && this.#isWanted('file', name, sourceOf(folder, name)),
    )
    store.transaction(() => {
      store.run('DELETE FROM follow_chunks WHERE folder = ? AND is_stale', folder.number)
      this.#rows.update(folder.number, { is_read: 1, pending: unhashed.length })
    })
  }

  async #empty({ number }: FollowedRow): Promise<void> {
    const { store } = this.#parts.core
    store.run('DELETE FROM follow_chunks WHERE folder = ?', number)
    for (let rows; (rows = store.all<FollowedRow>(LISTED_IN, number)).length > 0; await store.yieldTurn())
      store.transaction(() => rows.forEach((row) => this.#markGone(row)))
    this.#rows.update(number, { is_read: 1, pending: 0 })
  }

  #markGone({ number, kind }: FollowedRow): void {
    this.#rows.update(number, {
      id: null,
      size: 0,
      staged: null,
      state: 'new',
      is_read: Number(kind === 'file'),
    })
  }
}
