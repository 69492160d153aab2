import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../../../shared/errors.ts'
import type { Item } from '../../../../shared/items.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import type { LocalCopies } from '../local-copies.ts'
import type { CircleParts } from '../parts.ts'
import type { Queue } from '../queue/queue.ts'
import type { Fetch } from '../swarm/fetch.ts'
import { BLOCK_BYTES } from './block-cache.ts'
import type { Cursor, Previews } from './previews.ts'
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
  readonly #end: number
  /** A download's piece is long in coming, so the one that a player has just sought is previewed too. */
  #soughtPiece: number | undefined
  #followed: Fetch | undefined
  #buffer: Uint8Array | undefined

  constructor(parts: MediaParts, item: Item, file: RemoteFile, start: number, end: number) {
    this.#parts = parts
    this.#item = item
    this.#cursor = { file, offset: start, end }
    this.#end = end
    if (item.size > PIECE_BYTES) this.#soughtPiece = Math.floor(start / PIECE_BYTES)
  }

  async *read(signal: AbortSignal): AsyncGenerator<Uint8Array> {
    const cursor = this.#cursor
    try {
      while (cursor.offset < this.#end) {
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

  /** Nothing, while a download is about to bring it. */
  async #next(signal: AbortSignal): Promise<Uint8Array | undefined> {
    const { previews, blocks } = this.#parts
    const cursor = this.#cursor
    const piece = Math.floor(cursor.offset / PIECE_BYTES)
    const pieceEnd = Math.min(this.#end, (piece + 1) * PIECE_BYTES)
    this.#follow(piece)
    // In this order, so that a download that ends meanwhile is seen as one or the other.
    const isArriving = this.#isArriving()
    const local = await this.#readLocal(piece, pieceEnd - cursor.offset)
    const isCached = blocks.has(cursor.file.content, Math.floor(cursor.offset / BLOCK_BYTES))
    if (local || (isArriving && !isCached && piece !== this.#soughtPiece)) {
      previews.release(cursor)
      return local
    }
    if (!isArriving) cursor.end = this.#end
    else
      cursor.end =
        piece === this.#soughtPiece
          ? pieceEnd
          : Math.min(pieceEnd, cursor.offset - (cursor.offset % BLOCK_BYTES) + BLOCK_BYTES)
    return previews.read(cursor, signal).catch((error: unknown) => {
      if (!isArriving || !(error instanceof UserError)) throw error
      return (this.#soughtPiece = undefined)
    })
  }

  /** Has a download of the file fetch from this piece on. */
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
      new SharedArrayBuffer(1 + Math.min(PIECE_BYTES, this.#end - offset)),
    ))
    const isFound = (await disk.reading.run('readRanges', { reads: [{ path, offset, length }], into })) > 1
    return isFound ? into.slice(1, 1 + length) : undefined
  }
}
