const MEMORY_MS = 1000
/** Timers fire late. This much lost time may be made up, and no more, so a pause earns no burst. */
const CATCH_UP_MS = 100
const TURNS_PER_SECOND = 20

/** Bytes a second, over about the last second. */
export class Meter {
  #bytes = 0
  #at = 0

  add(bytes: number): void {
    this.#bytes = this.perSecond() + bytes
    this.#at = performance.now()
  }

  perSecond(): number {
    return this.#bytes * Math.exp((this.#at - performance.now()) / MEMORY_MS)
  }
}

/** One direction's speed limit. Those who wait are served in turn, so they share it equally. */
export class Throttle {
  readonly #kibPerSecond: () => number
  #freeAt = 0

  /** 0 is no limit. */
  constructor(kibPerSecond: () => number) {
    this.#kibPerSecond = kibPerSecond
  }

  get isOn(): boolean {
    return this.#kibPerSecond() > 0
  }

  /** How much to take in one turn, for the flow to be smooth. */
  turnBytes(most: number): number {
    return this.isOn
      ? Math.min(most, Math.max(256, Math.floor((this.#kibPerSecond() * 1024) / TURNS_PER_SECOND)))
      : most
  }

  async take(bytes: number): Promise<void> {
    if (!this.isOn) return
    const now = performance.now()
    this.#freeAt = Math.max(this.#freeAt, now - CATCH_UP_MS) + (1000 * bytes) / (this.#kibPerSecond() * 1024)
    if (this.#freeAt > now) await new Promise((resolve) => setTimeout(resolve, this.#freeAt - now))
  }
}
