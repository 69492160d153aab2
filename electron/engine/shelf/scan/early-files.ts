type Times = Readonly<Record<'quietAt' | 'savedAt', number>>

/**
 * Files that were put on a shelf before they had been quiet for long enough to count as finished. Their bytes wait until
 * then. They are known by their stamps, which a move and a second share both keep.
 */
export class EarlyFiles {
  readonly #times = new Map<string, Times>()

  get isEmpty(): boolean {
    this.#forgetQuiet()
    return this.#times.size === 0
  }

  add(stamp: string, { quietAt, savedAt }: Times): void {
    this.#forgetQuiet()
    this.#times.set(stamp, { quietAt, savedAt })
  }

  msLeft(stamp: string | undefined, isForFollower = false): number {
    return Math.max(
      0,
      (this.#times.get(stamp ?? '')?.[isForFollower ? 'savedAt' : 'quietAt'] ?? 0) - Date.now(),
    )
  }

  /** Oldest first, which is nearly the order in which they fall quiet. */
  #forgetQuiet(): void {
    for (const stamp of this.#times.keys()) {
      if (this.msLeft(stamp) > 0) return
      this.#times.delete(stamp)
    }
  }
}
