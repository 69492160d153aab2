import { Backoff } from '../../lib/backoff.ts'
import { inBatches, inPages } from '../../lib/batches.ts'
import type { CircleParts } from '../parts.ts'
import type { DownloadRow } from '../schema.ts'
import { wantedOf } from './download-rows.ts'
import { listedParts, metBy, needsOf, sampleOf, type Need } from './needs.ts'
import { isWorthReading } from './waits.ts'

const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 15_000
const DOWNLOADS_PER_ROUND = 500
const DOWNLOADS_PER_STEP = 50
/** How many waiting downloads have their holders dialled in one round. */
const DIALLED_PER_ROUND = 8
/** A partial copy is in nobody's list, so now and then an open download is named to everyone. */
const EVERYONE_EVERY_MS = 300_000

/** Asks for holders of the downloads that wait: each member as it comes online, and the likely ones in rounds that grow further apart. */
export class WaitingDownloads {
  readonly #parts: CircleParts
  readonly #wake: (download: number) => void
  readonly #answered = new Set<string>()
  readonly #backoff = new Backoff(FIRST_PAUSE_MS, LONGEST_PAUSE_MS, 1.5)
  /** Set from when a round is scheduled until it ends. */
  #timer: NodeJS.Timeout | undefined
  #after = 0
  #everyoneAt = performance.now()

  /** `wake` is called for each download that can go on. */
  constructor(parts: CircleParts, wake: (download: number) => void) {
    this.#parts = parts
    this.#wake = wake
    const { circle, core } = parts
    circle.on('online', (peerId) => circle.lifetime.run('asking a newcomer', () => this.#askForAll(peerId)))
    circle.on('offline', (peerId) => this.#answered.delete(peerId) && core.changes.notify('downloads'))
    circle.lifetime.onEnd(() => clearTimeout(this.#timer))
  }

  /** Starts the rounds, unless they are running. They end when nothing waits. */
  start(): void {
    const { lifetime } = this.#parts.circle
    if (this.#timer || lifetime.ended) return
    const round = (): void => lifetime.run('asking for holders', () => this.#round())
    this.#timer = setTimeout(round, this.#backoff.next()).unref()
  }

  /** Whether the member has said, since it came online, which of the waiting items it holds. */
  hasAnswered(peerId: string): boolean {
    return this.#answered.has(peerId)
  }

  async #round(): Promise<void> {
    const { circle, holders, shelf } = this.#parts
    try {
      const waiting = await this.#page(this.#after)
      this.#after = waiting.length === DOWNLOADS_PER_ROUND ? waiting.at(-1)!.number : 0
      const start = Math.floor(Math.random() * Math.max(0, waiting.length - DIALLED_PER_ROUND + 1))
      for (const download of waiting.slice(start, start + DIALLED_PER_ROUND))
        circle.lifetime.run('finding holders', () => holders.connect(wantedOf(download)))
      // A folder on the user's own shelf is copied from there.
      for (const download of waiting.filter(({ kind }) => kind === 'folder')) {
        const version = shelf.listings.versionOf(circle.number, download.id)
        if (version !== undefined && isWorthReading(download, version)) this.#wake(download.number)
      }
      for (const download of waiting)
        if (await listedParts(this.#parts, download)) this.#wake(download.number)
      const isForEveryone = performance.now() - this.#everyoneAt > EVERYONE_EVERY_MS
      if (isForEveryone && this.#after === 0) this.#everyoneAt = performance.now()
      await this.#askEach(circle.onlinePeers(), waiting, isForEveryone)
    } finally {
      this.#timer = undefined
      if (this.#isEmpty()) this.#backoff.reset()
      else this.start()
    }
  }

  async #askForAll(peerId: string): Promise<void> {
    for await (const waiting of inPages<DownloadRow>(DOWNLOADS_PER_ROUND, (last) =>
      this.#page(last?.number),
    )) {
      if (!this.#parts.circle.isOnline(peerId)) return
      await this.#askEach([peerId], waiting, true)
    }
  }

  /** A private download is named only to those who are likely to hold it, or whose lists cannot be had. */
  async #askEach(peers: string[], waiting: DownloadRow[], isForEveryone: boolean): Promise<void> {
    const { listed, core } = this.#parts
    if (waiting.some(({ is_private }) => is_private)) await listed.catchUp()
    const unlisted = listed.unlisted()
    const needsByPeer = new Map(peers.map((peerId): [string, Need[]] => [peerId, []]))
    for (const step of inBatches(waiting, DOWNLOADS_PER_STEP)) {
      for (const download of step) {
        const asked =
          isForEveryone && !download.is_private
            ? peers
            : new Set([...listed.likely(wantedOf(download), sampleOf(this.#parts, download)), ...unlisted])
        const needs = needsOf(this.#parts, download)
        for (const peerId of asked) needsByPeer.get(peerId)?.push(...needs)
      }
      await core.store.yieldTurn()
    }
    await Promise.all([...needsByPeer].map(([peerId, needs]) => this.#ask(peerId, needs)))
  }

  async #ask(peerId: string, needs: Need[]): Promise<void> {
    const { circle, core } = this.#parts
    const met = await metBy(this.#parts, peerId, needs)
    if (!met) return void this.#answered.delete(peerId)
    core.store.transaction(() => met.forEach(({ download }) => this.#wake(download.number)))
    if (needs.length === 0 || this.#answered.has(peerId) || !circle.isOnline(peerId)) return
    this.#answered.add(peerId)
    core.changes.notify('downloads')
  }

  #isEmpty(): boolean {
    const sql = `SELECT 1 FROM downloads WHERE circle = ? AND state = 'waiting'`
    return this.#parts.core.store.count(sql, this.#parts.circle.number) === 0
  }

  async #page(after = 0): Promise<DownloadRow[]> {
    const { core, circle } = this.#parts
    const sql = `SELECT * FROM downloads WHERE number > ? AND +circle = ? AND state = 'waiting' ORDER BY number LIMIT ?`
    return this.#isEmpty() ? [] : core.store.query(sql, after, circle.number, DOWNLOADS_PER_ROUND)
  }
}
