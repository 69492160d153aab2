import { EventEmitter } from 'node:events'
import type { Item } from '../../../../shared/items.ts'
import type { SettingsStore, Store } from '../../store/index.ts'
import { fromHex, toHex } from '../../lib/hex.ts'
import type { DownloadRow } from '../schema.ts'
import type { Shelf } from '../../shelf/index.ts'

/** Of a folder not taken whole, the files count one by one, up to about a card's worth. */
const MAX_CHOSEN_FILES = 50

type CartRow = Omit<Item, 'id'> & {
  readonly id: Uint8Array
  readonly taken_at: number
  readonly sources: string
  readonly is_unlisted: number
}

/** What the user has downloaded in each circle. It outlasts the list of downloads. */
export class Cart extends EventEmitter<{ changed: [circle: number] }> {
  readonly #store: Store
  readonly #settings: SettingsStore
  readonly #shelf: Shelf

  constructor(store: Store, settings: SettingsStore, shelf: Shelf) {
    super()
    this.setMaxListeners(0)
    this.#store = store
    this.#settings = settings
    this.#shelf = shelf
    settings.on('changed', (keys) => {
      if (keys.includes('shareHistory'))
        store.run(`UPDATE downloads SET is_unlisted = 1 WHERE state != 'done'`)
    })
  }

  /** Newest first, without private downloads. `sources` are members who sent the item, or whom its link named. */
  list(
    circle: number,
    limit: number,
  ): { item: Item; takenAt: number; sources: string[]; isUnlisted: boolean }[] {
    const sql =
      'SELECT * FROM cart WHERE circle = ? AND is_private = 0 ORDER BY taken_at DESC, rowid DESC LIMIT ?'
    return this.#store
      .all<CartRow>(sql, circle, limit)
      .map(({ kind, id, size, name, taken_at, sources, is_unlisted }) => ({
        item: { kind, id: toHex(id), size, name },
        takenAt: taken_at,
        sources: JSON.parse(sources) as string[],
        isUnlisted: is_unlisted === 1,
      }))
  }

  /** Private and unfinished downloads count, so the answer must never shape what is sent. */
  has(circle: number, { id }: Pick<Item, 'id'>): boolean {
    const sql = `SELECT 1 FROM cart WHERE circle = @circle AND id = @id
                 UNION ALL SELECT 1 FROM downloads WHERE id = @id AND +circle = @circle AND chosen IS NULL LIMIT 1`
    return this.#store.count(sql, { circle, id: fromHex(id) }) > 0 || this.#shelf.records.has(fromHex(id))
  }

  /** Whether a download of the whole item has yet to finish. It may be a private one. */
  isQueued(circle: number, { id }: Pick<Item, 'id'>): boolean {
    const sql = `SELECT 1 FROM downloads WHERE id = ? AND +circle = ? AND chosen IS NULL AND state != 'done' LIMIT 1`
    return this.#store.count(sql, fromHex(id), circle) > 0
  }

  add(download: DownloadRow): void {
    const files = `SELECT kind, id, size, source AS name FROM download_files WHERE download = ? AND kind = 'file' LIMIT ?`
    const taken =
      download.chosen === null
        ? [download]
        : this.#store
            .all<CartRow>(files, download.number, MAX_CHOSEN_FILES)
            .map((file) => ({ ...file, name: file.name.split('/').at(-1) || '_' }))
    for (const { kind, id, size, name } of taken) {
      // Taking an item again in private leaves the open download of it as it was.
      this.#store.run(
        `INSERT INTO cart VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
         SET size = excluded.size, is_private = excluded.is_private, taken_at = excluded.taken_at,
           is_unlisted = is_unlisted OR excluded.is_unlisted WHERE NOT excluded.is_private`,
        download.circle,
        kind,
        id,
        size,
        name,
        download.is_private,
        Date.now(),
        download.hints,
        Number(download.is_unlisted === 1 || !this.#settings.current.shareHistory),
      )
    }
    this.emit('changed', download.circle)
  }
}
