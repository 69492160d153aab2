import type { CrawlStatus } from '../../shared/api/crawl.ts'
import { plural } from '../../shared/format.ts'
import { timeUntil } from '../components/time.ts'

export function isGoing({ state }: CrawlStatus): boolean {
  return state === 'running' || state === 'offline'
}

export function standingOf({ state, cause, fetched, kept, limits, revisitAt }: CrawlStatus): string {
  const counts = `${plural(fetched, 'page')} fetched, ${kept.toLocaleString('en')} kept`
  const next =
    revisitAt === null ? '' : ` Looks again ${timeUntil(Math.max(0, revisitAt - Date.now()) / 1000)}.`
  return {
    new: 'Not crawled yet.',
    running: `Crawling: ${counts}. Stops at ${limits.maxPages.toLocaleString('en')}.`,
    offline: `Waiting for the network: ${counts}.`,
    paused: `Paused: ${counts}.`,
    done: `${cause === 'limit' ? 'Reached its limit' : 'No more links to follow'}: ${counts}.${next}`,
  }[state]
}

/** An address without its scheme. It stays escaped, so that it cannot pass for another. */
export function shortUrl(url: string): string {
  return url.replace(/^https?:\/\//, '')
}
