import { EventEmitter } from 'node:events'
import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import Database from 'better-sqlite3'
import pLimit from 'p-limit'
import type { Logger } from 'pino'
import { messageOf } from '../../../../shared/errors.ts'
import { formatOf, type Db } from '../../lib/databases.ts'
import { rememberStatements } from '../../store/in-worker.ts'
import { deleteCache, isDamage, SCREEN_IDLE_MS, WorkerPool, workerUrl } from '../../store/index.ts'
import type { Draft } from '../names/drafts.ts'
import type * as tasks from './catalogue.worker.ts'
import { FORMAT } from './indexes.ts'
import { SHELF_UNREAD, type List } from './schema.ts'
import type { Written } from './tasks.ts'

/** Up to this many entries, writes are short enough for reads to share their thread. */
const FEW_ENTRIES = 2000
/** Fewer are indexed in less time than it takes to start a thread for it. */
const WORTH_DRAFTING = 30_000
/** How long indexing that was put off gives way to other writes. */
const GIVE_WAY_MS = 10_000
/** Large writes that come closer together than this count as one run of them. */
const PAUSE_MS = 200
const LONG_STEP_MS = 400
const DRAFTS_PER_WRITE = 4

type Tasks = typeof tasks
type WriteName = {
  [Name in keyof Tasks]: ReturnType<Tasks[Name]> extends Written<unknown> ? Name : never
}[keyof Tasks]
type ReadName = Exclude<keyof Tasks, WriteName>
type InputOf<Name extends keyof Tasks> = Parameters<Tasks[Name]>[0]['input']

export type RunTask = <Name extends ReadName>(
  name: Name,
  input: InputOf<Name>,
) => Promise<ReturnType<Tasks[Name]>>

interface Threads {
  readonly writer: WorkerPool<Tasks>
  readonly reader: WorkerPool<Tasks>
  readonly drafter: WorkerPool<Tasks>
}

function newThreads(): Threads {
  const url = workerUrl('catalogue', import.meta.url)
  return {
    writer: new WorkerPool(url, 1),
    drafter: new WorkerPool(url, 1),
    reader: new WorkerPool(url, 1, { idleMs: SCREEN_IDLE_MS }),
  }
}

function inodeAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino
}

/** One circle's catalogue on the disk. One that is damaged or deleted starts again empty, and `emptied` says so. */
export class CatalogueFile extends EventEmitter<{ changed: []; emptied: [] }> {
  readonly #path: string
  readonly #log: Logger
  readonly #inTurn = pLimit(1)
  #threads = newThreads()
  /** This thread only looks up single rows, so that a catalogue at rest needs no other. */
  #opened: { readonly db: Db; readonly inode: number | undefined } | undefined
  #lists = new Map<string, List>()
  #emptying: Promise<void> | undefined
  #indexing: Promise<void> | undefined
  /** An earlier run may have left some. */
  #hasMoreToIndex = true
  #bulkUntil = 0
  #isClosed = false

  constructor(path: string, log: Logger) {
    super()
    this.#path = path
    this.#log = log
    try {
      if (inodeAt(path) !== undefined) this.#readLists()
    } catch (error) {
      void this.empty(messageOf(error))
    }
  }

  /** By peer id, which is empty for the own list. */
  get lists(): ReadonlyMap<string, List> {
    return this.#lists
  }

  /** Whether it has the member's list, or a write under way could add it. */
  mayHave(peerId: string): boolean {
    return this.#lists.has(peerId) || this.#inTurn.activeCount + this.#inTurn.pendingCount > 0
  }

  /** For a query that an index answers at once. */
  lookUp<Row>(sql: string, parameters: object): Row[] {
    try {
      return this.#opened?.db.prepare<object, Row>(sql).all(parameters) ?? []
    } catch (error) {
      if (!isDamage(error)) throw error
      void this.empty(messageOf(error))
      return []
    }
  }

