import {
  listingProtocol,
  MAX_PARTS_ASKED,
  openChunk,
  openHead,
  partOf,
  type ListingChunk,
  type ListingHead,
  type PartAsked,
  type SignedPart,
} from '../../shelf/index.ts'
import type { CircleParts } from '../parts.ts'
import { UserError } from '../../../../shared/errors.ts'

const MAX_ENTRIES = 2_000_000
const MAX_PATH_LENGTH = 4000
/** Once one holder has answered, how long others may take to offer a newer listing. */
const NEWER_WAIT_MS = 1000

export interface FolderHolders {
  readonly version: number
  readonly peers: string[]
}

/** With no digest, the head of the folder's listing. */
export interface AskedPart<Folder> {
  readonly folder: Folder
  readonly digest?: Uint8Array
}

/** Each is called in a transaction, and may add to what is asked. */
export interface ListingTaker<Folder> {
  onHead(folder: Folder, head: ListingHead, signed: SignedPart): void
  onChunk(folder: Folder, chunk: ListingChunk, signed: SignedPart, part: number): void
  onMissing(folder: Folder): void
}

export function sourceOf({ source }: { readonly source: string }, name: string): string {
  return source === '' ? name : `${source}/${name}`
}

/** `source` is the path of the folder that is being read. */
export function checkFolderSize(entries: number, source: string): void {
  if (source.length > MAX_PATH_LENGTH) throw new UserError('its folders are nested too deeply')
  if (entries > MAX_ENTRIES) throw new UserError('it holds more than 2,000,000 files and folders')
}

/** Those with the newest listing, `known` ones first. Nothing, if none has any. */
export async function newestHolders(
  { swarm }: CircleParts,
  peers: string[],
  ask: (peerId: string) => Promise<unknown>,
  known: [peerId: string, version: number][] = [],
): Promise<FolderHolders | undefined> {
  const versions = new Map(known)
  const enough = Promise.withResolvers<void>()
  let timer: NodeJS.Timeout | undefined
  const asking = peers.map(async (peerId) => {
    const version = await ask(peerId)
    if (typeof version !== 'number' || swarm.isDropped(peerId)) return
    versions.set(peerId, version)
    timer ??= setTimeout(enough.resolve, NEWER_WAIT_MS).unref()
  })
  await Promise.race([Promise.all(asking), enough.promise])
  const version = Math.max(...versions.values())
  return versions.size > 0
    ? { version, peers: [...versions.keys()].filter((peerId) => versions.get(peerId) === version) }
    : undefined
}

/** Asks one holder until nothing is left in `toAsk`, and checks each answer. Returns false if the holder fell silent. */
export async function readListings<Folder extends { readonly id: Uint8Array }>(
  { circle, shelf, core }: CircleParts,
  peerId: string,
  toAsk: AskedPart<Folder>[],
  taker: ListingTaker<Folder>,
  signal: AbortSignal,
): Promise<boolean> {
  function take({ folder, digest }: AskedPart<Folder>, signed: SignedPart | null): void {
    const chunk = signed && digest && openChunk(digest, signed)
    const head = signed && !digest && openHead(circle.id, folder.id, signed)
    if (chunk) taker.onChunk(folder, chunk, signed, partOf(digest))
    else if (head) taker.onHead(folder, head, signed)
    else taker.onMissing(folder)
  }

  while (toAsk.length > 0) {
    const asked = toAsk
      .slice(0, MAX_PARTS_ASKED)
      .map(({ folder, digest }): PartAsked => [folder.id, digest ? partOf(digest) : 0])
    const reply = await (peerId === circle.peerId
      ? shelf.listings.read(circle, asked)
      : circle.ask(peerId, listingProtocol, asked, signal).catch(() => []))
    signal.throwIfAborted()
    if (reply.length === 0 || reply.length > asked.length) return false
    for (const [index, part] of toAsk.splice(0, reply.length).entries()) {
      core.store.transaction(() => take(part, reply[index] ?? null))
      if (index % 8 === 0) await core.store.yieldTurn()
    }
  }
  return true
}
