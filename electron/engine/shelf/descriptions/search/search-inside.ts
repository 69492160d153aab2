import type { Details } from '../../../../../shared/details.ts'
import type { Item } from '../../../../../shared/items.ts'
import { partsOf } from '../../../lib/files/stamp.ts'
import type { Sample } from '../../../lib/term-counts.ts'
import type { ShelfParts } from '../../parts.ts'
import type { EntryRow } from '../../schema.ts'
import type { DescriptionCache } from '../cache.ts'
import type { Excerpt } from './excerpts.ts'
import type { Ranked, RankQuery } from './ranking.ts'

/** How far down the ranking a filter looks. */
const MAX_FILTERED = 1000

/** A document as members may see it. */
export interface DocumentEntry extends Item {
  readonly number: number
  readonly path: string
  readonly files: number
  readonly modifiedAt: number
  readonly details: Details
}

export interface InsideQuery extends RankQuery {
  /** It is applied before `limit`. */
  readonly accepts?: (entry: DocumentEntry) => boolean
}

export interface MatchedDocument extends Excerpt {
  readonly entry: DocumentEntry
}

export interface DocumentMatches {
  /** Best first, with one for each content. */
  readonly documents: MatchedDocument[]
  readonly sample: Sample
}

type Row = Pick<EntryRow, 'size' | 'name' | 'path' | 'disk_path' | 'stamp'> & { readonly id: string }

function shelvedNow({ store, view }: ShelfParts, circle: number, ranked: Ranked): DocumentEntry | undefined {
  const sql =
    'SELECT lower(hex(id)) AS id, size, name, path, disk_path, stamp FROM shelved WHERE number = ? AND circle = ?'
  const [row] = view.withoutKeptBack(circle, store.all<Row>(sql, ranked.entry, circle))
  if (!row) return undefined
  const { id, size, name, path, stamp } = row
  const details = JSON.parse(ranked.details ?? '{}') as Details
  const modifiedAt = Math.trunc(partsOf(stamp).modifiedAt)
  return { number: ranked.entry, kind: 'file', id, size, name, path, files: 1, modifiedAt, details }
}

export async function searchInside(
  parts: ShelfParts,
  cache: DescriptionCache,
  circle: number,
  query: InsideQuery,
): Promise<DocumentMatches> {
  const { match, forms, limit, sampleSize, accepts } = query
  if (forms.length === 0 || !cache.isInUse)
    return { documents: [], sample: { pages: 0, meanLength: 0, having: forms.map(() => 0) } }
  const rules = parts.view.rules(circle)
  const scope = { circle, version: parts.view.version(circle), keptBack: rules.data }
  const find = async (depth: number): Promise<{ chosen: Ranked[]; sample: Sample }> => {
    const { ranked, sample } = await cache.run('searcher', 'rank', {
      scope,
      match,
      forms,
      sampleSize,
      limit: depth,
    })
    const isAccepted = (one: Ranked): boolean => {
      const entry = accepts && shelvedNow(parts, circle, one)
      return !accepts || (entry !== undefined && accepts(entry))
    }
    const chosen = ranked.values().filter(isAccepted).take(limit).toArray()
    const isShort = chosen.length < limit && ranked.length === depth && depth < MAX_FILTERED
    return isShort ? find(MAX_FILTERED) : { chosen, sample }
  }
  const { chosen, sample } = await find(limit)
  const descriptions = chosen.map(({ description }) => description)
  const excerpts = chosen.length > 0 ? await cache.run('searcher', 'excerpts', { descriptions, forms }) : []

  // The user may have kept something back meanwhile, which then must not be in the sample either.
  if (JSON.stringify(parts.view.rules(circle).data) !== JSON.stringify(rules.data))
    return searchInside(parts, cache, circle, query)
  const documents = chosen.flatMap((one, index) => {
    const [entry, excerpt] = [shelvedNow(parts, circle, one), excerpts[index]]
    return entry && excerpt ? [{ entry, ...excerpt }] : []
  })
  return { documents, sample }
}
