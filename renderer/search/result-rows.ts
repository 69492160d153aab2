import type { FoundPage, SearchHit, SearchResults } from '../../shared/api/search.ts'
import { itemKey } from '../../shared/items.ts'
import { inOrder } from '../../shared/search-results.ts'

/** Otherwise one large folder would push all other results out of view. */
const SHOWN_PER_FOLDER = 5

export type ResultRow = { readonly key: string } & (
  | { readonly shows: 'item'; readonly hit: SearchHit; readonly folderMates?: SearchHit[] }
  | { readonly shows: 'page'; readonly page: FoundPage }
  | { readonly shows: 'folder'; readonly files: [SearchHit, ...SearchHit[]]; readonly isCut: boolean }
  | { readonly shows: 'more'; readonly folder: string; readonly count: number }
)

export function folderOf({ path }: SearchHit): string[] {
  return path.split('/').slice(0, -1)
}

/** A file's folder, or a folder itself, on the shelf that it was found on. */
function placeOf(hit: SearchHit | FoundPage): string {
  if (hit.kind === 'page') return hit.url
  // A work is in many folders, and a passage ranks by itself.
  if (hit.work?.isWhole || hit.snippet) return hit.key
  const shelf = hit.localPath === undefined ? hit.holders[0]?.peerId : 'own'
  const folder = hit.kind === 'folder' ? hit.path : folderOf(hit).join('/')
  return folder ? `${shelf} ${folder}` : hit.key
}

/** Best first. Files of one folder stand together under it, where the best of them would. */
export function rowsOf(results: SearchResults, unfolded: ReadonlySet<string>): ResultRow[] {
  return [...Map.groupBy(inOrder(results), placeOf)].flatMap(([place, found]): ResultRow[] => {
    const [first] = found
    if (first?.kind === 'page') return [{ key: place, shows: 'page', page: first }]
    const hits = found as SearchHit[]
    const row = (hit: SearchHit, folderMates?: SearchHit[]): ResultRow => ({
      key: hit.key,
      shows: 'item',
      hit,
      folderMates,
    })
    const [best, ...others] = hits.filter(({ kind }) => kind === 'file')
    if (!best || hits.length === 1) return hits.map((hit) => row(hit))

    const files: [SearchHit, ...SearchHit[]] = [best, ...others]
    const folders = hits.filter(({ kind }) => kind === 'folder').map((hit) => row(hit))
    const isWhole = unfolded.has(place) || files.length <= SHOWN_PER_FOLDER + 1
    const count = files.length - SHOWN_PER_FOLDER
    return [
      ...(folders.length > 0
        ? folders
        : [{ key: place, shows: 'folder', files, isCut: results.isCut } as const]),
      ...(isWhole ? files : files.slice(0, SHOWN_PER_FOLDER)).map((hit) => row(hit, files)),
      ...(isWhole ? [] : [{ key: `more ${place}`, shows: 'more', folder: place, count } as const]),
    ]
  })
}

/** The rows of `held` in their places, with what is known of them now, and after them the rows that are new. */
export function heldRowsOf(
  held: SearchResults,
  now: SearchResults,
  unfolded: ReadonlySet<string>,
): ResultRow[] {
  const latest = new Map(now.hits.map((hit) => [hit.key, hit]))
  const shown = new Set([
    ...held.hits.flatMap((hit) => [hit.key, itemKey(hit)]),
    ...held.pages.map(({ url }) => url),
  ])
  const hits = now.hits.filter((hit) => !shown.has(hit.key) && !shown.has(itemKey(hit)))
  const pages = now.pages.filter(({ url }) => !shown.has(url))
  return [
    ...rowsOf(held, unfolded).map((row) =>
      row.shows === 'item' ? { ...row, hit: latest.get(row.key) ?? row.hit } : row,
    ),
    ...rowsOf({ ...now, hits, pages }, unfolded).map((row) =>
      row.shows === 'item' ? row : { ...row, key: `new ${row.key}` },
    ),
  ]
}
