import type { Statement } from 'better-sqlite3'
import type { Db } from '../../lib/databases.ts'
import { ENTRY_COLUMNS, pathOf, type EntryRow } from './entries.ts'
import { indexEntries } from './indexes.ts'
import { LIST_SPAN, OWN_LIST, topOf, type Entry, type List, type Placed } from './schema.ts'

const MAX_PATH_LENGTH = 4096
const MAX_DEPTH = 128
/** About what a row and its indexes take besides its text. */
const ROW_BYTES = 120
/** How many removed entries are held in memory. */
const REMOVED_PER_STEP = 5000

/** An entry by its owner's numbers. The own list gives out sequence numbers itself. */
export type NewEntry = Omit<Entry, 'key' | 'folder'> & { readonly number: number; readonly seq: number }

type Writable<Fields> = { -readonly [Field in keyof Fields]: Fields[Field] }
type Texts = Pick<EntryRow, 'kind' | 'name' | 'folder' | 'details'>

const INSERT = 'INSERT INTO entries VALUES (?, ?, ?, ?, ?, unhex(?), ?, ?, ?, ?, ?, ?, ?, ?, ?)'
const DELETE = 'DELETE FROM entries WHERE key = ?'
const SAVE_LIST = `UPDATE lists SET entries = @entries, bytes = @bytes, checksum = @checksum, epoch = @epoch,
  head = @head, since = @since, target = @target, after = @after, extent = @extent, last_number = @last_number,
  is_copied = @is_copied, used_at = @used_at, source = @source WHERE list = @list`

function bytesOf(entry: Texts): number {
  const path = entry.kind === 'folder' ? pathOf(entry) : ''
  return ROW_BYTES + Buffer.byteLength(entry.name + path) + Buffer.byteLength(entry.details ?? '')
}

/** A list's checksum is the exclusive or of these. A sequence number stands for one version of one entry. */
function checksumOf(seq: number): number {
  const mixed = Math.imul(seq ^ (seq >>> 16), 0x45d9f3b)
  return Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b)
}

function listOfPeer(db: Db, peerId: string): List {
  const found = db.prepare<[string], List>('SELECT * FROM lists WHERE peer_id = ?').get(peerId)
  const lowestFree = `SELECT min(list + 1) FROM (SELECT list FROM lists UNION SELECT ${OWN_LIST})
                      WHERE list + 1 NOT IN (SELECT list FROM lists)`
  const add = `INSERT INTO lists (list, peer_id) VALUES (iif(@peerId = '', ${OWN_LIST}, (${lowestFree})), @peerId) RETURNING *`
  return found ?? db.prepare<object, List>(add).get({ peerId })!
}

/**
 * Changes one list within one transaction, and keeps its totals and the indexes in step. Entries are put in the order of
 * their numbers, and the list stays a tree: nothing is stored without its parent, or outlives it.
 */
export class ListWriter {
  /** Saved by `finish`. */
  readonly list: Writable<List>
  /** How many rows were written or deleted. */
  changes = 0
  readonly #db: Db
  readonly #insert: Statement
  readonly #top: number
  #highestKey: number
  /** By key, the path of a folder that may hold entries, or else nothing. */
  readonly #paths = new Map<number, string | undefined>()
  #added: Placed[] = []
  #removed: Placed[] = []

  /** The own list's `peerId` is empty. */
  constructor(db: Db, peerId: string) {
    this.#db = db
    this.#insert = db.prepare(INSERT)
    this.list = listOfPeer(db, peerId)
    this.#top = topOf(this.list.list)
    const highest = 'SELECT key FROM entries WHERE key < ? ORDER BY key DESC LIMIT 1'
    this.#highestKey = db.prepare<[number], { key: number }>(highest).get(this.#top + LIST_SPAN)?.key ?? 0
  }

