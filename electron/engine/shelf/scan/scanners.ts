import { setTimeout as sleep } from 'node:timers/promises'
import { inPages } from '../../lib/batches.ts'
import type { Lifetime } from '../../lib/lifetime.ts'
import type { Circle } from '../../network/index.ts'
import type { ShelfParts } from '../parts.ts'
import type { EntryRow, ShareRow } from '../schema.ts'
import { ShareScanner } from './share-scanner.ts'

const MINUTE_MS = 60_000
const CHECKED_AT_ONCE = 16
/** The shelf is served as stored from the first moment; checking it can wait until the window is up. */
const FIRST_CHECK_MS = 1500

/** The scanners of every circle: one for each shared path, and one for a download only while it is being checked. */
export class Scanners {
  readonly #parts: ShelfParts
  readonly #lifetime: Lifetime
  readonly #scanners = new Map<number, ShareScanner>()
  #applying = 0

  constructor(parts: ShelfParts, lifetime: Lifetime) {
    this.#parts = parts
    this.#lifetime = lifetime
  }

  attach(circle: Circle): void {
    const { shares, settings, log } = this.#parts
    const { lifetime } = circle
    for (const share of shares.list(circle.number, 'shared')) {
      const scanner = this.open(circle, share)
      if (share.scan === 'first') lifetime.run('scanning', () => scanner.rescan(false))
    }
    lifetime.run('rescanning', async () => {
      for (let pause = FIRST_CHECK_MS; ; pause = settings.current.rescanMinutes * MINUTE_MS) {
        await sleep(pause, undefined, { signal: lifetime.signal, ref: false })
        await this.rescan(circle, 'timer').catch((err: unknown) => log.warn({ err }, 'a rescan failed'))
      }
    })
    const onSettings = (keys: string[]): void => {
      if (keys.includes('excluded')) this.applyKeptBack(circle)
    }
    settings.on('changed', onSettings)
    lifetime.onEnd(() => {
      settings.off('changed', onSettings)
      for (const scanner of this.#in(circle)) this.#close(scanner)
    })
  }

  async endAll(circle: Circle): Promise<void> {
    await Promise.all(this.#in(circle).map((scanner) => scanner.end()))
  }

  /** Undoes the unsharing of a path inside a shared folder. */
  reshare(circle: Circle, path: string, identity: string): void {
    if (this.#parts.keepBack.reshare(circle.id, path, identity)) this.applyKeptBack(circle)
  }

  get(share: number): ShareScanner | undefined {
    return this.#scanners.get(share)
  }

  get isScanning(): boolean {
    return this.#scanners.values().some((scanner) => scanner.isScanning)
  }

  /** Whether what is kept back has changed, and the shelf is still being looked through for it. */
  get isApplying(): boolean {
    return this.#applying > 0
  }

  /** Looks through every share and download of the circle. */
  async rescan(circle: Circle, cause: 'asked' | 'rules' | 'timer'): Promise<void> {
    const { shares } = this.#parts
    await Promise.all(
      shares.list(circle.number, 'shared').map(async (share) => {
        const scanner = this.get(share.number)
        // A share that is being read for the first time needs no periodic scan on top.
        if (cause === 'timer' && share.scan === 'first' && scanner?.isScanning) return
        await scanner?.rescan(cause === 'asked')
      }),
    )
    const downloads = inPages(CHECKED_AT_ONCE, (last?: ShareRow) =>
      circle.lifetime.ended ? [] : shares.list(circle.number, 'downloaded', last?.number, CHECKED_AT_ONCE),
    )
    for await (const step of downloads)
      await Promise.all(step.map((share) => this.checkDownload(circle, share)))
  }

  recheck(circle: Circle, { share: number, disk_path }: EntryRow, isDoubted: boolean): void {
    const share = this.#parts.shares.get(number)
    if (!share || share.state === 'arriving' || circle.lifetime.ended) return
    this.open(circle, share).notice(disk_path, isDoubted)
    if (share.origin === 'downloaded')
      circle.lifetime.run('checking a download', () => this.checkDownload(circle, share))
  }

  /** Nothing that is kept back is served from the start. This takes it out of the totals, and brings the rest back. */
  applyKeptBack(circle: Circle): void {
    const { entries, keepBack, changes } = this.#parts
    circle.lifetime.run('applying what is kept back', async () => {
      this.#applying++
      try {
        await keepBack.whenInForce
        entries.advance(circle.number)
        for (const scanner of this.#in(circle)) scanner.abortScan()
        await this.rescan(circle, 'rules')
      } finally {
        this.#applying--
        changes.notify('shelf')
      }
    })
  }

  async checkDownload(circle: Circle, share: ShareRow): Promise<void> {
    const { shares, store } = this.#parts
    if (shares.get(share.number)?.state === 'arriving') return
    const scanner = this.open(circle, share)
    // Two checks can overlap, and the first to end must not cut the other short.
    await scanner.rescan(true).finally(() => scanner.isScanning || this.#close(scanner))
    const isKeptBack =
      store.count('SELECT 1 FROM left_out WHERE share = ? AND line IS NOT NULL', share.number) > 0
    if (!circle.lifetime.ended && !shares.rootOf(share) && !isKeptBack && !scanner.isScanning)
      this.remove(share)
  }

  open(circle: Circle, share: ShareRow): ShareScanner {
    const scanner = this.get(share.number) ?? new ShareScanner(this.#parts, circle, share)
    this.#scanners.set(share.number, scanner)
    return scanner
  }

  #in(circle: Circle): ShareScanner[] {
    return [...this.#scanners.values()].filter(({ share }) => share.circle === circle.number)
  }

  #close(scanner: ShareScanner): void {
    if (this.get(scanner.share.number) === scanner) this.#scanners.delete(scanner.share.number)
    this.#lifetime.run('ending a watch', () => scanner.end())
  }

  remove(share: ShareRow): void {
    const scanner = this.get(share.number)
    if (scanner) this.#close(scanner)
    this.#parts.shares.setState(share, 'removed')
  }
}
