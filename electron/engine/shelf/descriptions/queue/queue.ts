import { setImmediate as nextTurn } from 'node:timers/promises'
import { Backoff } from '../../../lib/backoff.ts'
import { Lifetime } from '../../../lib/lifetime.ts'
import { cachePath } from '../../../store/index.ts'
import type { ShelfParts } from '../../parts.ts'
import type { DescriptionCache } from '../cache.ts'
import { Describer, DESCRIBING_THREADS } from './describer.ts'
import { Pacing, type Urgency } from './pacing.ts'
import { takeLeftMarks } from './reading-marks.ts'
import type { ContentId, Description } from '../schema.ts'
import { UnreadFiles, type TakenFile } from './unread-files.ts'

const HOUR_MS = 3_600_000
const FIND_DELAY_MS = 50
const POLL_MS = 50
const FIRST_RETRY_MS = 2000
/** Each commit leaves the full-text index a segment to merge, so a backlog is stored in large ones. */
const CHARS_PER_WRITE = 4e6
const MAX_UNSTORED_CHARS = 4 * CHARS_PER_WRITE
const MAX_UNSTORED_FILES = 2000
const MAX_UNSTORED_MS = 2000

interface Hooks {
  /** Whether a scan or a fast download is running. */
  isBusy(): boolean
  onDescribed(ids: ContentId[]): void
}

/** Finds the files that have no description, has them read, and stores what comes of it. */
export class DescriptionQueue {
  readonly #parts: ShelfParts
  readonly #cache: DescriptionCache
  readonly #hooks: Hooks
  readonly #lifetime: Lifetime
  readonly #unread: UnreadFiles
  readonly #describer: Describer
  readonly #marks: string
  readonly #pacing = new Pacing()
  readonly #retries = new Backoff(FIRST_RETRY_MS, HOUR_MS, 3)
  readonly #running: Record<Urgency, number> = { fresh: 0, backlog: 0 }
  readonly #findSoon: () => void
  readonly #advanceSoon: () => void
  /** One more than there are threads, so that none idles between two batches. */
  #lanes = DESCRIBING_THREADS + 1
  #unstored: [TakenFile, Description][] = []
  #storeBy = Infinity
  #retryTimer: NodeJS.Timeout | undefined
  #isStarted = false
  #mustFind = true
  #isFinding = false
  #isStoring = false

  constructor(parts: ShelfParts, cache: DescriptionCache, hooks: Hooks) {
    this.#parts = parts
    this.#cache = cache
    this.#hooks = hooks
    this.#lifetime = new Lifetime(parts.log)
    this.#unread = new UnreadFiles(parts, cache)
    this.#marks = cachePath(parts.profileDir, 'reading')
    this.#describer = new Describer(this.#marks)
    this.#findSoon = this.#lifetime.coalesced(FIND_DELAY_MS, 'finding files to describe', () => this.#find())
    this.#advanceSoon = this.#lifetime.coalesced(POLL_MS, 'describing files', () => this.#advance())
    this.#lifetime.onEnd(() => clearTimeout(this.#retryTimer))
  }

  get counts(): UnreadFiles['counts'] {
    return this.#unread.counts
  }

  get isIdle(): boolean {
    return !this.#mustFind && !this.#isFinding && this.counts.files === 0
  }

  /** A shelf has changed. With `all`, what was looked at before is looked at again. */
  notice(scope: 'new' | 'all' = 'new'): void {
    if (scope === 'all') this.#unread.startOver()
    this.#mustFind = true
    this.#findSoon()
  }

  async stop(): Promise<void> {
    await this.#lifetime.end()
    await this.#describer.close()
  }

  async #start(): Promise<void> {
    this.#isStarted = true
    const reading = takeLeftMarks(this.#marks)
    if (reading.length === 0) return
    // If it happens again, only the file that caused it is being read.
    this.#lanes = 1
    await this.#cache.run('writer', 'noteCrash', { reading })
  }

