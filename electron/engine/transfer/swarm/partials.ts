import { LRUCache } from 'lru-cache'
import type { Placed } from '../../shelf/index.ts'
import { contentKey, type Fetch } from './fetch.ts'
import type { DownloadRow } from '../schema.ts'

const MAX_KEPT = 2000

type PartialFile = { fetch: Fetch; download: number; isPrivate: boolean; place: Placed }

/** The large files of one circle that are partly here, running or not: other members and the player can read them. */
export class Partials {
  readonly #fetches = new LRUCache<string, PartialFile>({ max: MAX_KEPT })
  readonly #isKeptBack: (place: Placed) => boolean

  constructor(isKeptBack: (place: Placed) => boolean) {
    this.#isKeptBack = isKeptBack
  }

  add(fetch: Fetch, { number, is_private }: Pick<DownloadRow, 'number' | 'is_private'>, place: Placed): void {
    const key = contentKey(fetch.file.id, fetch.file.size)
    this.#fetches.set(key, { fetch, download: number, isPrivate: is_private === 1, place })
  }

  /** For the user's own use. */
  own(id: Uint8Array, size: number): Fetch | undefined {
    return this.#fetches.get(contentKey(id, size))?.fetch
  }

  servable(id: Uint8Array, size: number): Fetch | undefined {
    const partial = this.#fetches.get(contentKey(id, size))
    const isWithheld = !partial || partial.isPrivate || this.#isKeptBack(partial.place)
    return !isWithheld && partial.fetch.bytesHeld > 0 ? partial.fetch : undefined
  }

  remove(fetch: Fetch): void {
    const key = contentKey(fetch.file.id, fetch.file.size)
    if (this.#fetches.get(key)?.fetch === fetch) this.#fetches.delete(key)
  }

  removeAllOf(download: number): void {
    const own = [...this.#fetches].filter(([, partial]) => partial.download === download)
    for (const [key] of own) this.#fetches.delete(key)
  }
}
