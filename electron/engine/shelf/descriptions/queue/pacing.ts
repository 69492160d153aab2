/** While other work runs, describing rests this many times as long as it has worked. */
const REST_FACTOR = 10
/** Most scans and downloads are over by then, and are not shared with a backlog at all. */
const BACKLOG_WAIT_MS = 5000
/** A short scan is over by then, and would lose a fifth of its speed to the starting of threads. */
const FINDING_WAIT_MS = 1500

/** `fresh` files came a few at a time, and someone may be waiting to see them. */
export type Urgency = 'fresh' | 'backlog'

/** Keeps describing out of the way of scans and fast downloads, without stopping it for the hours that those can take. */
export class Pacing {
  readonly #restUntil: Record<Urgency, number> = { fresh: 0, backlog: 0 }
  #isBusy = false
  #busySince = 0

  /** Says whether other work is running now. */
  observe(isBusy: boolean, now: number): void {
    if (isBusy && !this.#isBusy) {
      this.#busySince = now
      Object.assign(this.#restUntil, { fresh: now, backlog: now + BACKLOG_WAIT_MS })
    }
    this.#isBusy = isBusy
  }

  allowsFinding(now: number): boolean {
    return !this.#isBusy || now >= this.#busySince + FINDING_WAIT_MS
  }

  /** `running` is how many batches of that urgency are being read. */
  allows(urgency: Urgency, running: number, now: number): boolean {
    return !this.#isBusy || (running === 0 && now >= this.#restUntil[urgency])
  }

  worked(urgency: Urgency, from: number, to: number): void {
    this.#restUntil[urgency] = Math.max(this.#restUntil[urgency], to + REST_FACTOR * (to - from))
  }
}
