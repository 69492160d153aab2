import { hash } from 'node:crypto'
import { z } from 'zod'
import {
  bytesField,
  kindField,
  MAX_FILE_BYTES,
  nameField,
  sizeField,
} from '../../../../shared/binary-fields.ts'
import { decodeMessage, defineProtocol, isSignedBy } from '../../network/index.ts'
import { folderId, NONCE_BYTES } from '../folder-ids.ts'
import { MAX_PENDING } from '../scan/unsettled.ts'

export const MAX_PARTS_ASKED = 64
const MAX_ENTRIES = 10_000
const MAX_CHUNKS = 20_000
const MAX_PART_BYTES = 2 ** 22
const DIGEST_BYTES = 32

/** Stands for a pending file whose name is not given. No file can be called this. */
export const UNNAMED = '/'

/** Some of a folder's direct children. */
export const chunkBody = z.object({
  nonce: bytesField(NONCE_BYTES),
  entries: z
    .array(
      z
        .tuple([kindField, bytesField(32), sizeField, nameField])
        .refine(([kind, , size]) => kind === 'folder' || size <= MAX_FILE_BYTES),
    )
    .max(MAX_ENTRIES),
  /** For a file, when it was last changed, in epoch milliseconds. For a folder, its least version, or 0. */
  dates: z.array(z.int()).max(MAX_ENTRIES).optional(),
})

export const headBody = chunkBody.extend({
  owner: bytesField(32),
  version: sizeField,
  name: nameField,
  /** The head and its chunks. */
  parts: z.int().min(1),
  /** Of the chunks that hold a large folder's children, one after another. */
  digests: bytesField(DIGEST_BYTES, DIGEST_BYTES * MAX_CHUNKS).optional(),
  /** Files of this folder that have no id yet, each with whether it keeps changing. */
  pending: z
    .array(z.tuple([nameField, z.boolean()]))
    .max(MAX_PENDING)
    .optional(),
  /** Whether its owner stopped its scan, so that it may have further files. */
  isPartial: z.boolean().optional(),
})
/** A chunk's signature is empty, since the head vouches for it. */
const signedPart = z.object({ body: bytesField(1, MAX_PART_BYTES), signature: bytesField(0, 64) })

/** Part 0 is the head. */
export type PartAsked = [folder: Uint8Array, part: number]
export type SignedPart = z.infer<typeof signedPart>
export type ListingChunk = z.infer<typeof chunkBody>
export type ListingHead = z.infer<typeof headBody>

export const listingProtocol = defineProtocol({
  id: '/shelfmate/listing/2',
  request: z.array(z.tuple([bytesField(32), z.int().nonnegative()])).max(MAX_PARTS_ASKED),
  reply: z.array(signedPart.nullable()).max(MAX_PARTS_ASKED),
  maxRequestBytes: 4096,
  maxReplyBytes: 2 * MAX_PART_BYTES,
})

export function digestOf(body: Uint8Array): Buffer {
  return hash('sha256', body, 'buffer')
}

/** The number by which a chunk is asked for. */
export function partOf(digest: Uint8Array): number {
  return 1 + Buffer.from(digest.buffer, digest.byteOffset, 6).readUIntBE(0, 6)
}

export function digestsIn({ digests = new Uint8Array() }: ListingHead): Uint8Array[] {
  return Array.from({ length: digests.length / DIGEST_BYTES }, (_, at) =>
    digests.subarray(at * DIGEST_BYTES, (at + 1) * DIGEST_BYTES),
  )
}

/** Nothing, unless the owner of folder `id` signed this as the head of its listing. */
export function openHead(circleId: string, id: Uint8Array, signed: SignedPart): ListingHead | undefined {
  try {
    const head = decodeMessage(headBody, signed.body)
    const isAsked = folderId(head.owner, head.nonce).equals(id) && head.parts === 1 + digestsIn(head).length
    return isAsked && isSignedBy(head.owner, circleId, 'listing', signed) ? head : undefined
  } catch {
    return undefined
  }
}

export function openChunk(digest: Uint8Array, { body }: SignedPart): ListingChunk | undefined {
  try {
    return digestOf(body).equals(digest) ? decodeMessage(chunkBody, body) : undefined
  } catch {
    return undefined
  }
}
