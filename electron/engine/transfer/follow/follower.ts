import { codeOf } from '../../../../shared/errors.ts'
import { Backoff } from '../../lib/backoff.ts'
import { reasonOf } from '../../lib/files/user-fs.ts'
import type { CircleParts } from '../parts.ts'
import { FollowedRows } from './followed-rows.ts'
import { Guard } from './guard.ts'
import { Update, wantedBy, type Outcome, type Room } from './update.ts'

const RETRY_MS = [500, 300_000, 1.6] as const
/** How often an update starts over because a folder or a temporary file was removed meanwhile. */
const MAX_RESTARTS = 3

export interface FollowerParts extends CircleParts {
  /** Waits until no download writes there, and keeps downloads out until the function that it gives is called. */
  readonly occupy: (path: string, signal: AbortSignal) => Promise<() => void>
}

/** Runs one followed folder's updates, one after another, and again after a pause while something is lacking. */
export class Follower {
  readonly rows: FollowedRows
  readonly guard: Guard
  /** Of the last update that ended. */
  outcome: Outcome | { readonly reason: string } | undefined
  update: Update | undefined
  readonly #parts: FollowerParts
  readonly #room: Room
  readonly #onCurrent: () => void
  readonly #retry = new Backoff(...RETRY_MS)
  #timer: NodeJS.Timeout | undefined
  #stop = new AbortController()
  #last: Promise<unknown> = Promise.resolve()
  #next: Promise<void> | undefined
  #listedVersion = 0

  constructor(parts: FollowerParts, number: number, room: Room, onCurrent: () => void) {
    this.#parts = parts
    this.#room = room
    this.#onCurrent = onCurrent
    this.rows = new FollowedRows(parts.core.store, number)
    this.guard = new Guard(this.rows)
  }

  /** Returns after an update that began after this call. */
  wake(): Promise<void> {
    return (this.#next ??= this.inTurn(() => {
      this.#next = undefined
      return this.#run()
    }))
  }

  wakeIfListedNewer(): void {
    const version = this.#parts.lists.versionOf(wantedBy(this.rows.own).item.id)
    if (version <= this.#listedVersion) return
    this.#listedVersion = version
    this.#retry.reset()
    if (version > (this.rows.own.version ?? 0)) void this.wake()
  }

  /** Runs `work` between two updates, and ends the one that is running to do so. */
  interrupt<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.#stop.abort()
    const stop = (this.#stop = new AbortController())
    stop.abort()
    return this.inTurn(async () => {
      try {
        return await work()
      } finally {
        if (this.#stop === stop) this.#stop = new AbortController()
        this.#retry.reset()
        this.#parts.core.changes.notify('downloads')
      }
    })
  }

  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#last.then(work)
    this.#last = done.catch(() => {})
    this.#parts.circle.lifetime.run('following', () => this.#last)
    return done
  }

  async #run(): Promise<void> {
    const { circle, core, holders, shelf } = this.#parts
    const signal = AbortSignal.any([this.#stop.signal, circle.lifetime.signal])
    clearTimeout(this.#timer)
    const follow = signal.aborted ? undefined : (this.rows.own as FollowedRows['own'] | undefined)
    if (follow?.state !== 'on') return
    // The user may have unshared it, and shared it again.
    if (follow.share !== null && !shelf.downloads.has(follow.share))
      this.rows.updateOwn({ share: shelf.downloads.around(circle, follow.path) ?? follow.share })
    const outcome = await this.#tryUpdate(follow.path, signal)
    core.changes.notify('downloads')
    if (signal.aborted) return
    this.outcome = outcome
    if (outcome === 'current') this.#onCurrent()
    const isBehind = this.#listedVersion > (this.rows.own.version ?? 0)
    if (outcome === 'asking' || (outcome === 'current' && !isBehind)) return this.#retry.reset()
    if (outcome === 'offline') circle.lifetime.run('finding holders', () => holders.connect(wantedBy(follow)))
    this.#timer = setTimeout(() => void this.wake(), this.#retry.next()).unref()
  }

  async #tryUpdate(path: string, signal: AbortSignal, restarts = 0): Promise<Follower['outcome']> {
    let release: (() => void) | undefined
    try {
      release = await this.#parts.occupy(path, signal)
      this.update = new Update(this.#parts, this.rows, this.guard, this.#room, signal)
      return await this.update.run()
    } catch (error) {
      if (signal.aborted || codeOf(error) !== 'ENOENT' || restarts === MAX_RESTARTS)
        return { reason: reasonOf(error) }
    } finally {
      if (this.update?.hasAdvanced) this.#retry.reset()
      this.update = undefined
      release?.()
    }
    return this.#tryUpdate(path, signal, restarts + 1)
  }
}
