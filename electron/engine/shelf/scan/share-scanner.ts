import { setTimeout as sleep } from 'node:timers/promises'
import type { Circle } from '../../network/index.ts'
import { Lifetime } from '../../lib/lifetime.ts'
import { isWithin } from '../../lib/files/user-fs.ts'
import type { ShelfParts } from '../parts.ts'
import { findRoot, Scan } from './scan.ts'
import type { ShareRow } from '../schema.ts'
import { isUnchanged } from '../../lib/files/stamp.ts'
import { MAX_PENDING, UnsettledFiles, type PendingFile } from './unsettled.ts'
import { Watcher } from './watcher.ts'

const BURST_MS = 500
const UNSETTLED_CHECK_MS = 250
const ROOT_CHECK_MS = 5000
/** Past this, looking through everything is no slower than looking up each path. */
const MAX_CHANGED_PATHS = 2000
/** How long changes that do not stop can hold up a listing, or a user who waits for a scan. */
const MAX_BUSY_MS = 10_000
const POLL_MS = 25

/** Keeps one share in line with the disk: runs its scans one after another, and watches for what calls for one. */
export class ShareScanner {
  readonly share: ShareRow
  readonly #parts: ShelfParts
  readonly #circle: Circle
  readonly #lifetime: Lifetime
  readonly #scanSoon: () => void
  readonly #checkUnsettledSoon: () => void
  readonly #unsettled: UnsettledFiles
  /** By folder: the pending files that its listing was last served with. */
  readonly #servedPending = new Map<number, string>()
  #changed: Set<string> | 'all' = new Set()
  #doubted = new Set<string>()
  #isAsked = false
  /** A run of changes on disk: when it began, when it last went on, and whether a scan has begun since. */
  #burst = { since: -Infinity, last: -Infinity, isScanned: true }
  #hasFailed = false
  /** The first scan of this run that looks everywhere. */
  #check: Scan | undefined
  #restarts = 0
  #current: { scan: Scan; stop: AbortController; coversBurst: boolean } | undefined
  #last: Promise<void> = Promise.resolve()
  #next: Promise<void> | undefined
  readonly #watcher: Watcher | undefined

