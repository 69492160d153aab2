// BitTorrent v2 (BEP 52) trees: SHA-256 over 16 KiB leaves, padded with zero hashes to a power of two.
import { hash } from 'node:crypto'

export const HASH_BYTES = 32
export const PIECE_BYTES = 2 ** 20
const LEAF_BYTES = 2 ** 14
const LEAVES_PER_PIECE = PIECE_BYTES / LEAF_BYTES

export function pieceCount(size: number): number {
  return Math.max(1, Math.ceil(size / PIECE_BYTES))
}

export function pieceLength(size: number, piece: number): number {
  return Math.min(PIECE_BYTES, size - piece * PIECE_BYTES)
}

// A digest as a string costs half of what one in a new Buffer does, and there is one for every 8 KiB.
function hashInto(target: Buffer, index: number, data: Uint8Array): void {
  target.write(hash('sha256', data, 'binary'), index * HASH_BYTES, 'binary')
}

/** Folds a row of hashes, a power of two long, into its root. The row is overwritten. */
function reduce(row: Buffer): Buffer {
  for (let width = row.length / HASH_BYTES; width > 1; width /= 2) {
    for (let pair = 0; pair < width / 2; pair++) {
      hashInto(row, pair, row.subarray(pair * 2 * HASH_BYTES, (pair + 1) * 2 * HASH_BYTES))
    }
  }
  return row.subarray(0, HASH_BYTES)
}

function powerOfTwoFrom(count: number): number {
  return count <= 1 ? 1 : 2 ** (32 - Math.clz32(count - 1))
}

function leafCount(length: number): number {
  return Math.max(1, Math.ceil(length / LEAF_BYTES))
}

/** The hashes of the leaves of some data, end to end. `width` pads them with zero hashes. */
export function leavesOf(data: Uint8Array, width = leafCount(data.length)): Buffer {
  const leaves = leafCount(data.length)
  const row = Buffer.allocUnsafe(HASH_BYTES * width).fill(0, leaves * HASH_BYTES)
  for (let leaf = 0; leaf < leaves; leaf++)
    hashInto(row, leaf, data.subarray(leaf * LEAF_BYTES, (leaf + 1) * LEAF_BYTES))
  return row
}

/** Of a piece's leaf hashes, those of a range in it that starts at a leaf. */
export function leavesIn(leaves: Uint8Array, offset: number, length: number): Uint8Array {
  const first = offset / LEAF_BYTES
  return leaves.subarray(first * HASH_BYTES, (first + leafCount(length)) * HASH_BYTES)
}

function widthOfPiece(size: number): number {
  return size > PIECE_BYTES ? LEAVES_PER_PIECE : powerOfTwoFrom(leafCount(size))
}

/** The hash of one piece of a file of `size` bytes. For a file of one piece it is the file's id. */
export function hashPiece(data: Uint8Array, size: number): Buffer {
  return reduce(leavesOf(data, widthOfPiece(size > PIECE_BYTES ? size : data.length)))
}

const PADDING_PIECE = reduce(Buffer.alloc(LEAVES_PER_PIECE * HASH_BYTES))

function padded(layer: Uint8Array): Buffer {
  const row = Buffer.alloc(HASH_BYTES * powerOfTwoFrom(layer.length / HASH_BYTES), PADDING_PIECE)
  row.set(layer)
  return row
}

/** A file's id from its layer: the hashes of its pieces, end to end. */
export function rootOfLayer(layer: Uint8Array): Buffer {
  return Buffer.from(reduce(padded(layer)))
}

/** The size fixes the depth of the tree, so a higher row of it cannot pass for the layer. */
export function isLayerOf(layer: Uint8Array, id: Uint8Array, size: number): boolean {
  return layer.length === pieceCount(size) * HASH_BYTES && rootOfLayer(layer).equals(id)
}

export function hashInLayer(layer: Uint8Array, piece: number): Uint8Array {
  return layer.subarray(piece * HASH_BYTES, (piece + 1) * HASH_BYTES)
}

export interface PieceRef {
  readonly id: Uint8Array
  readonly size: number
  readonly piece: number
}

export interface PieceLeaves {
  readonly leaves: Uint8Array
  /** The hash beside the piece's own in each row, from the layer up. */
  readonly proof: Uint8Array
}

/** The rows of a file's tree from its layer up, without the root. */
export function treeOver(layer: Uint8Array): Buffer[] {
  const rows: Buffer[] = []
  for (let row = padded(layer); row.length > HASH_BYTES;) {
    rows.push(row)
    const above = Buffer.alloc(row.length / 2)
    for (let pair = 0; pair < above.length / HASH_BYTES; pair++)
      hashInto(above, pair, row.subarray(pair * 2 * HASH_BYTES, (pair + 1) * 2 * HASH_BYTES))
    row = above
  }
  return rows
}

export function proofIn(tree: Buffer[], piece: number): Buffer {
  return Buffer.concat(tree.map((row, height) => hashInLayer(row, (piece >> height) ^ 1)))
}

/** The size fixes how many leaves and rows there are, so no other part of the tree can pass for them. */
export function areLeavesOf({ id, size, piece }: PieceRef, { leaves, proof }: PieceLeaves): boolean {
  const rows = Math.log2(powerOfTwoFrom(pieceCount(size)))
  const count = leafCount(pieceLength(size, piece))
  if (leaves.length !== count * HASH_BYTES || proof.length !== rows * HASH_BYTES) return false
  let node = reduce(Buffer.concat([leaves], widthOfPiece(size) * HASH_BYTES))
  for (let height = 0; height < rows; height++) {
    const beside = hashInLayer(proof, height)
    node = reduce(Buffer.concat((piece >> height) & 1 ? [beside, node] : [node, beside]))
  }
  return node.equals(id)
}
