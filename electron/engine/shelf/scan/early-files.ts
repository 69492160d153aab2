/**
 * Files that were put on a shelf before they had been quiet for long enough to count as finished. Their bytes wait until
 * then. They are known by their stamps, which a move and a second share both keep.
 */
export class EarlyFiles {
  readonly #quietAt = new Map<string, number>()

  get isEmpty(): boolean {
    this.#forgetQuiet()
    return this.#quietAt.size === 0
  }

  add(stamp: string, quietAt: number): void {
    this.#forgetQuiet()
    this.#quietAt.set(stamp, quietAt)
  }

  msLeft(stamp: string | undefined): number {
    return Math.max(0, (this.#quietAt.get(stamp ?? '') ?? 0) - Date.now())
  }

  /** Oldest first, which is nearly the order in which they fall quiet. */
  #forgetQuiet(): void {
    for (const stamp of this.#quietAt.keys()) {
      if (this.msLeft(stamp) > 0) return
      this.#quietAt.delete(stamp)
    }
  }
}
