import type { crawlContract } from '../../../shared/api/crawl.ts'
import type { Handlers } from '../lib/procedures.ts'
import { crawlApi, type Share } from './api.ts'
import { Crawler } from './run/crawler.ts'
import { Pages } from './pages/pages.ts'
import type { CrawlEvents } from './events.ts'
import { Parts, type CrawlOptions } from './parts.ts'
import { SharedFrontier } from './together/shared-frontier.ts'

export type { MatchedPage } from './pages/pages.worker.ts'
export { createCrawlTeams, type CrawlTeams } from './together/teams.ts'

/** The profile's crawls, and the pages that they have kept. */
export interface Crawl {
  readonly api: Handlers<typeof crawlContract>
  readonly pages: Pages
  /** For `createCrawlTeams`. */
  readonly together: SharedFrontier
  readonly events: CrawlEvents
  stop(): Promise<void>
}

export function createCrawl({ share, ...options }: CrawlOptions & { readonly share: Share }): Crawl {
  const parts = new Parts(options)
  const { core, filter, lifetime, events, fetcher, reader, ranker } = parts
  const crawler = new Crawler(parts)
  const pages = new Pages(core.store, filter.topics)
  const together = new SharedFrontier(parts, crawler)
  return {
    api: crawlApi(parts, crawler, pages, share),
    pages,
    together,
    events,
    async stop() {
      await Promise.all([lifetime.end(), crawler.stop()])
      await Promise.all([fetcher, reader, ranker, pages, together].map((part) => part.close()))
    },
  }
}
