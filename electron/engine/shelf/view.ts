import type { Page } from '../../../shared/api/common.ts'
import type { ShelfOrder } from '../../../shared/api/shelf.ts'
import type { Details } from '../../../shared/details.ts'
import type { Item } from '../../../shared/items.ts'
import { fromHex, toHex } from '../lib/hex.ts'
import type { Store } from '../store/index.ts'
import type { KeepBack } from './keep-back/keep-back.ts'
import type { KeepBackRules } from './keep-back/rules.ts'
import type { EntryRow, ShareRow } from './schema.ts'

export const FILES_PER_BATCH = 1000

/** An entry as other members see it: nothing of the disk. */
export interface Listed extends Item {
  readonly path: string
  readonly files: number
  readonly details?: Details
  /** Of a folder: the version of its listing. */
  readonly version?: number
}

/** What lists read of an entry. Rows cross between threads, where each column and above all each blob costs. */
const LIST_COLUMNS = `entries.number, parent, entries.kind, lower(hex(id)) AS id, size, files, entries.name,
  entries.path, disk_path, CASE WHEN entries.kind = 'file' THEN NULL
    WHEN nonce IS NOT NULL THEN entries.version
    ELSE (SELECT version FROM listings WHERE share = entries.share AND id = entries.id AND part = 0) END AS version`
type ListRow = Item &
  Pick<EntryRow, 'number' | 'parent' | 'files' | 'path' | 'disk_path'> & {
    readonly version: number | null
  }
type BrowsedRow = ListRow & Pick<ShareRow, 'origin'>
/** An entry, with how its share stands. */
export type Copy = EntryRow & Pick<ShareRow, 'origin' | 'state' | 'scan' | 'least_version'>

export interface BrowseRequest {
  readonly folder?: string
  readonly sort: ShelfOrder
  readonly descending: boolean
  readonly offset: number
  readonly limit: number
}

export type NumberedEntry = Listed & { readonly number: number }
type ItemRef = Omit<Item, 'name'>

function itemOf({ kind, id, size, name }: EntryRow): Item {
  return { kind, id: toHex(id), size, name }
}

export function listedOf(
  row: Omit<ListRow, 'number' | 'parent' | 'disk_path'> & Pick<Listed, 'details'>,
): Listed {
  const { kind, id, size, name, path, files, details, version } = row
  return { kind, id, size, name, path, files, ...(details && { details }), ...(version ? { version } : {}) }
}

function numberedOf(row: ListRow): NumberedEntry {
  return { ...listedOf(row), number: row.number }
}

/** The columns of the index, in its own order. */
const BY_NAME = ['sort_key', 'size', 'ending', 'number']

function orderBy({ sort, descending }: BrowseRequest): string {
  const first = { name: BY_NAME, size: ['size'], type: ['ending'] }[sort]
  return [
    ...first.map((column) => (descending ? `${column} DESC` : column)),
    ...(sort === 'name' ? [] : BY_NAME),
  ].join()
}

/**
 * Reads the shelf. All that members are told of it comes through here, and is checked against what the user keeps
 * back now, whatever the last scan found. Whatever may take long runs on a worker.
 */
export class ShelfView {
  readonly #store: Store
  readonly #keepBack: KeepBack

  constructor(store: Store, keepBack: KeepBack) {
    this.#store = store
    this.#keepBack = keepBack
  }

  /** What the user keeps back from a circle now. */
  rules(circle: number): KeepBackRules {
    return this.#keepBack.in(circle)
  }

  withoutKeptBack<Row extends Pick<EntryRow, 'disk_path' | 'path'>>(circle: number, rows: Row[]): Row[] {
    const rules = this.#keepBack.in(circle)
    return rules.isEmpty ? rows : rows.filter((row) => !rules.hides(row))
  }

