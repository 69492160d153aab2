import type { Circle } from '../network/circle.ts'
import { Lifetime } from '../store/lifetime.ts'
import { isWithin } from '../store/user-fs.ts'
import type { ShelfParts } from './parts.ts'
import { findRoot, Scan } from './scan.ts'
import type { ShareRow } from './schema.ts'
import { isUnchanged } from './stamp.ts'
import { Watcher } from './watcher.ts'

const BURST_MS = 500
const SETTLE_MS = 1000
const ROOT_CHECK_MS = 5000
/** Past this, looking through everything is no slower than looking up each path. */
const MAX_CHANGED_PATHS = 2000

/** Keeps one share in line with the disk: runs its scans one after another, and watches for what calls for one. */
export class Keeper {
  readonly share: ShareRow
  readonly #parts: ShelfParts
  readonly #circle: Circle
  readonly #lifetime: Lifetime
  readonly #scanSoon: () => void
  #changed: Set<string> | 'all' = new Set()
  #doubted = new Set<string>()
  #current: { scan: Scan; stop: AbortController } | undefined
  #last: Promise<void> = Promise.resolve()
  #next: Promise<void> | undefined
  readonly #watcher: Watcher | undefined

  constructor(parts: ShelfParts, circle: Circle, share: ShareRow) {
    this.share = share
    this.#parts = parts
    this.#circle = circle
    this.#lifetime = new Lifetime(parts.log)
    this.#scanSoon = this.#lifetime.coalesced(BURST_MS, 'scanning changes', () => this.#scanInTurn())
    if (share.origin !== 'shared') return
    this.#lifetime.every(ROOT_CHECK_MS, 'checking a share', () => this.#checkRoot())
    this.#watcher = new Watcher(share.path, (path) => {
      if (!isWithin(parts.profileDir, path)) this.notice(path)
    })
  }

  get pending(): { pendingFiles: number; pendingBytes: number; hashedBytes: number } {
    const { pendingFiles = 0, pendingBytes = 0, hashedBytes = 0 } = this.#current?.scan.intake ?? {}
    return { pendingFiles, pendingBytes, hashedBytes }
  }

  /** Looks through the whole share, and returns when done. */
  rescan(): Promise<void> {
    this.#changed = 'all'
    return this.#scanInTurn()
  }

  /** Returns when the scans asked for so far are over. */
  idle(): Promise<void> {
    return this.#last
  }

  notice(path: string, isDoubted = false): void {
    if (isDoubted) this.#doubted.add(path)
    if (this.#changed !== 'all' && this.#changed.add(path).size > MAX_CHANGED_PATHS) this.#changed = 'all'
    this.#scanSoon()
  }

  /** What is hashed so far stays on the shelf. Nothing more is looked at until the share is scanned again. */
  stopScanning(): void {
    this.#parts.shares.setScan(this.share, 'stopped')
    this.#current?.stop.abort()
  }

  async end(): Promise<void> {
    await this.#lifetime.end()
    await this.#last.catch(() => {})
    this.#watcher?.close()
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
    if (!row || row.scan === 'stopped') return
    const [changed, doubted, stop] = [this.#changed, this.#doubted, new AbortController()]
    const isWhole = changed === 'all' || row.scan === 'first' || row.state === 'offline'
    this.#changed = new Set()
    this.#doubted = new Set()
    const signal = AbortSignal.any([stop.signal, this.#lifetime.signal])
    const scan = new Scan(this.#parts, this.#circle, row, {
      signal,
      doubted,
      watcher: this.#watcher,
      settleMs: isWhole ? 0 : SETTLE_MS,
    })
    this.#current = { scan, stop }
    try {
      const dropUnvisited = isWhole ? this.#watcher?.beginRound() : undefined
      if (await scan.run(isWhole ? undefined : changed)) shares.setScan(row, 'done')
      else this.#watcher?.close()
      dropUnvisited?.()
      for (const path of scan.intake.unstable) this.notice(path)
    } catch (error) {
      if (!signal.aborted) throw error
    } finally {
      this.#current = undefined
      changes.notify('shelf')
    }
  }

  /** No watcher reports a drive coming or going, and a single file has none. */
  async #checkRoot(): Promise<void> {
    const { shares } = this.#parts
    const root = shares.rootOf(this.share)
    const found = await findRoot(this.share, root)
    const wasOnline = shares.get(this.share.number)?.state === 'online'
    const isEdited = found && !found.isFolder && root !== undefined && !isUnchanged(root, found)
    if (!this.#current && (wasOnline !== (found !== undefined) || isEdited)) this.notice(this.share.path)
  }
}
