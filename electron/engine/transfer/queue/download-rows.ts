import { randomBytes } from 'node:crypto'
import { dirname, join } from 'node:path'
import type { Item, ItemKind } from '../../../../shared/items.ts'
import { Selection } from '../../../../shared/selection.ts'
import { inPages } from '../../lib/batches.ts'
import { fromHex, toHex } from '../../lib/hex.ts'
import type { SqlValue, Store } from '../../store/index.ts'
import type { DownloadRow, FileRow } from '../schema.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import type { Wanted } from '../../catalog/index.ts'
import { updateOf } from '../../lib/sql.ts'

const FILES_PER_PAGE = 250

export interface DownloadRequest extends Wanted {
  readonly circle: number
  readonly chosen: string | null
  readonly isWork: boolean
  readonly within: string | null
  readonly folder: string
}

export function linesOf({ chosen }: Pick<DownloadRow, 'chosen'>): string[] {
  return JSON.parse(chosen ?? '[]') as string[]
}

export function wantedOf({ kind, id, size, name, hints, is_private }: DownloadRow): Wanted {
  const item = { kind, id: toHex(id), size, name }
  return { item, hints: JSON.parse(hints) as string[], isPrivate: is_private === 1 }
}

/** Beside the real name, so that a rename is enough, but not made from it, so that it always fits. */
export function temporaryPath(download: DownloadRow, file: FileRow): string {
  const folder =
    download.kind === 'file' ? download.folder : dirname(join(download.path as string, file.target))
  return join(folder, `.shelfmate-${download.token}-${file.number}.part`)
}

/** Whether a download takes the whole of this path below its folder. */
export function isChosen(row: DownloadRow, source: string, kind: ItemKind): boolean {
  return row.chosen === null || new Selection(linesOf(row)).has(source, kind)
}

/** The stored queue: downloads, and the files of each. */
export class DownloadRows {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  get(number: number): DownloadRow | undefined {
    return this.#store.get('SELECT * FROM downloads WHERE number = ?', number)
  }

  /** Newest first. */
  ofItem(circle: number, { kind, id, size }: Item): DownloadRow[] {
    const sql = `SELECT * FROM downloads WHERE id = ? AND +circle = ? AND kind = ? AND (kind = 'folder' OR size = ?) ORDER BY number DESC`
    return this.#store.all(sql, fromHex(id), circle, kind, size)
  }

  /** The newest unfinished download that is of this item, or whose plan has it. */
  bringing(circle: number, { kind, id, size }: Omit<Item, 'name'>): DownloadRow | undefined {
    const unfinished = `+circle = @circle AND state != 'done'`
    const sql = `SELECT *, '' AS source FROM downloads WHERE id = @id AND ${unfinished} AND kind = 'folder' AND @kind = 'folder'
      UNION ALL SELECT downloads.*, source FROM download_files AS files CROSS JOIN downloads ON downloads.number = download
      WHERE files.id = @id AND ${unfinished} AND files.kind = @kind AND (@kind = 'folder' OR files.size = @size AND NOT is_done)
      LIMIT 8`
    return this.#store
      .all<DownloadRow & Pick<FileRow, 'source'>>(sql, { circle, kind, id: fromHex(id), size })
      .find((row) => kind === 'file' || isChosen(row, row.source, kind))
  }

  unplanned(circle: number, folder: Uint8Array): DownloadRow[] {
    const sql = `SELECT * FROM downloads WHERE id = ? AND +circle = ? AND state != 'done' AND version IS NULL`
    return this.#store.all(sql, folder, circle)
  }

  isShareInUse(share: number, except: number): boolean {
    const sql = `SELECT 1 FROM downloads WHERE path IS NOT NULL AND share = ? AND number != ? AND state != 'done' LIMIT 1`
    return this.#store.count(sql, share, except) > 0
  }

