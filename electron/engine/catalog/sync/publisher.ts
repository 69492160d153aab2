import { hash, randomInt } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Backoff } from '../../lib/backoff.ts'
import type { Circle } from '../../network/index.ts'
import type { Shelf } from '../../shelf/index.ts'
import type { CatalogueFile } from '../file/catalogue-file.ts'
import { ENTRIES_PER_STEP, type Step } from './own-list.ts'

/** Changes are gathered for this long, unless somebody waits for them. */
const GATHER_MS = 100
/** More changes than this in one round are a scan of small files, which the catalogue must not slow down. */
const MANY_CHANGES = 200
export const BUSY_GATHER_MS = 1000
const RETRY_MS = [2000, 60_000] as const

interface Round {
  /** Whether the own list is in line with the shelf as it was when the round began. */
  readonly done: Promise<boolean>
  /** Settles earlier, if the round turns out to take many steps. */
  readonly doneOrLong: Promise<unknown>
}

/** Keeps the own list in line with what the circle may learn of the shelf. */
export class Publisher extends EventEmitter<{ published: [] }> {
  /** Whether the last round had many changes, and left their indexing for later. */
  isBusy = false
  readonly #circle: Circle
  readonly #shelf: Shelf
  readonly #file: CatalogueFile
  readonly #epoch = randomInt(1, 2 ** 47)
  readonly #retry = new Backoff(...RETRY_MS)
  readonly #soon: () => void
  readonly #later: () => void
  #changed = new Set<number>()
  /** The rules that the list is in line with. With none, all of it is compared, and meanwhile this is empty. */
  #rules: string | undefined
  #running: Round | undefined
  #isFailing = false

  constructor(circle: Circle, shelf: Shelf, file: CatalogueFile) {
    super()
    this.#circle = circle
    this.#shelf = shelf
    this.#file = file
    const name = 'publishing the shelf'
    this.#soon = circle.lifetime.coalesced(GATHER_MS, name, () =>
      this.isBusy || this.#changed.size > MANY_CHANGES ? this.#later() : this.caughtUp(),
    )
    this.#later = circle.lifetime.coalesced(BUSY_GATHER_MS, name, () => this.caughtUp())
    if (file.lists.get('')?.source === this.#source()) this.#rules = this.#rulesNow()
    file.on('emptied', () => {
      this.#rules = undefined
      this.#soon()
    })
    this.#soon()
  }

  /** With no numbers, it only looks whether the rules on what is kept back have changed. */
  mark(numbers: Iterable<number> = []): void {
    if (!this.#isFailing) for (const number of numbers) this.#changed.add(number)
    this.#soon()
  }

  /** Stands for what the user keeps back at this moment, if the list hides all of that. */
  get rulesFollowed(): string | undefined {
    return this.#rules === this.#rulesNow() ? this.#rules : undefined
  }

  /** Settles once the list has every change made so far, or with false if it cannot be written. */
  async caughtUp(): Promise<boolean> {
    await this.#running?.done
    return this.#round(true)?.done ?? !this.#isFailing
  }

  /** Likewise, but it does not wait for a large amount of work. */
  async current(): Promise<void> {
    await this.#running?.doneOrLong
    await this.#round(false)?.doneOrLong
  }

  #rulesNow(): string {
    const { lines, unshared } = this.#shelf.view.rules(this.#circle.number).data
    return JSON.stringify([[...new Set(lines.map(([, spelling]) => spelling))].toSorted(), unshared])
  }

  #source(): string {
    const { peerId, number } = this.#circle
    return hash('sha256', [peerId, this.#shelf.view.version(number), this.#rulesNow()].join())
  }

  #round(mayPutOffIndexing: boolean): Round | undefined {
    const source = this.#file.lists.get('')?.source
    const isBehind = this.#changed.size > 0 || (source !== undefined && source !== this.#source())
    const isDue = (isBehind || this.isBusy || this.rulesFollowed === undefined) && this.#retry.isDue
    if (this.#running || !isDue || this.#circle.lifetime.ended) return this.#running
    this.isBusy = mayPutOffIndexing && this.#changed.size > MANY_CHANGES
    if (this.isBusy) this.#later()
    const long = Promise.withResolvers<void>()
    const done = this.#tryPublishing(long.resolve).finally(() => (this.#running = undefined))
    return (this.#running = { done, doneOrLong: Promise.race([done, long.promise]) })
  }

  async #tryPublishing(onLong: () => void): Promise<boolean> {
    const { lifetime, log } = this.#circle
    const [head, wasFailing] = [this.#file.lists.get('')?.head, this.#isFailing]
    this.#isFailing = false
    try {
      await this.#publish(onLong)
      this.#retry.reset()
    } catch (err) {
      if (lifetime.ended) return false
      log.warn({ err }, 'publishing the shelf failed')
      this.#isFailing = true
      this.isBusy = false
      this.#rules = undefined
      const waitMs = this.#retry.next() + GATHER_MS
      lifetime.run('publishing again', () => sleep(waitMs, undefined, lifetime).then(this.#soon))
    }
    if (this.#file.lists.get('')?.head !== head || wasFailing !== this.#isFailing) this.emit('published')
    return !this.#isFailing
  }

  async #publish(onLong: () => void): Promise<void> {
    const { number: circle } = this.#circle
    const step = { shelf: this.#shelf.sourceFor(circle), epoch: this.#epoch, source: this.#source() }
    const [numbers, rules] = [[...this.#changed], this.#rulesNow()]
    this.#changed = new Set()
    if (this.#rules === rules) return this.#publishEntries(step, numbers, onLong)
    this.#rules = ''
    // A shelf that never had anything needs no file and no thread.
    if (this.#file.lists.has('') || this.#shelf.view.version(circle) > 0) await this.#compareAll(step, onLong)
    // Unless the file was emptied meanwhile.
    if (this.#rules === '') this.#rules = rules
  }

  async #compareAll(step: Step, onLong: () => void): Promise<void> {
    for (let after: number | null = 0; after !== null;) {
      this.#circle.lifetime.signal.throwIfAborted()
      if (after > 0) onLong()
      after = await this.#file.write('compare', { ...step, after, isBulk: after > 0 })
    }
  }

  async #publishEntries(step: Step, changed: number[], onLong: () => void): Promise<void> {
    // Parents have the lower numbers.
    const sorted = new Float64Array(changed).toSorted()
    const isBulk = this.isBusy || sorted.length > ENTRIES_PER_STEP
    if (sorted.length > ENTRIES_PER_STEP) onLong()
    let further: number[] = []
    for (let at = 0; at === 0 || at < sorted.length; at += ENTRIES_PER_STEP) {
      this.#circle.lifetime.signal.throwIfAborted()
      const isLast = at + ENTRIES_PER_STEP >= sorted.length && further.length === 0
      const numbers = [...sorted.subarray(at, at + ENTRIES_PER_STEP)]
      further = further.concat(
        await this.#file.write('publish', { ...step, source: isLast ? step.source : '', numbers, isBulk }),
      )
    }
    if (this.isBusy) this.#file.expectMore(BUSY_GATHER_MS)
    if (further.length > 0) await this.#publishEntries(step, further, onLong)
  }
}
