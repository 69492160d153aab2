import { z } from 'zod'
import { bytesField, hexField, itemField } from '../../../shared/binary-fields.ts'
import { type NamedItem, MAX_KEYS_ASKED } from '../catalog/index.ts'
import { defineProtocol } from '../network/index.ts'
import { CARD_SIZE, HANDLE_BYTES, sealCard, TAG_BYTES, type Card, type Tag } from './cards/card.ts'
import { TABLE_SIZE } from './cards/card-set.ts'
import { WORK_KINDS } from '../../../shared/works.ts'

export const MAX_CARDS_SENT = 128
const MAX_WORK_BYTES = 2000
const KIB = 1024
/** Below the usual, since one message can cost a hundred signature checks or a pass over all cards. */
const RATE = { perSecond: 50, burst: 500 }

const tagField = hexField(TAG_BYTES)
const handleField = hexField(HANDLE_BYTES)
const signerField = hexField(32)
const signatureField = bytesField(64)
const wordField = z.uint32()
const stampField = z.tuple([handleField, wordField, wordField])

/** Tags as they are signed and stored: one after another, with nothing between. */
export function packTags(tags: Iterable<Tag>): Buffer {
  return Buffer.from([...tags].join(''), 'hex')
}

export function unpackTags(bytes: Uint8Array): Tag[] {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  return Array.from({ length: Math.floor(bytes.length / TAG_BYTES) }, (_, index) =>
    buffer.toString('hex', index * TAG_BYTES, (index + 1) * TAG_BYTES),
  )
}

const packedCards = z.object({
  tags: bytesField(0, MAX_CARDS_SENT * CARD_SIZE * TAG_BYTES),
  cards: z
    .array(
      z.tuple([signerField, wordField.min(1), wordField, z.array(wordField).max(CARD_SIZE), signatureField]),
    )
    .max(MAX_CARDS_SENT),
})
type PackedCards = z.infer<typeof packedCards>

/** Cards that travel together share most tags, so each tag is sent once and a card is the gaps between its own. */
function packCards(cards: Card[]): PackedCards {
  const tags = [...new Set(cards.flatMap((card) => [...card.tags]))].toSorted()
  const places = new Map(tags.map((tag, place) => [tag, place]))
  return {
    tags: packTags(tags),
    cards: cards.map(({ signer, version, day, tags: own, signature }) => {
      const ownPlaces = [...own].map((tag) => places.get(tag)!)
      const gaps = ownPlaces.map((place, index) => place - (ownPlaces[index - 1] ?? -1) - 1)
      return [signer, version, day, gaps, signature]
    }),
  }
}

function unpackCards(packed: PackedCards): Card[] {
  const tags = unpackTags(packed.tags)
  if (tags.some((tag, place) => place > 0 && tag <= tags[place - 1]!))
    throw new Error('Tags are out of order')
  return packed.cards.map(([signer, version, day, gaps, signature]) => {
    let place = -1
    const own = gaps.map((gap) => tags[(place += gap + 1)]!)
    if (place >= tags.length) throw new Error('A card lists a tag that was not sent')
    // A copy, or the card would keep the whole message in memory.
    return sealCard({ signer, version, day, tags: new Set(own) }, Uint8Array.from(signature))
  })
}

const cardsField = z.codec(packedCards, z.custom<Card[]>(), { decode: unpackCards, encode: packCards })

export const tablesProtocol = defineProtocol({
  id: '/shelfmate/tables/1',
  request: z.array(z.tuple([tagField, wordField])).max(MAX_KEYS_ASKED),
  reply: z.object({
    differing: z.array(tagField).max(MAX_KEYS_ASKED),
    stamps: z.array(stampField).max(MAX_KEYS_ASKED * TABLE_SIZE),
  }),
  maxRequestBytes: KIB,
  maxReplyBytes: 64 * KIB,
  rate: RATE,
})

export const cardsProtocol = defineProtocol({
  id: '/shelfmate/cards/1',
  request: z.object({ stamps: z.array(stampField).max(MAX_CARDS_SENT), cards: cardsField }),
  reply: z.object({ wanted: z.array(handleField).max(MAX_CARDS_SENT), cards: cardsField }),
  maxRequestBytes: 320 * KIB,
  maxReplyBytes: 320 * KIB,
  rate: RATE,
})

const textField = z.string().min(1).max(1000)
const workField = z.object({
  kind: z.enum(WORK_KINDS),
  title: textField,
  creator: textField.nullable(),
  year: z.int().nullable(),
  genres: z.array(textField).max(4),
  only: z.array(textField).min(1).max(200).optional(),
})

/** Whether members would accept the name. */
export function fitsInName({ kind, work }: NamedItem): boolean {
  if (!work) return true
  const isShort = Buffer.byteLength(JSON.stringify(work)) <= MAX_WORK_BYTES
  return (
    isShort &&
    work.title !== '' &&
    work.creator !== '' &&
    !work.genres.includes('') &&
    (kind === 'folder' || !work.only)
  )
}

const namedField = itemField.extend({ work: workField.optional() }).refine(fitsInName)

export const namesProtocol = defineProtocol({
  id: '/shelfmate/labels/2',
  request: z.array(tagField).max(MAX_KEYS_ASKED),
  reply: z
    .array(z.object({ signer: signerField, item: namedField, signature: signatureField }))
    .max(MAX_KEYS_ASKED),
  maxRequestBytes: KIB,
  maxReplyBytes: 192 * KIB,
  rate: RATE,
})
