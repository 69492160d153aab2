import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js'
import { fromHex } from '@exodus/bytes/hex.js'
import { decode, encode } from 'cborg'
import { z } from 'zod'
import {
  addressField,
  bytesField,
  hexField,
  idField,
  kindField,
  nameField,
  peerIdField,
  sizeField,
} from './binary-fields.ts'
import { UserError } from './errors.ts'
import type { Item } from './items.ts'

const LINK_VERSION = 1
const MAX_LINK_LENGTH = 32_768
export const MAX_LINK_HOLDERS = 4
export const MAX_INVITE_MEMBERS = 4
export const MAX_MEMBER_ADDRESSES = 12

export interface Contact {
  readonly peerId: string
  readonly addresses: string[]
}

export interface Invite {
  readonly circleId: string
  readonly circleName: string
  /** The founder's peer id, which holds the founder's public key. */
  readonly founder: string
  readonly secretNumber: number
  readonly secret: Uint8Array
  /** The founder's, on every secret but the first. It lets an invite replace a member's older secret. */
  readonly secretSignature?: Uint8Array | undefined
  /** The invite's author comes first. */
  readonly members: Contact[]
}

export interface ItemLink {
  /** The item is only ever asked for in this circle, so no other circle learns its id. */
  readonly circleId: string
  readonly item: Item
  /** Peers that held the item when the link was made. */
  readonly holders: string[]
}

export type Link = ({ readonly type: 'join' } & Invite) | ({ readonly type: 'item' } & ItemLink)

const circleIdField = hexField(16)
const inviteFields = z.tuple([
  circleIdField,
  z.string().min(1).max(80),
  peerIdField,
  z.int().min(1).max(0xffff_ffff),
  bytesField(32),
  z.array(z.tuple([peerIdField, z.array(addressField).max(MAX_MEMBER_ADDRESSES)])).max(MAX_INVITE_MEMBERS),
  bytesField(64).nullable(),
])
const itemFields = z.tuple([
  circleIdField,
  kindField,
  idField,
  sizeField,
  nameField,
  z.array(peerIdField).max(MAX_LINK_HOLDERS),
])

function format(type: Link['type'], fields: unknown[]): string {
  return `shelfmate://${type}/${LINK_VERSION}/${toBase64url(encode(fields))}`
}

export function formatInvite({
  circleId,
  circleName,
  founder,
  secretNumber,
  secret,
  secretSignature,
  members,
}: Invite): string {
  const contacts = members
    .slice(0, MAX_INVITE_MEMBERS)
    .map(({ peerId, addresses }) => [peerId, addresses.slice(0, MAX_MEMBER_ADDRESSES)])
  return format('join', [
    fromHex(circleId),
    circleName,
    founder,
    secretNumber,
    secret,
    contacts,
    secretSignature ?? null,
  ])
}

export function formatItemLink({ circleId, item: { kind, id, size, name }, holders }: ItemLink): string {
  const hints = holders.slice(0, MAX_LINK_HOLDERS)
  return format('item', [fromHex(circleId), kind, fromHex(id), size, name, hints])
}

// Mail and chat programs wrap long links, and put brackets, quotes or invisible break marks in and around them.
function unwrap(text: string): string {
  return text.replace(/[\s\p{Cf}<>()[\]"'`“”„‘’«»]/gu, '')
}

export function looksLikeLink(text: string): boolean {
  return /^shelfmate:\/\//i.test(unwrap(text.slice(0, 200)))
}

function readFields(type: string, fields: unknown): Link {
  if (type === 'item') {
    const [circleId, kind, id, size, name, holders] = itemFields.parse(fields)
    return { type, circleId, item: { kind, id, size, name }, holders }
  }
  const [circleId, circleName, founder, secretNumber, secret, contacts, signature] =
    inviteFields.parse(fields)
  const members = contacts.map(([peerId, addresses]) => ({ peerId, addresses }))
  return {
    type: 'join',
    circleId,
    circleName,
    founder,
    secretNumber,
    secret,
    secretSignature: signature ?? undefined,
    members,
  }
}

export function parseLink(text: string): Link {
  if (text.length > MAX_LINK_LENGTH) throw new UserError('This text is too long to be a Shelfmate link.')
  const [, type, version, payload = ''] =
    /^shelfmate:\/\/(join|item)\/(?:(\d+)\/([\w-]*))?/i.exec(unwrap(text)) ?? []
  if (type === undefined) {
    throw new UserError(
      'This is not a Shelfmate link. Links start with shelfmate://join/ or shelfmate://item/.',
    )
  }
  if (Number(version) > LINK_VERSION) {
    throw new UserError('This link was made by a newer version of Shelfmate. Update the app to open it.')
  }
  try {
    if (Number(version) !== LINK_VERSION) throw new Error('No link has that version')
    return readFields(type.toLowerCase(), decode(fromBase64url(payload)))
  } catch (cause) {
    throw new UserError('This link is cut short or damaged. Copy the whole link and try again.', { cause })
  }
}

export function parseInvite(text: string): Invite {
  const link = parseLink(text)
  if (link.type !== 'join')
    throw new UserError('This is a link to a file or folder, not an invite to a circle.')
  return link
}

export function parseItemLink(text: string): ItemLink {
  const link = parseLink(text)
  if (link.type !== 'item')
    throw new UserError('This is an invite to a circle, not a link to a file or folder.')
  return link
}
