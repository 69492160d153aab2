import { z } from 'zod'
import { bytesField, kindField, MAX_FILE_BYTES, nameField, sizeField } from '../../../shared/binary-fields.ts'
import type { Circle } from '../network/circle.ts'
import { decodeMessage, defineProtocol, encodeMessage } from '../network/messages.ts'
import { isSignedBy, signFor } from '../network/signatures.ts'
import type { Store } from '../store/store.ts'
import { folderId, NONCE_BYTES } from './folder-ids.ts'
import type { Gaps } from './gaps.ts'
import type { EntryRow, ShelvedRow } from './schema.ts'

const ENTRIES_PER_PART = 1000
const MAX_PARTS = 2000
export const MAX_PARTS_ASKED = 64
const MAX_PART_BYTES = 2 ** 22
/** A reply takes no further part once it holds this much. */
const REPLY_BYTES = 2 ** 16

const listingBody = z.object({
  owner: bytesField(32),
  nonce: bytesField(NONCE_BYTES),
  version: sizeField,
  name: nameField,
  part: z.int().nonnegative(),
  parts: z.int().min(1).max(MAX_PARTS),
  entries: z
    .array(
      z
        .tuple([kindField, bytesField(32), sizeField, nameField])
        .refine(([kind, , size]) => kind === 'folder' || size <= MAX_FILE_BYTES),
    )
    .max(ENTRIES_PER_PART),
})
const signedPart = z.object({ body: bytesField(1, MAX_PART_BYTES), signature: bytesField(64) })

export type SignedPart = z.infer<typeof signedPart>
/** Some of a folder's direct children, as its owner listed them. */
export type ListingPart = z.infer<typeof listingBody> & { readonly signed: SignedPart }

export const listingProtocol = defineProtocol({
  id: '/shelfmate/listing/1',
  request: z.array(z.tuple([bytesField(32), z.int().nonnegative()])).max(MAX_PARTS_ASKED),
  reply: z.array(signedPart.nullable()).max(MAX_PARTS_ASKED),
  maxRequestBytes: 4096,
  maxReplyBytes: 2 * MAX_PART_BYTES,
})

/** Nothing, unless the owner of folder `id` signed this as that part of its listing. */
export function openPart(
  circleId: string,
  id: Uint8Array,
  part: number,
  signed: SignedPart,
): ListingPart | undefined {
  try {
    const body = decodeMessage(listingBody, signed.body)
    const isAsked = folderId(body.owner, body.nonce).equals(id) && body.part === part && part < body.parts
    return isAsked && isSignedBy(body.owner, circleId, 'listing', signed) ? { ...body, signed } : undefined
  } catch {
    return undefined
  }
}

/** Serves the listings of own folders, signed on request, and the owners' listings of downloaded ones. */
export class Listings {
  readonly #store: Store
  readonly #gaps: Gaps

  constructor(store: Store, gaps: Gaps) {
    this.#gaps = gaps
    this.#store = store
  }

  attach(circle: Circle): void {
    circle.answer(listingProtocol, (asked) => {
      const reply: (SignedPart | null)[] = []
      let bytes = 0
      for (const [id, part] of asked) {
        const signed = this.#part(circle, id, part)
        reply.push(signed ?? null)
        if ((bytes += signed?.body.length ?? 0) >= REPLY_BYTES) break
      }
      return reply
    })
  }

  /** The version that would be served. */
  versionOf(circle: number, id: Uint8Array): number | undefined {
    return this.#newest(circle, id)?.served
  }

  keep(share: number, id: Uint8Array, { part, version, signed }: ListingPart): void {
    this.#store.run('DELETE FROM listings WHERE share = ? AND id = ? AND version != ?', share, id, version)
    this.#store.run(
      'REPLACE INTO listings VALUES (?, ?, ?, ?, ?, ?)',
      share,
      id,
      part,
      version,
      signed.body,
      signed.signature,
    )
  }

  // Before its first scan is over, a folder's listing would pass for the whole of it.
  #newest(circle: number, id: Uint8Array): (ShelvedRow & { served: number }) | undefined {
    return this.#store.get(
      `SELECT *, iif(nonce IS NULL, (SELECT version FROM listings WHERE share = shelved.share AND id = shelved.id), version) AS served
       FROM shelved WHERE id = ? AND circle = ? AND kind = 'folder' AND scan != 'first' AND served IS NOT NULL
       ORDER BY served DESC, number LIMIT 1`,
      id,
      circle,
    )
  }

  #part(circle: Circle, id: Uint8Array, part: number): SignedPart | undefined {
    const folder = this.#newest(circle.number, id)
    if (!folder || this.#gaps.areIn(folder.number)) return undefined
    const { nonce, version, name, number, share } = folder
    if (nonce === null)
      return this.#store.get(
        'SELECT body, signature FROM listings WHERE share = ? AND id = ? AND part = ?',
        share,
        id,
        part,
      )

    const parts = Math.max(
      1,
      Math.ceil(
        this.#store.count('SELECT count(*) FROM entries WHERE parent = ?', number) / ENTRIES_PER_PART,
      ),
    )
    if (part >= parts) return undefined
    const children = this.#store.all<EntryRow>(
      'SELECT kind, id, size, name FROM entries WHERE parent = ? ORDER BY sort_key LIMIT ? OFFSET ?',
      number,
      ENTRIES_PER_PART,
      part * ENTRIES_PER_PART,
    )
    const entries = children.map((child): ListingPart['entries'][number] => [
      child.kind,
      child.id,
      child.size,
      child.name,
    ])
    const body = encodeMessage(listingBody, {
      owner: circle.privateKey.publicKey.raw,
      nonce,
      version,
      name,
      part,
      parts,
      entries,
    })
    return { body, signature: signFor(circle, 'listing', body) }
  }
}
