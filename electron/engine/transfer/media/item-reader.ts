import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../../../shared/errors.ts'
import type { Item } from '../../../../shared/items.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import type { LocalCopies } from '../local-copies.ts'
import type { CircleParts } from '../parts.ts'
import type { Queue } from '../queue/queue.ts'
import type { Fetch } from '../swarm/fetch.ts'
import { PIECES_AHEAD, type Cursor, type Previews } from './previews.ts'
import type { RemoteFile } from './remote-file.ts'

const RETRY_MS = 50

export interface MediaParts extends CircleParts {
  readonly copies: LocalCopies
  readonly queue: Queue
  readonly previews: Previews
}

/**
 * Reads each part of a range from wherever it is at that moment: a whole file, a download's temporary file, the preview
 * cache or a member. So a player goes on when the file is kept, or its download is paused, cancelled or finished.
 */
export class ItemReader {
  readonly #parts: MediaParts
  readonly #item: Item
  readonly #cursor: Cursor
  #hasNoPreview = false
  #followed: Fetch | undefined
  #buffer: Uint8Array | undefined

  constructor(parts: MediaParts, item: Item, file: RemoteFile, start: number, end: number) {
    this.#parts = parts
    this.#item = item
    this.#cursor = { file, offset: start, end }
  }

  async *read(signal: AbortSignal): AsyncGenerator<Uint8Array> {
    const cursor = this.#cursor
    try {
      while (cursor.offset < cursor.end) {
        signal.throwIfAborted()
        const data = await this.#next(signal)
        cursor.offset += data?.length ?? 0
        if (data) yield data
        else await sleep(RETRY_MS, undefined, { signal })
      }
    } finally {
      this.#parts.previews.release(cursor)
      this.#followed?.readers?.delete(cursor)
    }
  }

  /** Nothing, if no preview can be had but a download may still bring it. */
  async #next(signal: AbortSignal): Promise<Uint8Array | undefined> {
    const { previews } = this.#parts
    const cursor = this.#cursor
    const piece = Math.floor(cursor.offset / PIECE_BYTES)
    this.#follow(this.#hasNoPreview ? piece : piece + PIECES_AHEAD + 1)
    // Before the disk is looked at, so that a download that ends meanwhile is seen as one or the other.
    const wasArriving = this.#isArriving()
    const local = await this.#readLocal(
      piece,
      Math.min(cursor.end, (piece + 1) * PIECE_BYTES) - cursor.offset,
    )
    if (local) previews.release(cursor)
    if (local || (this.#hasNoPreview && wasArriving)) return local
    return previews.read(cursor, signal).catch((error: unknown) => {
      if (!(error instanceof UserError) || !wasArriving) throw error
      this.#hasNoPreview = true
      return undefined
    })
  }

  /** Has a download of the file fetch from this piece on, which is where the preview's reading ahead ends. */
  #follow(piece: number): void {
    const { partials, swarm } = this.#parts
    const cursor = this.#cursor
    const followed = (this.#followed = partials.own(cursor.file.id, cursor.file.size))
    if (!followed || followed.readers?.get(cursor) === piece) return
    followed.readers = (followed.readers ?? new Map<object, number>()).set(cursor, piece)
    swarm.pumpSoon()
  }

  /** Whether a download is fetching this very file now. In a folder it may be far from its turn. */
  #isArriving(): boolean {
    const { copies, queue, swarm } = this.#parts
    if (this.#followed && swarm.isFetching(this.#followed)) return true
    const download = copies.downloadOf(this.#item)
    return download?.kind === 'file' && queue.runner.job(download.number) !== undefined
  }

  async #readLocal(piece: number, length: number): Promise<Uint8Array | undefined> {
    const { copies, disk } = this.#parts
    const { offset } = this.#cursor
    const path = this.#followed?.picker.has(piece)
      ? this.#followed.temporary
      : await copies.pathOf(this.#item)
    if (path === undefined) return undefined
    const into = (this.#buffer ??= new Uint8Array(
      new SharedArrayBuffer(1 + Math.min(PIECE_BYTES, this.#cursor.end - offset)),
    ))
    const isFound = (await disk.reading.run('readRanges', { reads: [{ path, offset, length }], into })) > 1
    return isFound ? into.slice(1, 1 + length) : undefined
  }
}