  constructor(parts: ShelfParts, circle: Circle, share: ShareRow) {
    this.share = share
    this.#parts = parts
    this.#circle = circle
    this.#unsettled = new UnsettledFiles(parts.early)
    this.#lifetime = new Lifetime(parts.log)
    this.#scanSoon = this.#lifetime.coalesced(BURST_MS, 'scanning changes', () => this.#scanInTurn())
    this.#checkUnsettledSoon = this.#lifetime.coalesced(UNSETTLED_CHECK_MS, 'scanning settled files', () =>
      this.#checkUnsettled(),
    )
    if (share.origin !== 'shared') return
    this.#lifetime.every(ROOT_CHECK_MS, 'checking a share', () => this.#checkRoot())
    this.#watcher = new Watcher(share.path, (path) => {
      if (!isWithin(parts.profileDir, path)) this.notice(path)
    })
  }

  get pending(): { pendingFiles: number; pendingBytes: number; hashedBytes: number } {
    const { pendingFiles = 0, pendingBytes = 0, hashedBytes = 0 } = this.#current?.scan.indexer ?? {}
    return { pendingFiles, pendingBytes, hashedBytes }
  }

  get isScanning(): boolean {
    return this.#current !== undefined || this.#next !== undefined
  }

  /** Looks through the whole share, and returns when done. `isAsked`: by the user, who expects new files at once. */
  async rescan(isAsked: boolean): Promise<void> {
    this.#changed = 'all'
    this.#isAsked ||= isAsked
    await this.#scanInTurn()
    if (isAsked) await this.idle()
  }

  /** For a caller that then rescans. */
  abortScan(): void {
    this.#restarts++
    this.#current?.stop.abort()
  }

  /** Returns when the scans asked for so far are over, and the files that they found newly written have settled. */
  async idle(): Promise<void> {
    for (let restarts = -1; restarts !== this.#restarts; await this.#last) restarts = this.#restarts
    await this.#until(() => !this.#unsettled.hasFresh)
    await this.#last
  }

  notice(path: string, isDoubted = false): void {
    if (isDoubted) this.#doubted.add(path)
    if (!this.#unsettled.has(path)) {
      const now = performance.now()
      this.#burst = { since: this.#isInBurst() ? this.#burst.since : now, last: now, isScanned: false }
    }
    this.#add(path)
    this.#scanSoon()
  }

  /** Whether the entries are a whole snapshot: no scan is part of the way through, and none is due. */
  get isWhole(): boolean {
    if (this.#isInBurst() && performance.now() < this.#burst.since + MAX_BUSY_MS) return false
    const row = this.#parts.shares.get(this.share.number)
    if (!row || row.scan === 'stopped' || this.#current?.scan.hasWalked) return true
    return row.whole_version === this.#parts.shares.rootOf(row)?.version
  }

  /** Returns false if that takes too long. */
  whenWhole(): Promise<boolean> {
    return this.#until(() => this.isWhole)
  }

  /** Returns when all of the share has been looked at since the start, or false if that takes too long. */
  whenChecked(): Promise<boolean> {
    return this.#until(() => this.#check?.hasWalked === true)
  }

  /** The files of a folder that are found, and have no entry yet. */
  pendingIn(folder: number): PendingFile[] {
    const files = this.#pendingIn(folder)
    if (files.length > 0) this.#servedPending.set(folder, JSON.stringify(files))
    return files
  }

  /** What is hashed so far stays on the shelf. Nothing more is added until the share is scanned again. */
  stopScanning(): void {
    this.#parts.shares.setScan(this.share, 'stopped')
    this.#current?.stop.abort()
  }

  async end(): Promise<void> {
    await this.#lifetime.end()
    await this.#last.catch(() => {})
    this.#watcher?.close()
  }

  #add(path: string): void {
    if (this.#changed !== 'all' && this.#changed.add(path).size > MAX_CHANGED_PATHS) this.#changed = 'all'
  }

  #isInBurst(): boolean {
    const isBeingScanned = this.#current?.coversBurst === true && !this.#current.scan.hasWalked
    return !this.#burst.isScanned || isBeingScanned || performance.now() < this.#burst.last + BURST_MS
  }

  async #until(isMet: () => boolean): Promise<boolean> {
    const end = performance.now() + MAX_BUSY_MS + 2 * BURST_MS
    while (!this.#lifetime.ended && performance.now() < end) {
      if (isMet()) return true
      await sleep(POLL_MS)
    }
    return false
  }

  #pendingIn(folder: number): PendingFile[] {
    const sql = 'SELECT name FROM unhashed WHERE parent = ? AND replaces IS NULL LIMIT ?'
    const unhashed = this.#parts.store.all<{ name: string }>(sql, folder, MAX_PENDING)
    return [...this.#unsettled.in(folder), ...unhashed.map(({ name }): PendingFile => [name, false])].slice(
      0,
      MAX_PENDING,
    )
  }

  #scanInTurn(): Promise<void> {
    const start = (): Promise<void> => {
      this.#next = undefined
      return this.#scan()
    }
    return (this.#next ??= this.#last = this.#last.then(start, start))
  }

  async #scan(): Promise<void> {
    const { shares, changes } = this.#parts
    const row = this.#lifetime.ended ? undefined : shares.get(this.share.number)
    const [changed, doubted, isAsked] = [this.#changed, this.#doubted, this.#isAsked]
    const stop = new AbortController()
    const coversBurst = !this.#burst.isScanned
    this.#burst.isScanned = true
    this.#changed = new Set()
    this.#doubted = new Set()
    this.#isAsked = this.#hasFailed = false
    if (!row || (row.scan === 'stopped' && changed !== 'all')) return
    const isWhole = changed === 'all' || row.scan === 'first' || row.state === 'offline'
    const signal = AbortSignal.any([stop.signal, this.#lifetime.signal])
    const isEager = isAsked || row.scan === 'first' || row.origin === 'downloaded'
    try {
      const options = { signal, doubted, isEager, watcher: this.#watcher, unsettled: this.#unsettled }
      const scan = new Scan(this.#parts, this.#circle, row, options)
      this.#current = { scan, stop, coversBurst }
      if (isWhole && !this.#check?.hasWalked) this.#check = scan
      const dropUnvisited = isWhole ? this.#watcher?.beginRound() : undefined
      if (await scan.run(isWhole ? undefined : changed)) this.#finish(row)
      else this.#watcher?.close()
      dropUnvisited?.()
    } catch (error) {
      // What it was to look at, as on a full disk, is left for the next scan.
      this.#changed = 'all'
      this.#doubted = doubted.union(this.#doubted)
      this.#isAsked ||= isAsked
      this.#hasFailed = !signal.aborted
      if (this.#hasFailed) throw error
    } finally {
      this.#current = undefined
      if (!this.#unsettled.isEmpty) this.#checkUnsettledSoon()
      changes.notify('shelf')
    }
  }

  #finish(row: ShareRow): void {
    const { shares, entries } = this.#parts
    // A pending file that went away left no entry behind, and a download that waits for it needs a new version.
    const outdated = [...this.#servedPending]
      .filter(([folder, served]) => JSON.stringify(this.#pendingIn(folder)) !== served)
      .map(([folder]) => folder)
    entries.edit(row, () => {
      for (const folder of outdated) entries.touch(folder)
    })
    for (const folder of outdated) this.#servedPending.delete(folder)
    if (row.scan === 'stopped') return
    shares.setScan(row, 'done')
    shares.markWhole(row)
  }

  async #checkUnsettled(): Promise<void> {
    const row = this.#parts.shares.get(this.share.number)
    if (row?.state !== 'online' || row.scan === 'stopped' || this.#hasFailed) return this.#unsettled.clear()
    const due = this.#unsettled.due()
    for (const path of due) this.#add(path)
    if (due.length > 0) await this.#scanInTurn()
    else if (!this.#unsettled.isEmpty) this.#checkUnsettledSoon()
  }

  /** No watcher reports a drive coming or going, or getting room again, and a single file has none. */
  async #checkRoot(): Promise<void> {
    const { shares } = this.#parts
    const [row, root] = [shares.get(this.share.number), shares.rootOf(this.share)]
    const found = row && (await findRoot(row, root))
    const isEdited = found && !found.isFolder && root !== undefined && !isUnchanged(root, found)
    const isMoved = (row?.state === 'online') !== (found !== undefined)
    if (!this.#current && (isMoved || isEdited || this.#hasFailed)) this.notice(this.share.path)
  }
}