  readonly read: RunTask = (name, input) => {
    const run = (): Promise<never> =>
      this.#run(this.#entries > FEW_ENTRIES ? 'reader' : 'writer', name, input)
    return run().catch((error: unknown) => (this.#emptying ? run() : Promise.reject(error)))
  }

  write<Name extends WriteName>(
    name: Name,
    input: InputOf<Name>,
  ): Promise<ReturnType<Tasks[Name]>['result']> {
    return this.#inTurn(async () => {
      const isBulk = name !== 'keep' && input.isBulk === true
      if (isBulk) this.#bulkUntil = Infinity
      const { result, hasMoreToIndex } = await this.#run<Written<never>>('writer', name, input).finally(
        () => {
          if (isBulk) this.#bulkUntil = performance.now() + PAUSE_MS
        },
      )
      await this.#orEmpty(async () => this.#readLists())
      this.#hasMoreToIndex = hasMoreToIndex
      this.emit('changed')
      if (hasMoreToIndex) void this.indexed()
      return result
    })
  }

  /** Another large write is due in so many milliseconds, so indexing gives way until then. */
  expectMore(ms: number): void {
    this.#bulkUntil = Math.max(this.#bulkUntil, performance.now() + ms + PAUSE_MS)
  }

  /** Settles once the indexing that was put off is done, or has failed. */
  async indexed(): Promise<void> {
    if (!this.#hasMoreToIndex || this.#lists.size === 0) return
    return (this.#indexing ??= this.#index().finally(() => (this.#indexing = undefined)))
  }

  /** Deletes the file. All that was in it can be made or fetched again. */
  empty(reason: string): Promise<void> {
    const replace = async (): Promise<void> => {
      // Under `err` it would pass for damage to the profile's own database.
      this.#log.warn({ reason }, 'a catalogue is made anew')
      await this.#release()
      if (this.#isClosed) return
      this.#threads = newThreads()
      deleteCache(this.#path)
    }
    return (this.#emptying ??= replace()
      .catch((err: unknown) => this.#log.warn({ err }, 'deleting a catalogue failed'))
      .finally(() => {
        this.#emptying = undefined
        this.emit('emptied')
        this.emit('changed')
      }))
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#emptying
    await this.#release()
  }

  get #entries(): number {
    return this.#lists.values().reduce((sum, list) => sum + list.entries, 0)
  }

  async #index(): Promise<void> {
    try {
      while (this.#hasMoreToIndex) {
        await sleep(0)
        await this.#draftDuringBulk()
        const began = performance.now()
        await this.write('index', { isIndexing: true })
        // A very large folder is grouped again whole, so while it keeps changing that takes a third of the time at most.
        const tookMs = performance.now() - began
        if (tookMs > LONG_STEP_MS && this.#inTurn.activeCount + this.#inTurn.pendingCount > 0)
          await sleep(2 * tookMs, undefined, { ref: false })
      }
    } catch (err) {
      if (!this.#isClosed) this.#log.warn({ err }, 'indexing a catalogue failed')
    }
  }

  /** While the writer stores batch after batch, another thread builds their index of names. */
  async #draftDuringBulk(): Promise<void> {
    const ends = performance.now() + GIVE_WAY_MS
    const drafts: Draft[] = []
    const keep = (): Promise<void> => this.write('keep', { drafts: drafts.splice(0), isBulk: true })
    const kept: Promise<void>[] = []
    let after = -1
    while (performance.now() < Math.min(ends, this.#bulkUntil)) {
      const draft: Draft | undefined =
        this.#entries < WORTH_DRAFTING ? undefined : await this.#run('drafter', 'draft', { after })
      if (!draft) await sleep(PAUSE_MS / 4)
      after = draft?.last ?? after
      if (draft && drafts.push(draft) >= DRAFTS_PER_WRITE) kept.push(keep().catch(() => {}))
    }
    await Promise.all(kept)
    if (drafts.length > 0) await keep()
  }

  async #run<Result>(thread: keyof Threads, name: keyof Tasks, input: unknown): Promise<Result> {
    if (this.#opened && this.#opened.inode !== inodeAt(this.#path)) void this.empty('its file was deleted')
    await this.#emptying
    const call = { file: this.#path, input } as never
    return this.#orEmpty(() => this.#threads[thread].run(name, call) as Promise<Result>)
  }

  async #orEmpty<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work()
    } catch (error) {
      if (!isDamage(error) || messageOf(error).startsWith(SHELF_UNREAD)) throw error
      void this.empty(messageOf(error))
    }
    throw new Error('The catalogue was damaged, and is being made anew')
  }

  #readLists(): void {
    if (this.#emptying || this.#isClosed) return
    const { db } = (this.#opened ??= {
      db: rememberStatements(
        new Database(this.#path, { fileMustExist: true }).exec('PRAGMA cache_size = -1000'),
      ),
      inode: inodeAt(this.#path),
    })
    if (formatOf(db) !== FORMAT) throw new Error('file is not a database of this format')
    const lists = db.prepare<[], List>('SELECT * FROM lists').all()
    this.#lists = new Map(lists.map((list) => [list.peer_id, list]))
  }

  async #release(): Promise<void> {
    const [opened, { writer, reader, drafter }] = [this.#opened, this.#threads]
    this.#opened = undefined
    this.#lists = new Map()
    await Promise.all([writer.close(), reader.close(), drafter.close()])
    opened?.db.close()
  }
}