  /** Those of some entries that the circle may learn of now, by their numbers. */
  shown(circle: number, numbers: number[]): Map<number, Pick<ListRow, 'id' | 'path' | 'disk_path'>> {
    const sql = `SELECT number, lower(hex(id)) AS id, path, disk_path FROM shelved
                 WHERE number IN (SELECT value FROM json_each(?)) AND +circle = ?`
    const rows = this.#store.all<Pick<ListRow, 'number' | 'id' | 'path' | 'disk_path'>>(
      sql,
      JSON.stringify(numbers),
      circle,
    )
    return new Map(this.withoutKeptBack(circle, rows).map((row) => [row.number, row]))
  }

  /** One entry of each share that has the item, whether or not it is on a shelf. A share can have an id many times. */
  *copies(id: Uint8Array, size: number | null): Generator<Copy> {
    const sql = `SELECT entries.*, origin, state, scan, least_version FROM entries CROSS JOIN shares ON shares.number = share
                 WHERE id = ? AND share > ? AND ${size === null ? `entries.kind = 'folder'` : `entries.kind = 'file' AND size = ?`}
                 ORDER BY share LIMIT 1`
    const next = (after: number): Copy | undefined =>
      this.#store.get(sql, id, after, ...(size === null ? [] : [size]))
    for (let copy = next(0); copy; copy = next(copy.share)) yield copy
  }

  /** The copies that this circle may learn of. With `isFetched`, the finished files of a download count too. */
  shelved(circle: number, id: Uint8Array, size: number | null, isFetched = false): IteratorObject<Copy> {
    return this.copies(id, size).filter(
      (copy) =>
        copy.circle === circle &&
        (copy.state === 'online' ||
          (isFetched && copy.state === 'arriving' && copy.origin === 'downloaded')) &&
        !(copy.needs_files && copy.files === 0) &&
        !this.#keepBack.in(circle).hides(copy),
    )
  }

  find(circle: number, { kind, id, size }: ItemRef): Copy | undefined {
    return this.shelved(circle, fromHex(id), kind === 'file' ? size : null).find(() => true)
  }

  holds(circle: number, item: ItemRef): boolean {
    return this.find(circle, item) !== undefined
  }

  /** A file that this circle may fetch. */
  servable(circle: number, id: Uint8Array, size: number): Copy | undefined {
    return this.shelved(circle, id, size, true).find(() => true)
  }

  version(circle: number): number {
    return this.#store.count('SELECT version FROM shelf_versions WHERE circle = ?', circle)
  }

  /** The top entries of what the user shares, or has downloaded, newest first. */
  top(circle: number, origin: 'shared' | 'downloaded', limit: number): Item[] {
    const sql = `SELECT entries.* FROM shares CROSS JOIN entries ON entries.number = root
                 WHERE shares.circle = ? AND origin = '${origin}' AND state = 'online' ORDER BY shares.number DESC LIMIT ?`
    return this.#items(circle, sql, circle, limit)
  }

  /** The first things in a folder. */
  inside(circle: number, folder: ItemRef, limit: number): Item[] {
    const entry = this.find(circle, folder)
    const sql = 'SELECT * FROM shelved WHERE parent = ? ORDER BY sort_key LIMIT ?'
    return entry ? this.#items(circle, sql, entry.number, limit) : []
  }

  /** The folders around an item, nearest first. */
  ancestors(circle: number, item: ItemRef): Item[] {
    const above = (entry: Pick<EntryRow, 'parent'> | undefined): Item[] => {
      const parent =
        entry && this.#store.get<EntryRow>('SELECT * FROM shelved WHERE number = ?', entry.parent)
      return parent ? [itemOf(parent), ...above(parent)] : []
    }
    return above(this.find(circle, item))
  }

  /** Nothing, if the folder is not there. */
  async browse(circle: number, request: BrowseRequest): Promise<Page<BrowsedRow> | undefined> {
    const { folder } = request
    const parent =
      folder === undefined ? 0 : this.find(circle, { kind: 'folder', id: folder, size: 0 })?.number
    if (parent === undefined) return undefined
    const page = await this.#browse(circle, parent, request)
    const rows = this.withoutKeptBack(circle, page.rows)
    return { rows, total: page.total - page.rows.length + rows.length }
  }

  /** A batch of the files whose number is above `after`. Empty only at the end. */
  async filesAfter(circle: number, after: number): Promise<NumberedEntry[]> {
    const sql = `SELECT ${LIST_COLUMNS} FROM shelved AS entries
                 WHERE number > ? AND circle = ? AND kind = 'file' ORDER BY number LIMIT ?`
    const batch = await this.#store.query<ListRow>(sql, after, circle, FILES_PER_BATCH)
    const rows = this.withoutKeptBack(circle, batch)
    return rows.length > 0 || batch.length === 0
      ? rows.map(numberedOf)
      : this.filesAfter(circle, batch.at(-1)!.number)
  }

  async #browse(circle: number, parent: number, request: BrowseRequest): Promise<Page<BrowsedRow>> {
    const { offset, limit } = request
    // Below a folder all rows belong to it, so the index alone can count and skip its files.
    const within =
      parent === 0 ? 'shelved WHERE parent = @parent AND circle = @circle' : 'entries WHERE parent = @parent'
    const folders = `${within} AND sort_key < '1' AND NOT (needs_files AND files = 0)`
    const files = `${within} AND sort_key >= '1'`
    const order = orderBy(request)
    const sorted = (which: string): string =>
      `SELECT * FROM (SELECT number FROM ${which} ORDER BY ${order} LIMIT @limit + @offset)`
    const page = `${sorted(folders)} UNION ALL ${sorted(files)} LIMIT @limit OFFSET @offset`
    const [rows, [{ total = 0 } = {}]] = await Promise.all([
      this.#store.query<BrowsedRow>(
        `SELECT ${LIST_COLUMNS}, origin FROM shelved AS entries
         WHERE number IN (${page}) ORDER BY kind = 'file', ${order}`,
        { parent, circle, limit, offset },
      ),
      this.#store.query<{ total?: number }>(
        `SELECT (SELECT count(*) FROM ${folders}) + (SELECT count(*) FROM ${files}) AS total`,
        { parent, circle },
      ),
    ])
    return { rows, total }
  }

  #items(circle: number, sql: string, ...parameters: number[]): Item[] {
    return this.withoutKeptBack(circle, this.#store.all<EntryRow>(sql, ...parameters)).map(itemOf)
  }
}
