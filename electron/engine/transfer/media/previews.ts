import { UserError } from '../../../../shared/errors.ts'
import { reasonOf } from '../../lib/files/user-fs.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import { unlessAborted } from '../../lib/waiting.ts'
import type { CircleParts } from '../parts.ts'
import { Pull, type Allowance, type RangeRequest } from '../swarm/pull.ts'
import { BLOCK_BYTES } from './block-cache.ts'
import type { RemoteFile } from './remote-file.ts'

export const PIECES_AHEAD = 2
const BLOCKS_AHEAD = (PIECES_AHEAD * PIECE_BYTES) / BLOCK_BYTES
/** Nothing that was asked for can be taken back, so a seek waits for this much. */
const DEPTH = { leastBytes: 2 * BLOCK_BYTES, seconds: 0.08, roundTrips: 1.5 }
/** What downloads may ask of a holder while a player waits for it, and while a player is open and may seek. */
const WINDOWS = {
  waiting: { leastBytes: 2 ** 14, seconds: 0 },
  open: { leastBytes: 2 ** 18, seconds: 0.2, roundTrips: 2 },
}
const OPEN_MS = 300_000
/** A player that opens a film reads its start, its end and its start again, with pauses between. */
const BUSY_MS = 500
const TICK_MS = 1000
/** Longer than a holder may delay a file that was written a moment ago. */
const SILENT_MS = 10_000

/** Where one reader stands in a file, and where it will stop. */
export interface Cursor {
  readonly file: RemoteFile
  offset: number
  readonly end: number
}

interface BlockRequest extends RangeRequest {
  readonly file: RemoteFile
}

/** Fetches the blocks that one circle's readers wait for, and a few more, into the cache. */
export class Previews {
  readonly #parts: CircleParts
  readonly #cursors = new Set<Cursor>()
  readonly #pulls = new Map<string, Pull<BlockRequest>>()
  readonly #diskFaults = new WeakMap<RemoteFile, unknown>()
  #changed = Promise.withResolvers<void>()
  #searches = 0
  #readAt = -Infinity
  #ticker: NodeJS.Timeout | undefined

