import { LRUCache } from 'lru-cache'
import {
  PIECE_BYTES,
  pieceLength,
  proofIn,
  treeOver,
  type PieceLeaves,
  type PieceRef,
} from '../../lib/merkle.ts'
import type { Read } from '../disk/reading.worker.ts'
import type { CircleParts } from '../parts.ts'
import { contentKey } from '../swarm/fetch.ts'

const TREES_KEPT = 8

/** Gives a piece's leaf hashes with their proof, so that a reader can check a block of it with nothing but the file's id. */
export class Proofs {
  readonly #parts: CircleParts
  /** A film's takes milliseconds to build, and is wanted for each piece. */
  readonly #trees = new LRUCache<string, Buffer[]>({ max: TREES_KEPT })

  constructor(parts: CircleParts) {
    this.#parts = parts
  }

  /** `readOf` says where a range may be read from, if it may. */
  async of(
    { id, size, piece }: PieceRef,
    readOf: (offset: number, length: number) => Read | null,
  ): Promise<PieceLeaves | null> {
    const length = pieceLength(size, piece)
    const read = length > 0 ? readOf(piece * PIECE_BYTES, length) : null
    const tree = read && this.#treeOf(id, size)
    const leaves = tree && (await this.#parts.disk.reading.run('hashLeaves', read))
    return leaves ? { leaves, proof: proofIn(tree, piece) } : null
  }

  #treeOf(id: Uint8Array, size: number): Buffer[] | undefined {
    if (size <= PIECE_BYTES) return []
    const key = contentKey(id, size)
    const layer = this.#trees.has(key) ? undefined : this.#parts.shelf.layers.get(id, size)
    if (layer) this.#trees.set(key, treeOver(layer))
    return this.#trees.get(key)
  }
}
