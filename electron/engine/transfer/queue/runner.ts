import { EventEmitter, once } from 'node:events'
import { codeOf } from '../../../../shared/errors.ts'
import { MAX_LINK_HOLDERS } from '../../../../shared/links.ts'
import { isWithin, reasonOf } from '../../lib/files/user-fs.ts'
import { NoSpaceError } from '../disk/destination.ts'
import { Job } from '../job/job.ts'
import { runJob } from '../job/run-job.ts'
import type { CircleParts } from '../parts.ts'
import type { DownloadRow } from '../schema.ts'

const MAX_RUNNING = 6
/** How often a run starts over because its folder or temporary file was removed meanwhile. */
const MAX_RESTARTS = 3

interface Running {
  job: Job
  readonly stop: AbortController
  readonly ended: Promise<void>
}

function stoppedBy(error: unknown, name: string): Partial<DownloadRow> {
  const isOutOfSpace =
    error instanceof NoSpaceError || ['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(codeOf(error) ?? '')
  return {
    state: isOutOfSpace ? 'paused' : 'failed',
    reason: `Cannot download "${name}": ${reasonOf(error)}.`,
  }
}

/** Decides which of a circle's downloads run, and stores what becomes of each run. */
export class Runner {
  readonly #parts: CircleParts
  readonly #onWaiting: () => void
  readonly #running = new Map<number, Running>()
  /** States that a full disk kept from being stored. */
  readonly #unsaved = new Map<number, Partial<DownloadRow>>()
  readonly #outcomes = new EventEmitter().setMaxListeners(0)
  /** The folders that follows are updating. */
  readonly #occupied = new Set<{ readonly path: string }>()
  #isScheduleDue = false

  constructor(parts: CircleParts, onWaiting: () => void) {
    this.#parts = parts
    this.#onWaiting = onWaiting
    this.#scheduleSoon()
  }

  get hasRoom(): boolean {
    return this.#running.size < MAX_RUNNING
  }

  row(number: number): DownloadRow | undefined {
    const row = this.#parts.rows.get(number)
    return row && this.current(row)
  }

  current(row: DownloadRow): DownloadRow {
    return { ...row, ...this.#unsaved.get(row.number) }
  }

  job(number: number): Job | undefined {
    return this.#running.get(number)?.job
  }

  get bytesPerSecond(): number {
    return Math.round(
      [...this.#running.values()].reduce((sum, { job }) => sum + job.progress.meter.perSecond(), 0),
    )
  }

  /** Returns after the download's next run, or its removal. */
  async nextOutcome(number: number, signal: AbortSignal): Promise<void> {
    await once(this.#outcomes, String(number), { signal })
  }

  removed(number: number): void {
    this.#unsaved.delete(number)
    this.#outcomes.emit(String(number))
    this.changed()
  }

  update(number: number, changes: Partial<DownloadRow>): DownloadRow {
    const row = this.#parts.rows.update(number, { ...this.#unsaved.get(number), ...changes })
    this.#unsaved.delete(number)
    this.changed()
    return row
  }

  changed(): void {
    this.#parts.core.changes.notify('downloads')
    this.#scheduleSoon()
  }

  #scheduleSoon(): void {
    if (this.#isScheduleDue) return
    this.#isScheduleDue = true
    setImmediate(() => {
      this.#isScheduleDue = false
      this.#parts.circle.lifetime.run('starting downloads', () => this.#schedule())
    })
  }

  #schedule(): void {
    const { rows, circle } = this.#parts
    const queued = rows.queued(circle.number, 2 * MAX_RUNNING + this.#unsaved.size)
    for (const row of queued.filter(
      ({ number }) => !this.#running.has(number) && !this.#unsaved.has(number),
    )) {
      if (row.path !== null && this.isWritingIn(row.path)) continue
      if (this.hasRoom) this.#start(row)
      else return [...this.#running.values()].findLast(({ job }) => job.priority < row.priority)?.stop.abort()
    }
  }

  /** Two runs in one folder would each save the files that both lack. */
  isWritingIn(path: string): boolean {
    const running = [...this.#running.keys()].map((number) => this.#parts.rows.get(number))
    return [...running, ...this.#occupied].some(
      (other) => !!other?.path && (isWithin(path, other.path) || isWithin(other.path, path)),
    )
  }

  /** No download starts there until the function returned is called. */
  keepOutOf(path: string): () => void {
    const folder = { path }
    this.#occupied.add(folder)
    return () => {
      this.#occupied.delete(folder)
      this.#scheduleSoon()
    }
  }

  #start(row: DownloadRow): void {
    const { lifetime } = this.#parts.circle
    const [stop, ended] = [new AbortController(), Promise.withResolvers<void>()]
    const signal = AbortSignal.any([stop.signal, lifetime.signal])
    const running = { job: new Job(this.#parts, row, signal), stop, ended: ended.promise }
    this.#running.set(row.number, running)
    lifetime.run('downloading', async () => {
      try {
        await this.#run(row, running, signal)
      } finally {
        this.#running.delete(row.number)
        ended.resolve()
        this.#outcomes.emit(String(row.number))
        this.changed()
      }
    })
  }

  async #run({ number, name }: DownloadRow, running: Running, signal: AbortSignal): Promise<void> {
    let outcome: Partial<DownloadRow> | undefined
    for (let restarts = 0; !outcome; restarts++) {
      try {
        const result = await runJob(running.job)
        if (result === 'done') return this.#finish(number, running.job)
        if (result === 'pending') this.#shelve(running.job)
        outcome = signal.aborted ? {} : { state: 'waiting' }
      } catch (error) {
        if (signal.aborted) outcome = {}
        else if (codeOf(error) === 'ENOENT' && restarts < MAX_RESTARTS)
          running.job = new Job(this.#parts, this.row(number) as DownloadRow, signal)
        else outcome = stoppedBy(error, name)
      }
    }
    try {
      this.update(number, { ...outcome, bytes_done: running.job.progress.bytesDone })
    } catch (error) {
      // Held in memory, so that the user learns of a full disk even when nothing can be stored.
      this.#unsaved.set(number, outcome.reason ? outcome : stoppedBy(error, name))
    }
    if (outcome.state === 'waiting') this.#onWaiting()
  }

  #shelve(job: Job): void {
    const { shelf, circle } = this.#parts
    shelf.downloads.complete(circle, job.destination.row.share, job.hasRun)
  }

  #finish(number: number, job: Job): void {
    const { core, cart, rows } = this.#parts
    core.store.transaction(() => {
      const { size, hints } = rows.get(number) as DownloadRow
      const holders = [...new Set([...job.progress.senders, ...(JSON.parse(hints) as string[])])].slice(
        0,
        MAX_LINK_HOLDERS,
      )
      const row = this.update(number, {
        state: 'done',
        reason: null,
        bytes_done: size,
        finished_at: Date.now(),
        hints: JSON.stringify(holders),
      })
      this.#shelve(job)
      cart.add(row)
    })
    core.changes.notify('shelf', 'recommendations')
  }

  async stop(number: number): Promise<void> {
    const running = this.#running.get(number)
    running?.stop.abort()
    await running?.ended
  }
}