  constructor(parts: CircleParts) {
    const { circle } = parts
    this.#parts = parts
    parts.swarm.windowAt = (peerId) => this.#downloadWindowAt(peerId)
    circle.on('online', () => this.#cursors.forEach(({ file }) => file.forgetRefusals()))
    circle.on('offline', (peerId) => this.#pulls.get(peerId)?.close())
    circle.on('rerouted', (peerId) => this.#pulls.get(peerId)?.reopen())
    circle.lifetime.onEnd(() => clearInterval(this.#ticker))
  }

  /** The verified bytes from the cursor to the end of its block. Fetching goes on ahead of it until `release`. */
  async read(cursor: Cursor, signal: AbortSignal): Promise<Uint8Array> {
    const { blocks } = this.#parts
    const { file, offset, end } = cursor
    const block = Math.floor(offset / BLOCK_BYTES)
    if (!this.#cursors.has(cursor) && file.holder === undefined) file.forgetRefusals()
    this.#cursors.add(cursor)
    this.#readAt = performance.now()
    this.#diskFaults.delete(file)
    for (;;) {
      const changed = this.#changed.promise
      signal.throwIfAborted()
      this.#pump()
      if (blocks.has(file.content, block)) {
        const data = await blocks.get(file.content, block)
        if (data) return data.subarray(offset - block * BLOCK_BYTES, end - block * BLOCK_BYTES)
      } else if (this.#diskFaults.has(file))
        throw new UserError(`Cannot store a preview in the profile: ${reasonOf(this.#diskFaults.get(file))}.`)
      else if (file.holder === undefined) await this.#findHolder(cursor, signal)
      else await unlessAborted(changed, signal, undefined)
    }
  }

  release(cursor: Cursor): void {
    this.#cursors.delete(cursor)
  }

  #downloadWindowAt(peerId: string): Allowance | undefined {
    const pull = this.#pulls.get(peerId)
    const isBusy = pull !== undefined && (pull.requests.length > 0 || pull.silentMs < BUSY_MS)
    if (isBusy || this.#searches > 0) return WINDOWS.waiting
    return performance.now() - this.#readAt < OPEN_MS ? WINDOWS.open : undefined
  }

  async #findHolder({ file, offset }: Cursor, signal: AbortSignal): Promise<void> {
    this.#searches++
    await file.findHolder(offset, signal).finally(() => this.#searches--)
  }

  /** The blocks nearest to a cursor go first, and of those the newest cursor's. */
  #pump(): void {
    const { blocks, circle, partials } = this.#parts
    if (circle.lifetime.ended) return
    const cursors = [...this.#cursors].toReversed()
    for (let ahead = 0; ahead < BLOCKS_AHEAD; ahead++) {
      for (const { file, offset: from, end } of cursors) {
        const block = Math.floor(from / BLOCK_BYTES) + ahead
        const offset = block * BLOCK_BYTES
        if (file.holder === undefined || offset >= end || this.#diskFaults.has(file)) continue
        if (file.asked.has(block) || blocks.has(file.content, block)) continue
        if (partials.own(file.id, file.size)?.picker.has(Math.floor(offset / PIECE_BYTES)) && ahead > 0)
          continue
        const pull = this.#pulls.get(file.holder) ?? this.#open(file.holder)
        if (!pull.hasRoom) continue
        file.asked.add(block)
        void file.leavesAt(file.holder, offset)
        pull.request({ file, offset, length: Math.min(BLOCK_BYTES, file.size - offset) })
      }
    }
    for (const pull of this.#pulls.values()) void pull.ask()
  }

  #open(peerId: string): Pull<BlockRequest> {
    const { circle, disk, downThrottle } = this.#parts
    const pull = new Pull<BlockRequest>(peerId, {
      circle,
      throttle: downThrottle,
      slabs: disk.slabs,
      depth: DEPTH,
      onAnswer: (request, data) =>
        circle.lifetime.run('storing a preview', () => this.#store(peerId, request, data)),
      onClose: (unanswered) => {
        this.#pulls.delete(peerId)
        for (const { file, offset } of unanswered) {
          file.asked.delete(offset / BLOCK_BYTES)
          file.refusedBy(peerId, 'silent')
        }
        this.#wake()
      },
    })
    this.#pulls.set(peerId, pull)
    this.#ticker ??= setInterval(() => this.#tick(), TICK_MS).unref()
    return pull
  }

  async #store(peerId: string, { file, offset }: BlockRequest, data: Uint8Array | undefined): Promise<void> {
    const { blocks, disk } = this.#parts
    const fault = data ? await file.faultOf(peerId, offset, data) : 'missing'
    if (fault) file.refusedBy(peerId, fault)
    else
      await blocks
        .put(file.content, offset / BLOCK_BYTES, data!)
        .catch((error: unknown) => this.#diskFaults.set(file, error))
    if (data) disk.slabs.give(data)
    file.asked.delete(offset / BLOCK_BYTES)
    this.#pump()
    this.#wake()
    if (!fault) await this.#giveToDownload(peerId, file, Math.floor(offset / PIECE_BYTES))
  }

  /** So that a file that is played while it downloads is not fetched twice. */
  async #giveToDownload(peerId: string, { id, size, content }: RemoteFile, piece: number): Promise<void> {
    const { partials, blocks, swarm, disk } = this.#parts
    const fetch = partials.own(id, size)
    if (!fetch?.layer || fetch.picker.has(piece) || !swarm.isFetching(fetch)) return
    const data = await blocks.piece(content, size, piece)
    if (!data) return
    const slab = disk.slabs.take(data.length)
    slab.set(data)
    swarm.take(peerId, fetch.requestOf(piece), slab)
  }

  #wake(): void {
    this.#changed.resolve()
    this.#changed = Promise.withResolvers<void>()
  }

  /** A stream that is silent is closed, whether it owes data or is idle. */
  #tick(): void {
    for (const pull of this.#pulls.values()) if (pull.silentMs > SILENT_MS) pull.close()
    if (this.#pulls.size > 0) return
    clearInterval(this.#ticker)
    this.#ticker = undefined
  }
}
