import type { Details } from '../../../shared/details.ts'
import type { Item } from '../../../shared/items.ts'
import { partsOf } from '../lib/files/stamp.ts'
import { fromHex } from '../lib/hex.ts'
import { openForReading, type Reader } from '../store/in-worker.ts'
import { withDetails } from './descriptions/read-details.ts'
import { KeepBackRules, type KeptBack } from './keep-back/rules.ts'
import { DOWNLOADED } from '../../../shared/items.ts'

/** All that a worker needs to read what one circle may learn of the shelf. */
export interface ShelfSource {
  readonly file: string
  readonly descriptions: string
  readonly circle: number
  readonly keptBack: KeptBack
}

/** An entry as members' catalogues get it: nothing of the disk. */
export interface ShelvedEntry extends Item {
  readonly number: number
  readonly parent: number
  readonly files: number
  readonly version: number
  readonly modifiedAt: number
  /** `DOWNLOADED` for what came by a download, wherever it is now. */
  readonly addedAt: number
  readonly editedAt: number
  readonly details: Details | undefined
}

type Row = Omit<ShelvedEntry, 'modifiedAt' | 'details'> & {
  readonly path: string
  readonly disk_path: string
  readonly stamp: string | null
}

// A downloaded folder that was taken whole has the version of its owner's listing.
const SELECT = `SELECT number, parent, kind, lower(hex(id)) AS id, size, files, name, path, disk_path, stamp, edited_at AS editedAt,
  iif(origin = 'downloaded' OR (kind = 'file' AND EXISTS (
    SELECT 1 FROM download_records WHERE id = shelved.id AND NOT was_own)), ${DOWNLOADED}, added_at) AS addedAt,
  CASE WHEN kind = 'file' THEN 0 WHEN nonce IS NOT NULL THEN version
    ELSE coalesce((SELECT version FROM listings WHERE share = shelved.share AND id = shelved.id AND part = 0), 0) END AS version
  FROM shelved WHERE circle = @circle`

/** On a worker: reads the entries that a circle may learn of, in the order of their numbers. */
export class ShelfReader {
  readonly #db: Reader
  readonly #source: ShelfSource

  constructor(source: ShelfSource) {
    this.#db = openForReading(source.file)
    this.#source = source
  }

  among(numbers: number[]): ShelvedEntry[] {
    const condition = 'number IN (SELECT value FROM json_each(@numbers)) ORDER BY number'
    return this.#shown(this.#rows(condition, { numbers: JSON.stringify(numbers) }))
  }

  /** `last` is the highest number that was looked at, or null at the end of the shelf. */
  after(after: number, limit: number): { entries: ShelvedEntry[]; last: number | null } {
    const rows = this.#rows('number > @after ORDER BY number LIMIT @limit', { after, limit })
    return { entries: this.#shown(rows), last: rows[limit - 1]?.number ?? null }
  }

  /** Of all that lies directly in the folders, shown or not. */
  numbersIn(folders: number[]): number[] {
    const sql = 'SELECT number FROM entries WHERE parent IN (SELECT value FROM json_each(?))'
    return this.#db.prepare<[string], number>(sql).pluck().all(JSON.stringify(folders))
  }

  #rows(condition: string, parameters: object): Row[] {
    return this.#db
      .prepare<object, Row>(`${SELECT} AND ${condition}`)
      .all({ circle: this.#source.circle, ...parameters })
  }

  #shown(rows: Row[]): ShelvedEntry[] {
    const rules = new KeepBackRules(this.#source.keptBack)
    const shown = rows.filter((row) => !rules.hides(row))
    return withDetails(this.#source.descriptions, (detailsOf) =>
      shown.map(({ number, parent, kind, id, size, files, version, name, addedAt, editedAt, stamp }) => {
        const modifiedAt = Math.floor(partsOf(stamp ?? '').modifiedAt)
        const json = kind === 'file' ? detailsOf(fromHex(id), size) : null
        const details = json === null || json === '{}' ? undefined : (JSON.parse(json) as Details)
        return {
          number,
          parent,
          kind,
          id,
          size,
          files,
          version,
          name,
          modifiedAt,
          addedAt,
          editedAt,
          details,
        }
      }),
    )
  }
}
