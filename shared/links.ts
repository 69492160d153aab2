import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js'
import { fromHex } from '@exodus/bytes/hex.js'
import { decodeFirst, encode } from 'cborg'
import { z } from 'zod'
import { hexField, idField, kindField, nameField, peerIdField, sizeField } from './binary-fields.ts'
import { UserError } from './errors.ts'
import {
  packInvite,
  unpackInvite,
  unpackSecretInvite,
  type Invite,
  type Reply,
  type TicketInvite,
} from './invite-fields.ts'
import { itemKey, type Item } from './items.ts'
import { LINK_SCHEME, linkTexts } from './link-text.ts'
import { packLines, unpackLines } from './selection.ts'

export { MAX_INVITE_MEMBERS, MAX_MEMBER_ADDRESSES, type Contact } from './invite-fields.ts'

/** The newest of each type. Every earlier one is still read. */
const LINK_VERSIONS = { join: 2, item: 2 }
const MAX_LINK_LENGTH = 32_768
const MAX_MESSAGE_LENGTH = 500_000
const DAMAGED = 'This link is cut short or damaged. Copy the whole link and try again.'
const NOT_A_LINK = 'This is not a Shelfmate link. Links start with shelfmate://join/ or shelfmate://item/.'
export const MAX_LINK_HOLDERS = 4

export interface ItemLink {
  /** The item is only ever asked for in this circle, so no other circle learns its id. */
  readonly circleId: string
  readonly item: Item
  /** Peers that held the item when the link was made. */
  readonly holders: string[]
  /**
   * Of a work that is part of a folder: its files, as lines of a selection. The item's `name` and `size` are then the
   * work's, and it is saved as a folder of its own.
   */
  readonly only?: readonly string[]
  /** The name of a folder to save it in, below the download folder, such as an album's artist. */
  readonly within?: string
}

type Link = ({ readonly type: 'join' } & Invite) | ({ readonly type: 'item' } & ItemLink)

const itemFields = z.tuple([
  hexField(16),
  kindField,
  idField,
  sizeField,
  nameField,
  z.array(peerIdField).max(MAX_LINK_HOLDERS),
])

const workFields = z.tuple([
  itemFields,
  z
    .array(z.tuple([sizeField, sizeField, sizeField, z.string()]))
    .min(1)
    .transform(unpackLines)
    .nullable(),
  nameField.nullable(),
])

function format(type: Link['type'], fields: unknown[], version = LINK_VERSIONS[type]): string {
  return `${LINK_SCHEME}${type}/${version}/${toBase64url(encode(fields))}`
}

export function formatInvite(invite: TicketInvite | Reply): string {
  return format('join', packInvite(invite))
}

/** A link to a plain file or folder stays in the first format, which every release can open. */
export function formatItemLink({ circleId, item, holders, only, within }: ItemLink): string {
  const { kind, id, size, name } = item
  const fields = [fromHex(circleId), kind, fromHex(id), size, name, holders.slice(0, MAX_LINK_HOLDERS)]
  if (!only && !within) return format('item', fields, 1)
  return format('item', [fields, only ? packLines(only) : null, within || null])
}

function readFields(type: Link['type'], version: number, fields: unknown): Link {
  if (type === 'join') return { type, ...(version === 1 ? unpackSecretInvite(fields) : unpackInvite(fields)) }
  const [item, only, within] = workFields.parse(version === 1 ? [fields, null, null] : fields)
  const [circleId, kind, id, size, name, holders] = item
  if (only && kind === 'file') throw new Error('A file has no parts')
  return {
    type,
    circleId,
    item: { kind, id, size, name },
    holders,
    ...(only && { only }),
    ...(within && { within }),
  }
}

/** CBOR says where it ends, which tells a wrapped link from the words after it. */
function readPayload(words: string[]): { fields: unknown; payload: string } {
  const chars = words.join('')
  const bytes = fromBase64url(chars.padEnd(4 * Math.ceil(chars.length / 4), 'A'))
  const [fields, rest] = decodeFirst(bytes) as [unknown, Uint8Array]
  const payload = toBase64url(bytes.subarray(0, bytes.length - rest.length))
  // Or the words after a link that is cut short could pass for its end.
  let reached = 0
  const lastWord = words.findIndex((word) => (reached += word.length) >= payload.length)
  const endsWord = lastWord === 0 || /^[_-]*$/.test(chars.slice(payload.length, reached))
  if (!chars.startsWith(payload) || !endsWord) throw new Error('The link is cut short')
  return { fields, payload }
}

/** A link, and how it is written without anything around or in it. */
type Found<Kind> = Kind & { readonly text: string }

function readLink(text: string): Found<Link> {
  const spaced = text.slice(LINK_SCHEME.length, MAX_LINK_LENGTH).replace(/[^\w/-]+/g, ' ')
  const [type = '', version = '', ...rest] = spaced.split('/')
  const [kind, number] = [type.replaceAll(' ', '').toLowerCase(), Number(version.replaceAll(' ', ''))]
  if (kind !== 'join' && kind !== 'item') throw new UserError(DAMAGED)
  if (number > LINK_VERSIONS[kind])
    throw new UserError('This link was made by a newer version of Shelfmate. Update the app to open it.')
  try {
    if (!Number.isInteger(number) || number < 1) throw new Error('No link has that version')
    const { fields, payload } = readPayload(rest.join(' ').match(/\S+/g) ?? [])
    return { ...readFields(kind, number, fields), text: `${LINK_SCHEME}${kind}/${number}/${payload}` }
  } catch (cause) {
    throw new UserError(DAMAGED, { cause })
  }
}

/** No link was meant: the scheme alone, or the shortened label that a chat program shows beside a link. */
const MENTION = /^shelfmate:\/\/(\s|[\w/-]*(…|\.{3}))/

export interface FoundLinks {
  readonly invites: Found<Invite>[]
  /** Each item or work once. */
  readonly items: Found<ItemLink>[]
  /** Why a link could not be read, or that there is none. */
  readonly fault: UserError | undefined
}

/** Reads the links in a message, in their order, however they are wrapped, quoted or bracketed. */
export function findLinks(message: string): FoundLinks {
  if (message.length > MAX_MESSAGE_LENGTH)
    return { invites: [], items: [], fault: new UserError('This text is too long. Copy just the link.') }
  const links: Found<Link>[] = []
  let fault: UserError | undefined
  let lost: UserError | undefined
  for (const text of linkTexts(message)) {
    try {
      links.push(readLink(text))
    } catch (error) {
      fault ??= error as UserError
      if (!MENTION.test(text)) lost ??= error as UserError
    }
  }
  const items = links.filter((link) => link.type === 'item')
  return {
    invites: links.filter((link) => link.type === 'join'),
    items: [
      ...new Map(
        items.map((link) => [JSON.stringify([link.circleId, itemKey(link.item), link.only]), link]),
      ).values(),
    ],
    fault: links.length > 0 ? lost : (fault ?? new UserError(NOT_A_LINK)),
  }
}

/** The first invite in a message. In a reply, that is the newest. */
export function parseInvite(message: string): Found<Invite> {
  const { invites, fault } = findLinks(message)
  if (invites[0]) return invites[0]
  throw fault ?? new UserError('This is a link to a file or folder, not an invite to a circle.')
}

export function parseItemLink(message: string): Found<ItemLink> {
  const { items, fault } = findLinks(message)
  if (items.length > 1) throw new UserError(`There are ${items.length} links here. Give one at a time.`)
  if (items[0]) return items[0]
  throw fault ?? new UserError('This is an invite to a circle, not a link to a file or folder.')
}
