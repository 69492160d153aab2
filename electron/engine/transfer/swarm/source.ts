import type { Fetch, FetchOwner, PiecePull } from './fetch.ts'

/** A peer as a source: the files for which it may have a piece to give, by download. */
export class Source {
  pull: PiecePull | undefined
  readonly #peerId: string
  /** The download that was served longest ago comes first. */
  readonly #offers = new Map<FetchOwner, Set<Fetch>>()

  constructor(peerId: string) {
    this.#peerId = peerId
  }

  offer(fetch: Fetch): void {
    this.#offers.set(fetch.owner, (this.#offers.get(fetch.owner) ?? new Set()).add(fetch))
  }

  withdraw(fetch: Fetch): void {
    const offered = this.#offers.get(fetch.owner)
    if (offered?.delete(fetch) && offered.size === 0) this.#offers.delete(fetch.owner)
  }

  /** Claims the next piece. Downloads of the highest priority take turns, and each takes its files in order. */
  pick(): { fetch: Fetch; piece: number } | undefined {
    while (this.#offers.size > 0) {
      const [owner, fetches] = [...this.#offers].reduce((best, next) =>
        next[0].priority > best[0].priority ? next : best,
      )
      this.#offers.delete(owner)
      for (const fetch of fetches) {
        const piece = fetch.picker.pick(this.#peerId, fetch.readers?.values())
        if (piece === undefined || fetch.picker.count === 1) fetches.delete(fetch)
        if (piece === undefined) continue
        if (fetches.size > 0) this.#offers.set(owner, fetches)
        return { fetch, piece }
      }
    }
    return undefined
  }
}
