import { Meter } from '../rates.ts'
import type { FileDestination } from '../disk/destination.ts'

const SAVED_EVERY_BYTES = 32 * 2 ** 20
const SOURCE_SHOWN_MS = 3000

/** How far one run of a download is, how fast it goes, and who sends to it. */
export class Progress {
  readonly meter = new Meter()
  /** Members who sent a verified piece. */
  readonly senders = new Set<string>()
  /** Verified bytes. */
  counted = 0
  /** Until what an earlier run left has been checked, the stored figure is shown. */
  shows: 'stored' | 'counted' = 'stored'
  readonly #destination: FileDestination
  readonly #lastDataAt = new Map<string, number>()

  constructor(destination: FileDestination) {
    this.#destination = destination
  }

  get bytesDone(): number {
    return this.shows === 'counted' ? this.counted : this.#destination.row.bytes_done
  }

  get sources(): string[] {
    return [...this.#lastDataAt]
      .filter(([, at]) => performance.now() - at < SOURCE_SHOWN_MS)
      .map(([peerId]) => peerId)
  }

  /** After a kill, the check for free space must know that most of a large file is already there. */
  get needsSaving(): boolean {
    return this.counted - this.#destination.row.bytes_done > SAVED_EVERY_BYTES
  }

  received(bytes: number, peerId: string): void {
    this.meter.add(bytes)
    this.#lastDataAt.set(peerId, performance.now())
  }
}