  queued(circle: number, limit: number): DownloadRow[] {
    return this.#store.all(
      `SELECT * FROM downloads WHERE circle = ? AND state = 'queued' ORDER BY priority DESC, number LIMIT ?`,
      circle,
      limit,
    )
  }

  isClaimed(path: string): boolean {
    return this.#store.count(`SELECT 1 FROM downloads WHERE path = ? AND state != 'done'`, path) > 0
  }

  add({ circle, item, hints, chosen, isWork, within, isPrivate, folder }: DownloadRequest): DownloadRow {
    return this.#store.transaction(() => {
      const row = this.#store.get<DownloadRow>(
        `INSERT INTO downloads (circle, kind, id, size, name, hints, chosen, is_work, within, is_private, folder, token, added_at, files)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
        circle,
        item.kind,
        fromHex(item.id),
        item.size,
        item.name,
        JSON.stringify(hints),
        chosen,
        Number(isWork),
        within,
        Number(isPrivate),
        folder,
        randomBytes(6).toString('hex'),
        Date.now(),
        Number(item.kind === 'file'),
      ) as DownloadRow
      if (row.kind === 'file')
        this.planFile(row.number, 0, { ...row, source: '', target: '', modified_at: null })
      return row
    })
  }

  update(number: number, changes: Partial<DownloadRow>): DownloadRow {
    const sql = `${updateOf('downloads', changes)} RETURNING *`
    return this.#store.get<DownloadRow>(sql, {
      ...(changes as Record<string, SqlValue>),
      number,
    }) as DownloadRow
  }

  async remove(number: number): Promise<void> {
    const some =
      'DELETE FROM download_files WHERE number IN (SELECT number FROM download_files WHERE download = ? LIMIT 1000)'
    // With no plan, one that is cut short here would start over rather than count as done.
    this.#store.run(`UPDATE downloads SET version = NULL WHERE number = ?`, number)
    while (
      this.#store.count('SELECT 1 FROM download_files WHERE download = ? LIMIT 1 OFFSET 1000', number) > 0
    ) {
      this.#store.run(some, number)
      await this.#store.yieldTurn()
    }
    this.#store.run('DELETE FROM downloads WHERE number = ?', number)
  }

  someFinished(circle: number): DownloadRow[] {
    return this.#store.all(`SELECT * FROM downloads WHERE circle = ? AND state = 'done' LIMIT 100`, circle)
  }

  /** A file that an earlier plan had keeps its place, and stays done unless its content has changed. */
  planFile(
    download: number,
    plan: number,
    { source, target, kind, id, size, modified_at }: Omit<FileRow, 'number'>,
  ): void {
    this.#store.run(
      `INSERT INTO download_files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET is_done = excluded.is_done OR (is_done AND id = excluded.id), kind = excluded.kind, id = excluded.id, size = excluded.size,
           target = iif(is_done AND id = excluded.id AND kind = 'file', target, excluded.target), plan = excluded.plan,
           modified_at = excluded.modified_at`,
      download,
      source,
      target,
      kind,
      id,
      size,
      Number(kind === 'folder'),
      plan,
      modified_at,
    )
  }

  /** A file that its owner is changing is not fetched, but keeps its row, and so what has arrived of it. */
  planPending(download: number, plan: number, source: string): void {
    const sql = `UPDATE download_files SET plan = ?, kind = iif(is_done, kind, 'pending') WHERE download = ? AND source = ?`
    this.#store.run(sql, plan, download, source)
  }

  missing(download: number, after: number, limit: number): FileRow[] {
    const sql = `SELECT number, source, target, kind, id, size, modified_at FROM download_files INDEXED BY download_files_missing
                 WHERE download = ? AND NOT is_done AND kind = 'file' AND number > ? ORDER BY number LIMIT ?`
    return this.#store.all(sql, download, after, limit)
  }

  /** In order of path, so a folder comes before what is in it. */
  eachByPath(download: number, where: string): AsyncGenerator<FileRow[]> {
    return inPages(FILES_PER_PAGE, (last?: FileRow) => {
      const sql = `SELECT * FROM download_files WHERE download = ? AND source ${last ? '>' : '>='} ? AND ${where} ORDER BY source LIMIT ?`
      return this.#store.query(sql, download, last?.source ?? '', FILES_PER_PAGE)
    })
  }

  unfinishedLargeFiles(circle: number): AsyncGenerator<FileRow[]> {
    const sql = `SELECT files.number, files.id, files.size FROM download_files AS files CROSS JOIN downloads ON downloads.number = download
                 WHERE files.number > ? AND NOT is_done AND files.size > ${PIECE_BYTES} AND circle = ? AND state != 'done'
                 ORDER BY files.number LIMIT ${FILES_PER_PAGE}`
    return inPages(FILES_PER_PAGE, (last?: FileRow) => this.#store.query(sql, last?.number ?? 0, circle))
  }

  setDone(file: number, isDone: boolean, target: string): void {
    this.#store.run(
      'UPDATE download_files SET is_done = ?, target = ? WHERE number = ?',
      Number(isDone),
      target,
      file,
    )
  }

  removeFile(file: number): void {
    this.#store.run('DELETE FROM download_files WHERE number = ?', file)
  }

  async totals(download: number): Promise<Pick<DownloadRow, 'size' | 'files' | 'files_done' | 'bytes_done'>> {
    const [totals] = await this.#store.query<DownloadRow>(
      `SELECT total(size) AS size, count(*) AS files, total(is_done) AS files_done, total(size * is_done) AS bytes_done
       FROM download_files WHERE download = ? AND kind = 'file'`,
      download,
    )
    return totals as DownloadRow
  }
}
