import { basename, dirname, join } from 'node:path'
import type { Store } from '../store/store.ts'
import { fs } from '../store/user-fs.ts'

export const PRIVATE_REASON = 'it was downloaded privately'
const OTHER_CIRCLE_REASON = 'it was downloaded in another circle'

/** Keeps a shared folder from passing on what was downloaded into it privately, or from another circle. */
export class DownloadPlaces {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  /** Called before anything is saved at `path`. The circle is null for a private download. */
  reserve(path: string, circle: number | null): void {
    this.#store.run('REPLACE INTO download_places VALUES (?, ?, ?)', dirname(path), basename(path), circle)
  }

  release(path: string): void {
    this.#store.run(
      'DELETE FROM download_places WHERE folder = ? AND name = ?',
      dirname(path),
      basename(path),
    )
  }

  hasAnyIn(folder: string): boolean {
    return this.#store.count('SELECT 1 FROM download_places WHERE folder = ? LIMIT 1', folder) > 0
  }

  /** Why a scan for `circle` must pass over this path, if it must. */
  reasonToSkip(path: string, circle: number): string | undefined {
    const sql = 'SELECT circle FROM download_places WHERE folder = ? AND name = ?'
    const place = this.#store.get<{ circle: number | null }>(sql, dirname(path), basename(path))
    if (!place || place.circle === circle) return undefined
    return place.circle === null ? PRIVATE_REASON : OTHER_CIRCLE_REASON
  }

  isInsidePrivate(path: string): boolean {
    return (
      this.reasonToSkip(path, 0) === PRIVATE_REASON ||
      (dirname(path) !== path && this.isInsidePrivate(dirname(path)))
    )
  }

  /** Private content is known by its id too, so that moving or copying it into a shared folder does not publish it. */
  addPrivateFile({
    id,
    size,
    path,
    stamp,
  }: {
    id: Uint8Array
    size: number
    path: string
    stamp: string
  }): void {
    if (size > 0) this.#store.run('REPLACE INTO private_files VALUES (?, ?, ?, ?)', id, size, path, stamp)
  }

  forgetPrivateFile(id: Uint8Array): void {
    this.#store.run('DELETE FROM private_files WHERE id = ?', id)
  }

  /** Content that the user was already sharing with this circle stays shared. */
  isPrivateFile(id: Uint8Array, circle: number): boolean {
    return (
      this.#store.count('SELECT 1 FROM private_files WHERE id = ?', id) > 0 &&
      this.#store.count('SELECT 1 FROM shelved WHERE id = ? AND circle = ? LIMIT 1', id, circle) === 0
    )
  }

  /** Frees the names of downloads that the user has deleted. A folder that is empty or absent may only be unplugged. */
  async releaseDeleted(isInUse: (path: string) => boolean): Promise<void> {
    const folders = await this.#store.query<{ folder: string }>('SELECT DISTINCT folder FROM download_places')
    for (const { folder } of folders) {
      const places = await this.#store.query<{ name: string }>(
        'SELECT name FROM download_places WHERE folder = ?',
        folder,
      )
      const present = new Set(await fs.promises.readdir(folder).catch(() => []))
      if (present.size === 0) continue
      for (const path of places
        .filter(({ name }) => !present.has(name))
        .map(({ name }) => join(folder, name))) {
        if (!isInUse(path) && !fs.existsSync(path)) this.release(path)
      }
    }
  }
}
