/** After this a file that keeps changing, such as a log, simply counts as not shared. */
const GRACE_MS = 10_000
/** A slow drive's speed. */
const HASHED_BYTES_PER_MS = 20_000

/**
 * Edited files that are off the shelf until they are hashed again. Meanwhile their folder has no listing, or a
 * download of it would end without them.
 */
export class Gaps {
  /** By the folder's entry, then by name. */
  readonly #expiries = new Map<number, Map<string, NodeJS.Timeout>>()
  #hashedBy = 0

  open(folder: number, name: string, size: number): void {
    this.close(folder, name)
    const now = performance.now()
    this.#hashedBy = Math.max(now, this.#hashedBy) + size / HASHED_BYTES_PER_MS
    const expiry = setTimeout(() => this.close(folder, name), this.#hashedBy - now + GRACE_MS).unref()
    this.#expiries.set(
      folder,
      (this.#expiries.get(folder) ?? new Map<string, NodeJS.Timeout>()).set(name, expiry),
    )
  }

  close(folder: number, name: string): void {
    const expiries = this.#expiries.get(folder)
    clearTimeout(expiries?.get(name))
    if (expiries?.delete(name) && expiries.size === 0) this.#expiries.delete(folder)
    if (this.#expiries.size === 0) this.#hashedBy = 0
  }

  areIn(folder: number): boolean {
    return this.#expiries.has(folder)
  }
}
