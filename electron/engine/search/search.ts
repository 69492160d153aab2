import { z } from 'zod'
import {
  MAX_QUERY_LENGTH,
  type searchContract,
  type SearchHit,
  type SearchResults,
} from '../../../shared/api/search.ts'
import { itemKey, type Item } from '../../../shared/items.ts'
import type { Circle } from '../network/circle.ts'
import type { Circles, CircleService } from '../network/circles.ts'
import { defineProtocol } from '../network/messages.ts'
import { shelfEntry } from '../shelf/api.ts'
import { listedField } from '../shelf/browse-messages.ts'
import type { Shelf } from '../shelf/shelf.ts'
import { listedOf, type Listed } from '../shelf/view.ts'
import { procedures, type Handlers } from '../store/procedures.ts'
import { termsOf } from '../store/words.ts'
import { scoreOf } from './ranking.ts'
import { bestMatches, MAX_HITS_PER_SHELF } from './shelf-search.ts'

const ANSWER_DEADLINE_MS = 5000
const MAX_HITS = 500

export const searchProtocol = defineProtocol({
  id: '/shelfmate/search/1',
  request: z.object({ query: z.string().max(MAX_QUERY_LENGTH) }),
  reply: z.array(listedField).max(MAX_HITS_PER_SHELF),
  maxRequestBytes: 4096,
  maxReplyBytes: 2 ** 20,
})

type Have = (circle: Circle, item: Item) => boolean

/** The hits of one search, with copies merged. */
class Hits {
  readonly #circle: Circle
  readonly #terms: string[]
  readonly #hits = new Map<
    string,
    { entry: Listed; score: number; holders: Set<string>; localPath?: string }
  >()

  constructor(circle: Circle, terms: string[]) {
    this.#circle = circle
    this.#terms = terms
  }

  add(entry: Listed, holder: string, localPath?: string): void {
    const score = scoreOf(entry, this.#terms)
    if (score === 0) return
    const hit = this.#hits.get(itemKey(entry)) ?? { entry, score, holders: new Set<string>(), localPath }
    this.#hits.set(itemKey(entry), score > hit.score ? { ...hit, entry, score } : hit)
    hit.holders.add(holder)
  }

  best(have: Have): SearchHit[] {
    const circle = this.#circle
    const ranked = [...this.#hits.values()].toSorted(
      (a, b) =>
        b.score - a.score || b.holders.size - a.holders.size || a.entry.path.localeCompare(b.entry.path),
    )
    return ranked.slice(0, MAX_HITS).map(({ entry, holders, localPath }) => ({
      ...shelfEntry(circle, [...holders], entry),
      holders: [...holders]
        .filter((peerId) => peerId !== circle.peerId)
        .map((peerId) => ({ peerId, name: circle.members.nameOf(peerId), online: circle.isOnline(peerId) })),
      have: have(circle, entry),
      ...(localPath && { localPath }),
    }))
  }
}

export function createSearch({
  circles,
  shelf: { view },
  have,
}: {
  circles: Circles
  shelf: Shelf
  have: Have
}): { service: CircleService; api: Handlers<typeof searchContract> } {
  const ownMatches = (circle: Circle, terms: string[]): ReturnType<typeof view.matching> =>
    bestMatches(terms, (expression, limit) => view.matching(circle.number, expression, limit))

  /** The own shelf, and the cached shelves of those who will not be asked. */
  const searchHere = async (circle: Circle, terms: string[], asked: string[]): Promise<Hits> => {
    const hits = new Hits(circle, terms)
    const [own, cached] = await Promise.all([
      ownMatches(circle, terms),
      bestMatches(terms, (expression, limit) => view.cachedMatching(circle.number, expression, limit)),
    ])
    for (const row of own) hits.add(listedOf(row), circle.peerId, row.disk_path)
    for (const row of cached) if (!asked.includes(row.owner)) hits.add(listedOf(row), row.owner)
    return hits
  }

  async function* searchCircle(circle: Circle, query: string): AsyncGenerator<SearchResults> {
    const terms = termsOf(query)
    const peers = terms.length > 0 ? circle.onlinePeers() : []
    const signal = AbortSignal.timeout(ANSWER_DEADLINE_MS)
    const pending = new Map(
      peers.map((peerId) => [
        peerId,
        circle
          .ask(peerId, searchProtocol, { query }, signal)
          .catch(() => undefined)
          .then((entries) => ({ peerId, entries })),
      ]),
    )
    const hits = await searchHere(circle, terms, peers)
    let answered = 0
    yield { hits: hits.best(have), asked: peers.length, answered }
    while (pending.size > 0) {
      const { peerId, entries } = await Promise.race(pending.values())
      pending.delete(peerId)
      for (const entry of entries ?? []) hits.add(entry, peerId)
      if (entries) answered++
      yield { hits: hits.best(have), asked: peers.length, answered }
    }
  }

  return {
    service: {
      attach: (circle) =>
        circle.answer(searchProtocol, async ({ query }) =>
          (await ownMatches(circle, termsOf(query))).map(listedOf),
        ),
    },
    api: {
      local: procedures.search.local.handler(async ({ input }) => {
        const hits = await searchHere(circles.resolve(input.circle), termsOf(input.query), [])
        return { hits: hits.best(have), asked: 0, answered: 0 }
      }),
      circle: procedures.search.circle.handler(({ input }) =>
        searchCircle(circles.resolve(input.circle), input.query),
      ),
    },
  }
}
