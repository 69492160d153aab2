import { fromHex } from '../../../lib/hex.ts'
import { termsOf } from '../../../lib/words.ts'
import type { Peer } from '../../../testing/engines.ts'
import { withDetails } from '../read-details.ts'
import type { InsideQuery } from '../search/search-inside.ts'

export async function detailsOf(peer: Peer, name: string) {
  const { id, size } = await peer.file(name)
  const json = withDetails(peer.parts.shelf.descriptions.file, (find) => find(fromHex(id), size))
  return json === null ? undefined : JSON.parse(json)
}

/** Searches for all the words, or for them as a phrase if they are in quotes. */
export function inside(peer: Peer, words: string, options: Partial<InsideQuery> & { circle?: number } = {}) {
  const terms = words.startsWith('"') ? [termsOf(words).join(' ')] : termsOf(words)
  return peer.parts.shelf.descriptions.searchInside(options.circle ?? peer.circle.number, {
    match: terms.map((term) => `"${term}"`).join(' AND '),
    forms: terms.map((term) => [term]),
    limit: 10,
    sampleSize: 100,
    ...options,
  })
}

export async function namesWith(...query: Parameters<typeof inside>) {
  return (await inside(...query)).documents.map(({ entry }) => entry.name)
}
