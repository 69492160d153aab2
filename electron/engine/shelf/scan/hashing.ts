import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import { HASH_BYTES, PIECE_BYTES, pieceCount } from '../../lib/merkle.ts'
import type { ShelfParts } from '../parts.ts'
import type { HashFailure, Span } from '../shelf.worker.ts'
import type { Stamp } from '../../lib/files/stamp.ts'

export const HASHING_THREADS = Math.min(4, availableParallelism())
const PIECES_PER_TASK = 32
/** A larger file is hashed by all threads together. */
export const BYTES_PER_TASK = PIECES_PER_TASK * PIECE_BYTES

export interface UnhashedFile extends Stamp {
  readonly disk_path: string
  readonly size: number
}

export type Hashed = { readonly id: Uint8Array } | HashFailure

interface Progress {
  readonly signal: AbortSignal
  onBytes(bytes: number): void
}

function spanOf({ disk_path: path, size, stamp, changed }: UnhashedFile, firstPiece: number): Span {
  return {
    path,
    size,
    stamp,
    changed,
    firstPiece,
    pieces: Math.min(PIECES_PER_TASK, pieceCount(size) - firstPiece),
  }
}

async function largeLayer(
  { workers }: ShelfParts,
  file: UnhashedFile,
  progress: Progress,
): Promise<Uint8Array | HashFailure> {
  const layer = new Uint8Array(pieceCount(file.size) * HASH_BYTES)
  const starts = Array.from(
    { length: Math.ceil(file.size / BYTES_PER_TASK) },
    (_, task) => task * PIECES_PER_TASK,
  )
  let failure: HashFailure | undefined
  await pLimit(HASHING_THREADS + 1).map(starts, async (firstPiece) => {
    if (!failure && !progress.signal.aborted) {
      const [hashes] = await workers.run('hashSpans', [spanOf(file, firstPiece)])
      if (hashes instanceof Uint8Array) layer.set(hashes, firstPiece * HASH_BYTES)
      else failure = hashes
    }
    progress.onBytes(Math.min(BYTES_PER_TASK, file.size - firstPiece * PIECE_BYTES))
  })
  progress.signal.throwIfAborted()
  return failure ?? layer
}

/** Takes one large file, or several that together are not. Stores their layers. */
export async function hashFiles(
  parts: ShelfParts,
  files: UnhashedFile[],
  progress: Progress,
): Promise<Hashed[]> {
  const large = files.find(({ size }) => size > BYTES_PER_TASK)
  const layers = large
    ? [await largeLayer(parts, large, progress)]
    : await parts.workers.run(
        'hashSpans',
        files.map((file) => spanOf(file, 0)),
      )
  if (!large) progress.onBytes(files.reduce((sum, { size }) => sum + size, 0))
  return Promise.all(
    layers.map(async (layer, index): Promise<Hashed> => {
      if (!(layer instanceof Uint8Array)) return layer
      const { size } = files[index] as UnhashedFile
      const id = size > PIECE_BYTES ? await parts.workers.run('rootOfLayer', layer) : layer
      if (size > PIECE_BYTES) parts.layers.put(id, size, layer)
      return { id }
    }),
  )
}
