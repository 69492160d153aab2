import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../../../shared/errors.ts'
import { Backoff } from '../../lib/backoff.ts'
import { RateLimiter } from '../../lib/rate-limit.ts'
import { isNotSpoken, type Circle } from '../../network/index.ts'
import type { CatalogueFile } from '../file/catalogue-file.ts'
import type { List, Position } from '../file/schema.ts'
import type { Batch } from './batch.ts'
import { BOUNDS, MAX_BATCH_ENTRIES, PULLS, type Bounds } from './bounds.ts'
import { hasRoom, positionAfter, START } from './copies.ts'
import { pullProtocol } from './messages.ts'

const RETRY_MS = [1000, 60_000] as const
/** A copy that must wait longer than this for its turn no longer counts as current. */
const STALE_MS = 1000
const FIRST_LIMIT = 2000
const LEAST_LIMIT = 100
/** Batches grow while they come faster than this, so a slow link still meets an exchange's deadline. */
const QUICK_MS = 3000

/** `behind`: the last pull failed, or none has ended since the member came online. `outdated`: it speaks no such protocol. */
export type Standing = 'current' | 'behind' | 'outdated'

interface Hooks {
  isWanted(): boolean
  pullAgain(): void
}

function isSame(a: Position, b: Position): boolean {
  return a.epoch === b.epoch && a.head === b.head && a.since === b.since && a.after === b.after
}

/** Keeps the copy of one member's list up to date, at a bounded cost. */
export class Puller {
  standing: Standing = 'behind'
  bounds: Bounds = BOUNDS
  readonly #circle: Circle
  readonly #file: CatalogueFile
  readonly #peerId: string
  readonly #hooks: Hooks
  readonly #churn = new RateLimiter(() => this.bounds.churn)
  readonly #pulls = new RateLimiter(() => PULLS)
  readonly #retry = new Backoff(...RETRY_MS)
  #limit = FIRST_LIMIT
  #running: Promise<void> | undefined
  #next: Promise<void> | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(circle: Circle, file: CatalogueFile, peerId: string, hooks: Hooks) {
    this.#circle = circle
    this.#file = file
    this.#peerId = peerId
    this.#hooks = hooks
  }

  /** Settles once a pull that began after this call has ended, well or not. */
  pull(): Promise<void> {
    if (!this.#running) return (this.#running = this.#tryPulling().finally(() => (this.#running = undefined)))
    return (this.#next ??= this.#running.then(() => {
      this.#next = undefined
      return this.pull()
    }))
  }

  get #list(): List | undefined {
    return this.#file.lists.get(this.#peerId)
  }

  get #mayPull(): boolean {
    return !this.#circle.lifetime.ended && this.#circle.isOnline(this.#peerId) && this.#hooks.isWanted()
  }

  async #tryPulling(): Promise<void> {
    clearTimeout(this.#timer)
    try {
      this.standing = (await this.#copy()) ? 'current' : 'behind'
      this.#retry.reset()
    } catch (error) {
      const isOutdated = isNotSpoken(error)
      this.standing = isOutdated ? 'outdated' : 'behind'
      if (isOutdated || !this.#mayPull) return
      // A member's going away is no fault.
      if (!(error instanceof UserError)) this.#circle.log.warn({ err: error }, 'copying a shelf failed')
      this.#limit = Math.max(LEAST_LIMIT, Math.floor(this.#limit / 4))
      this.#timer = setTimeout(() => this.#hooks.pullAgain(), this.#retry.next()).unref()
    }
  }

  /** Returns whether the copy has all that the member had at its last answer. */
  async #copy(): Promise<boolean> {
    const [peerId, bounds] = [this.#peerId, this.bounds]
    let ahead: { from: Position; batch: Promise<Batch | null> } | undefined
    while (this.#mayPull) {
      const from = this.#list ?? START
      const batch = await (ahead && isSame(ahead.from, from) ? ahead.batch : this.#ask(from))
      if (!this.#hooks.isWanted()) return false
      if (!batch) {
        // What the member has withdrawn cannot be told from the rest.
        if (this.#list) this.#churn.spend(await this.#file.write('drop', { peerId }))
        return false
      }
      const to = positionAfter(from, batch)
      if (this.#changesNothing(batch, to)) return true
      ahead = batch.last === null ? undefined : { from: to, batch: this.#ask(to) }
      ahead?.batch.catch(() => {})
      const isBulk = batch.last !== null || batch.after > 0
      // A batch that cannot be stored costs as much as the largest that can.
      const cost = await this.#file
        .write('store', { peerId, from, batch, bounds, isBulk })
        .catch((error: unknown) => {
          this.#churn.spend(MAX_BATCH_ENTRIES)
          throw error
        })
      this.#churn.spend(cost)
      const list = this.#list
      if (list?.after === 0 && list.since === batch.head && list.epoch === batch.epoch) return true
    }
    return false
  }

  #changesNothing(batch: Batch, to: Position): boolean {
    const list = this.#list
    if (!list) return batch.entries === 0 && batch.packed.length === 0 && batch.last === null
    if (batch.packed.length > 0 || !isSame(list, to) || (batch.since === 0 && list.entries > 0)) return false
    return list.extent === 'whole'
      ? list.checksum === batch.checksum && list.is_copied === 1
      : !hasRoom(this.#file.lists.values(), this.#peerId, batch, this.bounds)
  }

  async #ask({ epoch, head, since, after }: Position): Promise<Batch | null> {
    const waitMs = Math.max(this.#churn.spend(0), this.#pulls.spend(1))
    if (waitMs > STALE_MS) this.standing = 'behind'
    if (waitMs > 0) await sleep(waitMs, undefined, this.#circle.lifetime)
    const began = performance.now()
    const batch = await this.#circle.ask(this.#peerId, pullProtocol, {
      epoch,
      head,
      since,
      after,
      limit: this.#limit,
    })
    if (batch?.last && performance.now() - began < QUICK_MS)
      this.#limit = Math.min(MAX_BATCH_ENTRIES, 2 * this.#limit)
    return batch
  }
}
