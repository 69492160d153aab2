import type { PageLine, PageHit, PageText } from '../../../../shared/api/crawl.ts'
import type { Filter } from '../../filter/index.ts'
import { SCREEN_IDLE_MS, WorkerPool, workerUrl, type Store } from '../../store/index.ts'
import {
  IN_SCOPE,
  PAGE_COLUMNS,
  scopeValues,
  type PageColumns,
  type PageScope,
  type ScopeValues,
} from './page-queries.ts'
import type * as pageTasks from './pages.worker.ts'
import type { Sample } from '../../lib/term-counts.ts'
import type { MatchedPage, Query, StatisticsQuery } from './pages.worker.ts'

const MAX_VERSIONS = 50

/** Reads and searches the kept pages of all topics. */
export class Pages {
  readonly #store: Store
  readonly #topics: Filter['topics']
  readonly #pool = new WorkerPool<typeof pageTasks>(workerUrl('pages', import.meta.url), 2, {
    idleMs: SCREEN_IDLE_MS,
  })

  constructor(store: Store, topics: Filter['topics']) {
    this.#store = store
    this.#topics = topics
  }

  get isEmpty(): boolean {
    return !this.#store.get('SELECT 1 FROM pages LIMIT 1')
  }

  /** Best first, with one hit for each address. */
  async search({ match, terms, limit, ...scope }: Query & PageScope): Promise<PageHit[]> {
    if (this.isEmpty) return []
    return this.#pool.run('search', {
      file: this.#store.file,
      scope: this.#values(scope),
      match,
      terms,
      limit,
    })
  }

  /** The same search, with the counts that it takes to score these pages beside other members'. */
  searchWithStatistics(
    query: StatisticsQuery,
    scope: PageScope,
  ): Promise<{ pages: MatchedPage[]; sample: Sample }> {
    return this.#pool.run('searchWithStatistics', {
      ...query,
      file: this.#store.file,
      scope: this.#values(scope),
    })
  }

  /** The latest version. */
  read({ url }: { url: string }, scope: PageScope): PageText | undefined {
    return this.#read(`url = @url AND ${IN_SCOPE}`, { url, ...this.#values(scope) }, scope)
  }

  /** For the user alone: also a rejected page, while its text is stored. */
  readAny(id: number): PageText | undefined {
    return this.#read('id = @id', { id }, {})
  }

  /** The pages that a topic's filter is surest of. */
  best(topic: number, limit: number): Promise<PageLine[]> {
    return this.#lines('topic = ? ORDER BY score DESC', topic, limit)
  }

  /** Those that a topic has kept since a time, newest first. */
  keptSince(topic: number, since: number, limit: number): Promise<PageLine[]> {
    return this.#lines('topic = ? AND kept_at >= ? ORDER BY kept_at DESC', topic, since, limit)
  }

  async count(scope: PageScope): Promise<number> {
    const sql = `SELECT count(*) AS count FROM pages WHERE is_latest AND ${IN_SCOPE}`
    return (await this.#store.query<{ count: number }>(sql, this.#values(scope)))[0]?.count ?? 0
  }

  /** It changes when a page enters or leaves the scope. */
  async fingerprint(scope: PageScope): Promise<string> {
    const sql = `SELECT count(*), total(id) FROM pages WHERE ${IN_SCOPE}`
    return JSON.stringify(await this.#store.query(sql, this.#values(scope)))
  }

  warmUp(): void {
    if (!this.isEmpty) this.#pool.warmUp()
  }

  close(): Promise<void> {
    return this.#pool.close()
  }

  async #lines(rest: string, ...values: number[]): Promise<PageLine[]> {
    const sql = `SELECT id, topic, url, title, kept_at AS keptAt FROM pages WHERE standing = 'kept' AND is_latest = 1 AND ${rest} LIMIT ?`
    return this.isEmpty ? [] : this.#store.query<PageLine>(sql, ...values)
  }

  #values(scope: PageScope): ScopeValues {
    return scopeValues(
      scope,
      this.#topics.all().map(({ id }) => id),
    )
  }

  #read(
    condition: string,
    values: Record<string, string | number | null>,
    scope: PageScope,
  ): PageText | undefined {
    const page = this.#store.get<PageColumns & { text: string }>(
      `SELECT ${PAGE_COLUMNS}, text FROM pages CROSS JOIN page_texts ON page = id WHERE ${condition} ORDER BY id DESC`,
      values,
    )
    if (!page) return undefined
    const versions = this.#store.all<PageText['versions'][number]>(
      `SELECT id, fetched_at AS fetchedAt FROM pages WHERE url = @url AND ${IN_SCOPE} ORDER BY id DESC LIMIT ${MAX_VERSIONS}`,
      { ...this.#values({ ...scope, topics: [page.topic] }), url: page.url },
    )
    return { ...page, isLatest: page.isLatest === 1, versions }
  }
}