  /** Returns whether the list has gained it. */
  put(entry: NewEntry): boolean {
    const { kind, id, size, files, version, name, modifiedAt, addedAt, editedAt, details } = entry
    const [key, parent] = [this.#top + entry.number, this.#top + entry.parent]
    let old = key > this.#highestKey ? undefined : this.#get(key)
    // After a restore, its owner gives out the same numbers again.
    if (old && (old.parent !== parent || old.kind !== kind || old.name !== name)) {
      this.remove(entry.number)
      old = undefined
    }
    const folder = this.#pathOf(parent)
    if (folder === undefined || folder.length + name.length > MAX_PATH_LENGTH) return false
    const json = details ? JSON.stringify(details) : null
    const isSameContent =
      old?.id === id &&
      old.details === json &&
      old.modifiedAt === modifiedAt &&
      old.addedAt === addedAt &&
      old.editedAt === editedAt &&
      (kind === 'folder' || old.size === size)
    const isSame = isSameContent && old?.size === size && old.files === files && old.version === version
    const isOwn = this.list.list === OWN_LIST
    if (isSame && (isOwn || old?.seq === entry.seq)) return false

    const seq = isOwn ? ++this.list.head : entry.seq
    if (old) this.#count(old, old.seq, -1)
    this.#count({ kind, name, folder, details: json }, seq, 1)
    const path = kind === 'folder' ? pathOf({ folder, name }) : null
    this.#highestKey = Math.max(this.#highestKey, key)
    // REPLACE would journal every page that each row touches.
    if (old) this.#db.prepare(DELETE).run(key)
    this.#insert.run(
      key,
      this.list.list,
      parent,
      seq,
      kind,
      id,
      size,
      files,
      version,
      name,
      path,
      modifiedAt,
      addedAt,
      editedAt,
      json,
    )
    if (isSameContent) return false
    if (old) this.#removed.push(old)
    this.#added.push({ key, parent, name, folder })
    return !old
  }

  /** With all that is below it. */
  remove(number: number): void {
    const top = this.#get(this.#top + number)
    if (!top) return
    if (this.list.list === OWN_LIST)
      this.#db.prepare('INSERT INTO tombstones VALUES (?, ?)').run(++this.list.head, number)
    this.#removeTree(top)
  }

  /** The numbers of the entries that are above `after` and at most `last`. */
  numbersIn(after: number, last: number): Set<number> {
    const sql = 'SELECT key - @top FROM entries WHERE key > @top + @after AND key <= @top + @last'
    return new Set(this.#db.prepare<object, number>(sql).pluck().all({ top: this.#top, after, last }))
  }

  /** Removes those of them that are not `kept`. */
  keepOnly(after: number, last: number, kept: ReadonlySet<number>): void {
    for (const number of this.numbersIn(after, last)) if (!kept.has(number)) this.remove(number)
  }

  finish(): void {
    this.#index()
    this.#db.prepare(SAVE_LIST).run(this.list)
  }

  #get(key: number): EntryRow | undefined {
    return this.#db.prepare<[number], EntryRow>(`SELECT ${ENTRY_COLUMNS} FROM entries WHERE key = ?`).get(key)
  }

  #pathOf(key: number): string | undefined {
    if (key === this.#top) return ''
    if (!this.#paths.has(key)) {
      const sql = 'SELECT path FROM entries WHERE key = ?'
      const path = this.#db.prepare<[number], { path: string | null }>(sql).get(key)?.path
      this.#paths.set(key, path && path.split('/').length < MAX_DEPTH ? path : undefined)
    }
    return this.#paths.get(key)
  }

  #removeTree(entry: EntryRow): void {
    if (entry.kind === 'folder') {
      const sql = `SELECT ${ENTRY_COLUMNS} FROM entries WHERE parent = ? LIMIT 1000`
      const children = this.#db.prepare<[number], EntryRow>(sql)
      for (let some = children.all(entry.key); some.length > 0; some = children.all(entry.key))
        for (const child of some) this.#removeTree(child)
      this.#paths.delete(entry.key)
    }
    this.#db.prepare(DELETE).run(entry.key)
    this.#count(entry, entry.seq, -1)
    if (this.#removed.push(entry) >= REMOVED_PER_STEP) this.#index()
  }

  #count(entry: Texts, seq: number, sign: 1 | -1): void {
    this.changes++
    this.list.entries += sign
    this.list.bytes += sign * bytesOf(entry)
    this.list.checksum ^= checksumOf(seq)
  }

  #index(): void {
    if (this.#added.length + this.#removed.length > 0) indexEntries(this.#db, this.#added, this.#removed)
    this.#added = []
    this.#removed = []
  }
}