  async #find(): Promise<void> {
    const now = performance.now()
    this.#pacing.observe(this.#hooks.isBusy(), now)
    if (this.#isFinding || !this.#pacing.allowsFinding(now)) return this.#findSoon()
    this.#isFinding = true
    this.#mustFind = false
    try {
      if (!this.#isStarted) await this.#start()
      if (await this.#unread.find()) this.#retrySooner()
    } catch (error) {
      this.#unread.hasSkipped = true
      throw error
    } finally {
      this.#isFinding = false
      if (this.counts.files > 0) this.#parts.changes.notify('descriptions')
      this.#advance()
    }
  }

  /** Starts whatever can start now. */
  #advance(): void {
    if (this.#lifetime.ended) return
    const now = performance.now()
    const chars = this.#unstored.reduce((sum, [, { text }]) => sum + (text?.body.length ?? 0), 0)
    const running = (): number => this.#running.fresh + this.#running.backlog
    const isFull = chars >= MAX_UNSTORED_CHARS || this.#unstored.length >= MAX_UNSTORED_FILES
    this.#pacing.observe(this.#hooks.isBusy(), now)
    for (const urgency of isFull ? [] : (['fresh', 'backlog'] as const))
      while (
        running() < this.#lanes &&
        this.#unread.has(urgency) &&
        this.#pacing.allows(urgency, this.#running[urgency], now)
      )
        this.#lifetime.run('describing files', () => this.#read(urgency))

    const isDue = isFull || chars >= CHARS_PER_WRITE || now >= this.#storeBy || !this.#unread.has('backlog')
    if (isDue && !this.#isStoring && this.#unstored.length > 0)
      this.#lifetime.run('storing descriptions', () => this.#store())
    if (this.counts.files > 0) return this.#advanceSoon()
    this.#cache.release()
    if (this.#unread.hasSkipped)
      this.#retryTimer ??= setTimeout(() => this.#retry(), this.#retries.next()).unref()
  }

  async #read(urgency: Urgency): Promise<void> {
    const started = performance.now()
    this.#running[urgency]++
    let files: TakenFile[] = []
    try {
      files = this.#unread.take(urgency)
      if (files.length === 0) return await nextTurn()
      const outcomes = await this.#describer.describe(files, this.#lifetime.signal)
      for (const file of files) {
        const outcome = outcomes.get(file)
        if (outcome) this.#unstored.push([file, outcome])
        else this.#unread.settle(file, outcome === null ? 'skipped' : 'unread', urgency)
      }
      this.#storeBy = Math.min(this.#storeBy, started + (urgency === 'fresh' ? 0 : MAX_UNSTORED_MS))
    } catch (error) {
      this.#giveUp(files)
      throw error
    } finally {
      this.#running[urgency]--
      this.#pacing.worked(urgency, started, performance.now())
      this.#parts.changes.notify('descriptions')
      this.#advance()
    }
  }

  async #store(): Promise<void> {
    const unstored = this.#unstored.splice(0)
    const files = unstored.map(([file]) => file)
    this.#isStoring = true
    this.#storeBy = Infinity
    try {
      const described = unstored.map(([{ id, size }, description]) => ({ id, size, ...description }))
      await this.#cache.run('writer', 'store', { described })
      for (const file of files) this.#unread.settle(file, 'stored', 'backlog')
      this.#hooks.onDescribed(files.map(({ id, size }) => ({ id, size })))
    } catch (error) {
      this.#giveUp(files)
      throw error
    } finally {
      this.#isStoring = false
      this.#parts.changes.notify('descriptions')
      this.#advance()
    }
  }

  /** A failure that is no file's fault, such as a full disk, would meet the others too. */
  #giveUp(files: TakenFile[]): void {
    for (const file of files) this.#unread.settle(file, 'skipped', 'backlog')
    this.#unread.clear()
  }

  #retry(): void {
    this.#retryTimer = undefined
    this.#unread.hasSkipped = false
    this.notice('all')
  }

  /** A new file is the likeliest to be locked for a moment. */
  #retrySooner(): void {
    clearTimeout(this.#retryTimer)
    this.#retryTimer = undefined
    this.#retries.reset()
  }
}
