import { hash } from 'node:crypto'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MIB, noise } from '../testing/content.ts'
import { circleOf } from '../testing/engines.ts'
import {
  areLeavesOf,
  hashPiece,
  isLayerOf,
  leavesOf,
  pieceCount,
  proofIn,
  rootOfLayer,
  treeOver,
} from './merkle.ts'

const sha = (...parts: Uint8Array[]) => hash('sha256', Buffer.concat(parts), 'buffer')

/** BEP 52 as written: one tree over all the leaves. */
function wholeTreeRoot(data: Buffer) {
  let row = Array.from({ length: Math.ceil(data.length / 16_384) }, (_, leaf) =>
    sha(data.subarray(leaf * 16_384, (leaf + 1) * 16_384)),
  )
  while (!Number.isInteger(Math.log2(row.length))) row.push(Buffer.alloc(32))
  while (row.length > 1)
    row = Array.from({ length: row.length / 2 }, (_, pair) => sha(...row.slice(2 * pair, 2 * pair + 2)))
  return row[0] as Buffer
}

function layerOf(data: Buffer) {
  return Buffer.concat(
    Array.from({ length: pieceCount(data.length) }, (_, piece) =>
      hashPiece(data.subarray(piece * MIB, (piece + 1) * MIB), data.length),
    ),
  )
}

const content = noise(6 * MIB)
const nearEdges = fc.tuple(
  fc.integer({ min: 0, max: 5 }),
  fc.constantFrom(0, 1, 2, 3, 33, 63),
  fc.integer({ min: -1, max: 1 }),
)
const sizes = fc.oneof(
  nearEdges.map(([pieces, leaves, bytes]) => Math.max(1, pieces * MIB + leaves * 16_384 + bytes)),
  fc.integer({ min: 1, max: 6 * MIB }),
)

test('a root made from pieces is the root of the whole tree', async () => {
  const property = fc.property(sizes, (size) => {
    const data = content.subarray(0, size)
    expect(rootOfLayer(layerOf(data))).toEqual(wholeTreeRoot(data))
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test('no changed bit of a piece or a layer passes, nor does a higher row of the tree', async () => {
  const data = content.subarray(0, 4 * MIB)
  const [layer, id] = [layerOf(data), wholeTreeRoot(data)]
  const flipped = (bytes: Buffer, at: number) =>
    Buffer.from(bytes).fill(
      (bytes[at % bytes.length] as number) ^ 1,
      at % bytes.length,
      (at % bytes.length) + 1,
    )
  expect(isLayerOf(layer, id, data.length)).toBe(true)
  const property = fc.property(fc.nat(), (at) => {
    expect(isLayerOf(flipped(layer, at), id, data.length)).toBe(false)
    expect(hashPiece(flipped(data.subarray(0, MIB), at), data.length)).not.toEqual(layer.subarray(0, 32))
  })
  await fc.assert(property, { seed: 2, numRuns: 40 })
  const higherRow = Buffer.concat([sha(layer.subarray(0, 64)), sha(layer.subarray(64))])
  expect(isLayerOf(higherRow, id, data.length)).toBe(false)
})

// The roots are those that libtorrent 2.0.8 gives for files whose byte i is i % 251.
test('shared files get the ids that BitTorrent v2 gives them', async () => {
  const roots = {
    0: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
    16_385: '9d7887c65d577a0237fb3c0998b87b3a62762d03796889a2caea01db914ccbb8',
    5_000_001: '78e8e54b4deb8afe641af1724d2de44c6e555e7cd0188229d46b0df246c60d83',
  }
  const large = noise(70 * MIB + 5)
  const [peer] = await circleOf('owner')
  const counting = Object.keys(roots).map((size) => [
    size,
    Uint8Array.from({ length: Number(size) }, (_, at) => at % 251),
  ])
  await peer.share('Sizes', { ...Object.fromEntries(counting), large })
  const { rows } = await peer.api.shelf.files({})
  expect(Object.fromEntries(rows.map(({ name, id }) => [name, id]))).toEqual({
    ...roots,
    large: wholeTreeRoot(large).toString('hex'),
  })
})

test.each([1, 16_385, 2 ** 20, 2 ** 20 + 1, 5 * 2 ** 20 - 9])(
  "a piece's leaves prove themselves in a file of %i bytes",
  (size) => {
    const data = Buffer.alloc(size, 'of no regular length')
    const pieces = Array.from({ length: pieceCount(size) }, (_, at) =>
      data.subarray(at * 2 ** 20, (at + 1) * 2 ** 20),
    )
    const layer = Buffer.concat(pieces.map((piece) => hashPiece(piece, size)))
    const [id, tree] = [rootOfLayer(layer), treeOver(layer)]
    for (const [piece, bytes] of pieces.entries()) {
      const [leaves, proof] = [leavesOf(bytes), proofIn(tree, piece)]
      expect(areLeavesOf({ id, size, piece }, { leaves, proof })).toBe(true)
      expect(areLeavesOf({ id, size, piece: piece ? 0 : pieces.length - 1 }, { leaves, proof })).toBe(
        pieces.length === 1,
      )
      expect(areLeavesOf({ id, size, piece }, { leaves: hashPiece(bytes, size), proof })).toBe(size === 1)
      leaves[0]! ^= 1
      expect(areLeavesOf({ id, size, piece }, { leaves, proof })).toBe(false)
    }
  },
)
