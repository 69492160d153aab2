import { basename, sep } from 'node:path'
import type { ItemKind } from '../../../../shared/items.ts'
import type { Store } from '../../store/index.ts'
import { inPages } from '../../lib/batches.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { OTHER_CIRCLE_REASON, PRIVATE_REASON } from './download-places.ts'
import { identityOf, stampOf, type Stamp } from '../../lib/files/stamp.ts'

const RECORDS_PER_PAGE = 2000

/** A file or folder that a download wrote. */
export interface DownloadRecord {
  readonly number: number
  /** The id of the circle that it came from. Null for a private download. */
  readonly circle: string | null
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  /** As it was listed, composed. */
  readonly name: string
  /** Null before it is written, and once it is known to have left its place. */
  readonly disk_path: string | null
  readonly identity: string | null
  readonly stamp: string | null
  /** Of a folder: the version of the listing that was last taken whole. */
  readonly version: number | null
  /** Of a work's folder: as JSON, the lines that have been taken whole. */
  readonly lines: string | null
  /** Whether the user was sharing the same content before the download. */
  readonly was_own: number
  readonly taken_at: number
}

export type PlacedRecord = DownloadRecord & { readonly disk_path: string }

export interface Written extends Pick<DownloadRecord, 'kind' | 'id' | 'size'> {
  readonly path: string
  /** Where it would be, had that name been free. */
  readonly listedAs: string
}

export type DownloadOrigin = Pick<DownloadRecord, 'circle' | 'taken_at'>

function reasonFor({ circle }: Pick<DownloadRecord, 'circle'>): string {
  return circle === null ? PRIVATE_REASON : OTHER_CIRCLE_REASON
}

/** The bounds of the paths below a folder, for an index. */
function below(folder: string): [string, string] {
  return [folder + sep, folder + String.fromCharCode(sep.charCodeAt(0) + 1)]
}

/**
 * All that downloads have written, whether or not it is on a shelf or still in the list. It says what the user has, and
 * lets a scan know a private download, or another circle's, after it was renamed, moved or copied.
 */
export class DownloadRecords {
  readonly #store: Store
  /** Saves a scan one query for each file. */
  #isEmpty: boolean

  constructor(store: Store) {
    this.#store = store
    this.#isEmpty = store.count('SELECT 1 FROM download_records LIMIT 1') === 0
  }

  /** Before it appears on disk, so that neither a scan nor a crash can come between the two. */
  expect(origin: DownloadOrigin, written: Written): void {
    if (!this.#expected(origin, written)) this.#add(origin, written, null)
  }

  /** For a folder that is made to hold downloads. Only its name is kept, since it is nobody's item. */
  expectFolder(origin: DownloadOrigin, path: string): void {
    this.expect(origin, { kind: 'folder', id: new Uint8Array(32), size: 0, path, listedAs: path })
  }

  record(origin: DownloadOrigin, written: Written, stamp: Omit<Stamp, 'changed'>): void {
    const { path, listedAs, kind } = written
    const former = this.at(path)
    const identity = identityOf(stamp)
    const isSame =
      former?.kind === kind &&
      Buffer.compare(former.id, written.id) === 0 &&
      (!former.identity || former.identity === identity)
    if (former && !isSame) this.markMoved(former)
    const expected = origin.circle === null ? this.#expected(origin, written) : undefined
    if (isSame && expected) this.#store.run('DELETE FROM download_records WHERE number = ?', expected)
    const number = isSame ? former.number : expected
    if (number === undefined) return this.#add(origin, written, stamp)
    // Taking something again in private leaves what was taken openly as it was.
    this.#store.run(
      `UPDATE download_records SET circle = ifnull(@circle, circle),
         disk_path = @path, listed_as = ifnull(nullif(@listedAs, @path), listed_as), identity = @identity, stamp = @stamp
       WHERE number = @number`,
      { circle: origin.circle, path, listedAs, identity, stamp: stamp.stamp, number },
    )
  }

