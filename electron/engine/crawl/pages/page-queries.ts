import type { KeptPage } from '../../../../shared/api/crawl.ts'
import type { Reader } from '../../store/in-worker.ts'

export interface PageScope {
  readonly topics?: readonly number[]
  /** A host. Its subdomains are included. */
  readonly site?: string
  /** Neither from a private address, nor one of the user's own examples. */
  readonly shareableOnly?: boolean
  readonly keptSince?: number
}

/** A condition on `pages`, with the parameters that `scopeValues` gives. */
export const IN_SCOPE = `standing = 'kept' AND is_shareable >= @shareable AND +topic IN (SELECT value FROM json_each(@topics))
  AND +kept_at >= @since AND (@site IS NULL OR site = @site OR substr(site, -length(@site) - 1) = '.' || @site OR instr(site, @site || ':') = 1)`

export type ScopeValues = { shareable: number; topics: string; site: string | null; since: number }

export function scopeValues(
  { topics, site, shareableOnly, keptSince = 0 }: PageScope,
  existing: number[],
): ScopeValues {
  return {
    shareable: Number(shareableOnly === true),
    topics: JSON.stringify(existing.filter((topic) => topics?.includes(topic) ?? true)),
    site: site?.toLowerCase() ?? null,
    since: keptSince,
  }
}

export const PAGE_COLUMNS =
  'pages.id, topic, url, pages.title, score, fetched_at AS fetchedAt, is_latest AS isLatest'

export type PageColumns = Omit<KeptPage, 'isLatest'> & { readonly isLatest: number }

/** The latest versions of the newest pages that members may see. */
export function shareablePages(db: Reader, topics: number[], limit: number): { id: number; bytes: number }[] {
  return db
    .prepare<object, { id: number; bytes: number }>(
      `SELECT id, octet_length(text) AS bytes FROM pages CROSS JOIN page_texts ON page = id
       WHERE is_latest AND ${IN_SCOPE} ORDER BY id DESC LIMIT ${limit}`,
    )
    .all(scopeValues({ shareableOnly: true }, topics))
}

export function textOf(db: Reader, page: number): { title: string; text: string } {
  const sql = 'SELECT title, text FROM pages CROSS JOIN page_texts ON page = id WHERE id = ?'
  return db.prepare<[number], { title: string; text: string }>(sql).get(page)!
}
