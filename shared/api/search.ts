import { eventIterator, oc, type } from '@orpc/contract'
import { z } from 'zod'
import { inCircle } from './common.ts'
import type { ShelfEntry } from './shelf.ts'

export const MAX_QUERY_LENGTH = 500

export interface SearchHit extends ShelfEntry {
  /** The other members who answered with this item, or whose cached shelves have it. */
  readonly holders: { readonly peerId: string; readonly name: string; readonly online: boolean }[]
  /** Whether the user's shelf or cart in this circle has this item. */
  readonly have: boolean
  readonly localPath?: string
}

export interface SearchResults {
  /** Best first, copies merged. */
  readonly hits: SearchHit[]
  readonly asked: number
  readonly answered: number
}

const query = inCircle.extend({
  query: z.string().max(MAX_QUERY_LENGTH, `A search can have up to ${MAX_QUERY_LENGTH} characters.`),
})

export const searchContract = {
  /** Sends nothing to anyone, so it can run while the user types. */
  local: oc.input(query).output(type<SearchResults>()),
  /** Asks the circle. Each value replaces the one before; the last is complete. */
  circle: oc.input(query).output(eventIterator(type<SearchResults>())),
}
