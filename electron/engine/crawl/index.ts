import type { crawlContract } from '../../../shared/api/crawl.ts'
import type { Filter } from '../filter/index.ts'
import type { Core } from '../store/core.ts'
import type { Handlers } from '../store/procedures.ts'

interface CrawlParts {
  readonly core: Core
  readonly filter: Filter
  readonly localOnly: boolean
  /** Puts a file on the shelf of a circle, named as in the API. */
  readonly share: (circle: string | undefined, path: string) => Promise<unknown>
}

export interface Crawl {
  readonly api: Handlers<typeof crawlContract>
  stop(): Promise<void>
}

export function createCrawl(_parts: CrawlParts): Crawl {
  return { api: {}, stop: () => Promise.resolve() }
}
