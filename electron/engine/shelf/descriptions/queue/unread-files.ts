import { describerOf, isDescribable } from '../../../content/index.ts'
import { toHex } from '../../../lib/hex.ts'
import type { ShelfParts } from '../../parts.ts'
import type { EntryRow, ShareRow } from '../../schema.ts'
import type { DescriptionCache } from '../cache.ts'
import type { UnreadFile } from './batch.ts'
import type { Urgency } from './pacing.ts'

const MAX_FRESH = 16
const FILES_PER_BATCH = 100
const DOCUMENT_BYTES_PER_BATCH = 2 ** 20
/** Of so few new entries this thread reads the names, and starts no other for files that have nothing to describe. */
const MAX_CHECKED_HERE = 5000

export type TakenFile = UnreadFile & { readonly number: number; readonly key: string }
type Row = UnreadFile & Pick<EntryRow, 'number' | 'share' | 'circle' | 'path'> & Pick<ShareRow, 'state'>

const isDocument = (name: string): boolean => describerOf(name) === 'document'

/**
 * The files that wait for a description, as the numbers of their entries. Nothing of this is stored: it is whatever the
 * shelves have and the cache has not, so a restart, a restore and a lost cache need nothing special.
 */
export class UnreadFiles {
  /** Whether a file was passed over that no event will bring back. */
  hasSkipped = false
  readonly #parts: ShelfParts
  readonly #cache: DescriptionCache
  #fresh: number[] = []
  #media: number[] = []
  #documents: number[] = []
  /** By content, until it is stored: whether it is a document, and its other entries, in case this one cannot be read. */
  readonly #taken = new Map<string, { number: number; isDocument: boolean; others: number[] }>()
  readonly #offline = new Set<number>()
  /** Entry numbers only rise. Undefined: all are to be looked through. */
  #seenUpTo: number | undefined

  constructor(parts: ShelfParts, cache: DescriptionCache) {
    this.#parts = parts
    this.#cache = cache
  }

  /** With those that are being read or stored. */
  get counts(): { files: number; documents: number } {
    const taken = this.#taken
      .values()
      .filter((file) => file.isDocument)
      .toArray().length
    return {
      files: this.#fresh.length + this.#media.length + this.#documents.length + this.#taken.size,
      documents: this.#documents.length + taken,
    }
  }

  has(urgency: Urgency): boolean {
    return urgency === 'fresh' ? this.#fresh.length > 0 : this.#media.length + this.#documents.length > 0
  }

  /** The next `find` looks through every entry. */
  startOver(): void {
    this.#seenUpTo = undefined
  }

  clear(): void {
    this.hasSkipped = true
    this.#fresh = []
    this.#media = []
    this.#documents = []
  }

  /** Adds what has come since the last call. Returns whether it found a new file. */
  async find(): Promise<boolean> {
    const { store, shares } = this.#parts
    const isBack = this.#offline.values().some((share) => shares.get(share)?.state !== 'offline')
    const after = (!isBack && this.#seenUpTo) || 0
    const isAll = isBack || this.#seenUpTo === undefined
    const upTo = (this.#seenUpTo = Math.max(after, store.count('SELECT max(number) FROM entries')))
    if (isAll) this.#offline.clear()
    const names = (): { name: string }[] => store.all('SELECT name FROM entries WHERE number > ?', after)
    if (upTo - after <= MAX_CHECKED_HERE && !names().some(({ name }) => isDescribable(name))) return false

    const found = await this.#cache.run('writer', 'findUnread', { after, upTo })
    const held = new Set([
      ...this.#fresh,
      ...this.#taken.values().flatMap(({ number, others }) => [number, ...others]),
    ])
    const [media = [], documents = []] = [found.media, found.documents].map((list) =>
      list.filter((one) => !held.has(one)),
    )
    const count = media.length + documents.length
    for (const share of found.offline) this.#offline.add(share)
    if (isAll) [this.#media, this.#documents] = [[], []]
    if (count <= MAX_FRESH && !found.isFirstScan) this.#fresh.push(...media, ...documents)
    else {
      this.#media = this.#media.concat(media)
      this.#documents = this.#documents.concat(documents)
    }
    return !isAll && count > 0
  }

  /** The next files, newest first and documents last. None, if those that it looked at need no reading. */
  take(urgency: Urgency): TakenFile[] {
    const list = urgency === 'fresh' ? this.#fresh : this.#media.length > 0 ? this.#media : this.#documents
    const batch: TakenFile[] = []
    for (let step = 0, bytes = 0; step < FILES_PER_BATCH && bytes < DOCUMENT_BYTES_PER_BATCH; step++) {
      const number = list.pop()
      if (number === undefined) break
      const file = this.#claim(number)
      if (file) batch.push(file)
      if (file && isDocument(file.name)) bytes += file.size
    }
    // In the order of the scan, which is nearest to that on the disk.
    return batch.toReversed()
  }

  /** `unread`: its batch ended before its turn. `skipped`: it cannot be read now. */
  settle({ key, number, name }: TakenFile, result: 'stored' | 'unread' | 'skipped', urgency: Urgency): void {
    const list = urgency === 'fresh' ? this.#fresh : isDocument(name) ? this.#documents : this.#media
    const others = this.#taken.get(key)?.others ?? []
    this.#taken.delete(key)
    if (result !== 'stored') for (const other of others) list.push(other)
    if (result === 'unread') list.push(number)
    this.hasSkipped ||= result === 'skipped'
  }

  #claim(number: number): TakenFile | undefined {
    const row = this.#parts.store.get<Row>(
      `SELECT id, size, entries.name, entries.path, disk_path, stamp, changed, share, entries.circle, state
       FROM entries CROSS JOIN shares ON shares.number = share WHERE entries.number = ? AND state != 'removed'`,
      number,
    )
    if (!row || this.#cache.has(row)) return undefined
    const { size, name, disk_path, stamp, changed } = row
    const key = `${toHex(row.id)} ${size}`
    const taken = this.#taken.get(key)
    if (row.state === 'offline') this.#offline.add(row.share)
    else if (this.#parts.view.rules(row.circle).hides(row)) this.hasSkipped = true
    else if (taken) taken.others.push(number)
    else {
      this.#taken.set(key, { number, isDocument: isDocument(name), others: [] })
      return { number, key, id: row.id, size, name, disk_path, stamp, changed }
    }
    return undefined
  }
}
