import { createHash } from 'node:crypto'
import type { PeerId } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import { toString } from 'uint8arrays'

/** Kademlia's k: how many peers keep each record, and how many a whole lookup ends by asking. */
export const REPLICAS = 6

export type Cid = ReturnType<PeerId['toCID']>

export function dhtProtocol(circleId: string): string {
  return `/shelfmate/${circleId}/kad/1.0.0`
}

/** A SHA-256 multihash has the form of an RSA peer id, which saves a dependency on the CID library. */
export function cidOf(text: string): Cid {
  const multihash = Buffer.concat([Buffer.of(0x12, 32), createHash('sha256').update(text).digest()])
  return peerIdFromString(toString(multihash, 'base58btc')).toCID()
}

/** As the library names it in its datastore. */
export function recordKey(cid: Cid): string {
  return toString(cid.multihash.bytes, 'base32')
}
