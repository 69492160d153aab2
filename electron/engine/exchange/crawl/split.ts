import { hash } from 'node:crypto'

/**
 * Whose a site is, by rendezvous hashing: all who know the same members agree without a word, and when one comes or
 * goes only its own sites move.
 */
export function ownerOf(site: string, peerIds: string[]): string | undefined {
  let best = { peerId: undefined as string | undefined, lot: '' }
  for (const peerId of peerIds) {
    const lot = hash('sha256', `${peerId} ${site}`)
    if (lot > best.lot) best = { peerId, lot }
  }
  return best.peerId
}