  makeOpen({ number }: DownloadRecord, circle: string): void {
    this.#store.run('UPDATE download_records SET circle = ? WHERE number = ?', circle, number)
  }

  restamp(path: string, id: Uint8Array, stamp: Stamp): void {
    const sql = 'UPDATE download_records SET identity = ?, stamp = ? WHERE disk_path = ? AND id = ?'
    this.#store.run(sql, identityOf(stamp), stamp.stamp, path, id)
  }

  setVersion(path: string, version: number): void {
    this.#store.run('UPDATE download_records SET version = ? WHERE disk_path = ?', version, path)
  }

  addLines(path: string, lines: string[]): void {
    const all = new Set([...(JSON.parse(this.at(path)?.lines ?? '[]') as string[]), ...lines])
    this.#store.run(
      'UPDATE download_records SET lines = ? WHERE disk_path = ?',
      JSON.stringify([...all]),
      path,
    )
  }

  markMoved({ number }: DownloadRecord): void {
    this.#store.run('UPDATE download_records SET disk_path = NULL, listed_as = NULL WHERE number = ?', number)
  }

  at(path: string): PlacedRecord | undefined {
    return this.#store.get('SELECT * FROM download_records WHERE disk_path = ?', path)
  }

  /** Whether this content was ever downloaded: in the circle with this id, or with none given, in any way. */
  has(id: Uint8Array, circleId?: string): boolean {
    const sql = 'SELECT 1 FROM download_records WHERE id = ?'
    if (circleId === undefined) return this.#store.count(`${sql} LIMIT 1`, id) > 0
    return this.#store.count(`${sql} AND circle = ? LIMIT 1`, id, circleId) > 0
  }

  /** What was saved for this path: there, or beside it if the name was taken. */
  savedFor(path: string, id: Uint8Array): PlacedRecord[] {
    const sql = `SELECT * FROM download_records WHERE disk_path = @path AND +id = @id
                 UNION ALL SELECT * FROM download_records WHERE listed_as = @path AND +id = @id`
    return this.#store.all(sql, { path, id })
  }

  /** Some of the places where an item was saved. */
  of(id: Uint8Array, kind: ItemKind, size: number): PlacedRecord[] {
    const sql = `SELECT * FROM download_records WHERE id = ? AND kind = ? AND (kind = 'folder' OR size = ?)
                 AND disk_path IS NOT NULL ORDER BY circle DESC, number DESC LIMIT 8`
    return this.#store.all(sql, id, kind, size)
  }

  /** Whether what is at this path, or anything below it, was downloaded privately. */
  isAnyPrivate(path: string): boolean {
    const where =
      'SELECT 1 FROM download_records INDEXED BY download_records_private WHERE circle IS NULL AND disk_path'
    return (
      this.#store.count(
        `${where} = ? UNION ALL ${where} > ? AND disk_path < ? LIMIT 1`,
        path,
        ...below(path),
      ) > 0
    )
  }

  inside(folder: string): AsyncGenerator<PlacedRecord[]> {
    const sql =
      'SELECT * FROM download_records WHERE disk_path > ? AND disk_path < ? ORDER BY disk_path LIMIT ?'
    const [start, end] = below(folder)
    return inPages(RECORDS_PER_PAGE, (last?: PlacedRecord) =>
      this.#store.query(sql, last?.disk_path ?? start, end, RECORDS_PER_PAGE),
    )
  }

  /** The very file or folder that a download wrote, wherever it is now. */
  withIdentity(identity: string): DownloadRecord | undefined {
    const sql = 'SELECT * FROM download_records WHERE identity = ? ORDER BY number DESC LIMIT 1'
    return identity === '' || this.#isEmpty ? undefined : this.#store.get(sql, identity)
  }

  /** `allowed` are the ids of the circles whose downloads may be passed on. */
  whyWithheld(identity: string, allowed: readonly string[]): string | undefined {
    const record = this.withIdentity(identity)
    return record && !allowed.includes(record.circle ?? '') ? reasonFor(record) : undefined
  }

  /** For a file that may be a copy of a download. `touchedAt` is when it was last written, moved or made. */
  whyContentWithheld(id: Uint8Array, touchedAt: number, allowed: readonly string[]): string | undefined {
    if (this.#isEmpty) return undefined
    const first = this.#store.get<DownloadRecord>(
      'SELECT circle, was_own, taken_at FROM download_records WHERE id = ? ORDER BY circle, number LIMIT 1',
      id,
    )
    if (!first || first.was_own || (first.circle !== null && touchedAt < first.taken_at)) return undefined
    return allowed.some((circle) => this.has(id, circle)) ? undefined : reasonFor(first)
  }

  /** Whether something of this name was downloaded privately, or, if a circle is given, in any other. */
  isWithheldName(name: string, circleId: string | null): boolean {
    const where = 'SELECT 1 FROM download_records WHERE name = @name AND circle'
    const sql = `${where} IS NULL UNION ALL ${where} < @circleId UNION ALL ${where} > @circleId LIMIT 1`
    return this.#store.count(sql, { name: name.normalize(), circleId }) > 0
  }

  /** Records that a migration made have a path and no identity. */
  async readMissingIdentities(): Promise<void> {
    const sql = 'SELECT * FROM download_records WHERE identity IS NULL AND disk_path IS NOT NULL LIMIT 250'
    for (let step; (step = this.#store.all<PlacedRecord>(sql)).length > 0; await this.#store.yieldTurn()) {
      const found = await Promise.all(
        step.map(({ disk_path }) => fs.promises.lstat(disk_path).catch(() => {})),
      )
      this.#store.transaction(() => {
        for (const [index, { number }] of step.entries()) {
          const identity = found[index] ? identityOf(stampOf(found[index])) : ''
          this.#store.run('UPDATE download_records SET identity = ? WHERE number = ?', identity, number)
        }
      })
    }
  }

  #expected({ circle }: DownloadOrigin, { id, listedAs }: Written): number | undefined {
    const sql = `SELECT number FROM download_records INDEXED BY download_records_by_name
                 WHERE name = ? AND circle IS ? AND id = ? AND identity IS NULL AND disk_path IS NULL LIMIT 1`
    return this.#store.get<DownloadRecord>(sql, basename(listedAs).normalize(), circle, id)?.number
  }

  #add(origin: DownloadOrigin, written: Written, stamp: Omit<Stamp, 'changed'> | null): void {
    const { kind, id, size, path, listedAs } = written
    this.#isEmpty = false
    this.#store.run(
      `INSERT INTO download_records VALUES (NULL, @circle, @kind, @id, @size, @name, @placed, @listedAs, @identity, @stamp,
         NULL, @wasOwn, @taken_at, NULL)`,
      {
        ...origin,
        kind,
        id,
        size,
        name: basename(listedAs).normalize(),
        placed: stamp && path,
        listedAs: stamp && listedAs !== path ? listedAs : null,
        identity: stamp && identityOf(stamp),
        stamp: stamp && stamp.stamp,
        wasOwn: Number(size > 0 && this.#isOwn(id, path)),
      },
    )
  }

  #isOwn(id: Uint8Array, path: string): boolean {
    const earlier = this.#store.get<DownloadRecord>(
      'SELECT was_own FROM download_records WHERE id = ? LIMIT 1',
      id,
    )
    if (earlier) return earlier.was_own === 1
    const sql = `SELECT 1 FROM entries CROSS JOIN shares ON shares.number = share
                 WHERE id = ? AND origin = 'shared' AND disk_path != ? LIMIT 1`
    return this.#store.count(sql, id, path) > 0
  }
}
