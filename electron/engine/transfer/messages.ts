import { z } from 'zod'
import { bytesField, MAX_FILE_BYTES, peerIdField, sizeField } from '../../../shared/binary-fields.ts'
import { defineProtocol } from '../network/index.ts'
import { PIECE_BYTES } from '../lib/merkle.ts'

export const PULL_PROTOCOL = '/shelfmate/pull/1'
export const MAX_RANGES = 1024
export const MAX_RANGES_BYTES = 65_536
export const LAYER_SLICE_BYTES = 2 ** 20

const id = bytesField(32)
const fileSize = sizeField.max(MAX_FILE_BYTES)

const range = z
  .tuple([id, fileSize, sizeField, z.int().min(1).max(PIECE_BYTES)])
  .refine(
    ([, size, offset, length]) => offset + length <= size && (offset % PIECE_BYTES) + length <= PIECE_BYTES,
  )
/** How many bytes have arrived on this stream so far, and the ranges wanted next. */
export const pullMessage = z.tuple([sizeField, z.array(range).min(1).max(MAX_RANGES)])
/** Id, size, offset and length. It lies within one piece. */
export type Range = z.infer<typeof range>

export const layerProtocol = defineProtocol({
  id: '/shelfmate/layer/1',
  request: z.object({ id, size: fileSize, offset: sizeField }),
  reply: bytesField(1, LAYER_SLICE_BYTES).nullable(),
  maxRequestBytes: 128,
  maxReplyBytes: LAYER_SLICE_BYTES + 16,
  // One for each photo of a large folder.
  rate: { perSecond: 2000, burst: 4000 },
})

/** A piece's leaf hashes, with which a reader checks blocks that are much smaller than the piece. */
export const leavesProtocol = defineProtocol({
  id: '/shelfmate/leaves/1',
  request: z.object({ id, size: fileSize, piece: sizeField }),
  reply: z.object({ leaves: bytesField(32, 2048), proof: bytesField(0, 640) }).nullable(),
  maxRequestBytes: 128,
  maxReplyBytes: 4096,
  // Each answer reads and hashes a piece.
  rate: { perSecond: 200, burst: 400 },
})

/** When the holder's file was last changed, in epoch milliseconds. A folder's files have their dates in its listing. */
export const dateProtocol = defineProtocol({
  id: '/shelfmate/date/1',
  request: z.object({ id, size: fileSize }),
  reply: z.int().nullable(),
  maxRequestBytes: 128,
  maxReplyBytes: 16,
})

/** Asks for the version of a folder's listing, on behalf of a follow. */
export const followProtocol = defineProtocol({
  id: '/shelfmate/follow/1',
  request: id,
  reply: sizeField.nullable(),
  maxRequestBytes: 64,
  maxReplyBytes: 16,
  // One for each followed folder, when a member connects.
  rate: { perSecond: 100, burst: 2000 },
})

export const MAX_FILES_ANNOUNCED = 16
export const MAX_TAKERS = 16

/** Tells a holder that these files are being downloaded openly, and asks who else has said so. */
export const takersProtocol = defineProtocol({
  id: '/shelfmate/takers/1',
  request: z.array(z.tuple([id, fileSize])).max(MAX_FILES_ANNOUNCED),
  reply: z.array(peerIdField).max(MAX_TAKERS),
  maxRequestBytes: 1024,
  maxReplyBytes: 1024,
})

/** Tells a holder that its bytes did not match their hash, so that it can check its file. */
export const doubtProtocol = defineProtocol({
  id: '/shelfmate/doubt/1',
  request: z.object({ id, size: fileSize }),
  reply: z.null(),
  maxRequestBytes: 128,
  maxReplyBytes: 16,
})
