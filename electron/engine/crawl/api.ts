import { basename } from 'node:path'
import pLimit from 'p-limit'
import type { crawlContract } from '../../../shared/api/crawl.ts'
import { UserError } from '../../../shared/errors.ts'
import { procedures, type Handlers } from '../lib/procedures.ts'
import { siteOf, typedUrl } from '../lib/urls.ts'
import type { Crawler } from './run/crawler.ts'
import { exportPages } from './pages/export.ts'
import { saveFile } from './pages/files.ts'
import type { Pages } from './pages/pages.ts'
import { savePage } from './pages/saved-page.ts'
import type { Parts } from './parts.ts'
import { reportsApi } from './reports.ts'
import { purge } from './pages/sweep.ts'

/** Puts a file on the shelf of a circle, named as in the API. */
export type Share = (circle: string | undefined, path: string) => Promise<unknown>

function gone(): never {
  throw new UserError('That page is no longer stored.')
}

function labelPage({ collection, frontier, visits, filter }: Parts, id: number, relevant: boolean): void {
  const { topic, url, title, text } = collection.get(id) ?? gone()
  const entry = frontier.find(topic, url)
  const isPrivate = (entry && visits.of(entry.id))?.is_private !== 0
  filter.examples.labelPage(topic, { url, title, text, isPrivate }, relevant)
}

export function crawlApi(
  parts: Parts,
  crawler: Crawler,
  pages: Pages,
  share: Share,
): Handlers<typeof crawlContract> {
  const { core, filter, rows, sites, quota } = parts
  const idOf = ({ topic }: { topic: number | string }): number => filter.topics.get(topic).id
  // The second of two clicks then finds the file of the first.
  const inTurn = pLimit(1)
  const calls = procedures.crawl
  return {
    ...reportsApi(core.store, pages, idOf),
    status: calls.status.handler(({ input }) => crawler.status(idOf(input))),
    list: calls.list.handler(() => crawler.all().map(({ topic }) => crawler.status(topic))),
    shareable: calls.shareable.handler(async ({ input }) => {
      const topics = [idOf(input)]
      return {
        pages: await pages.count({ topics }),
        open: await pages.count({ topics, shareableOnly: true }),
      }
    }),
    start: calls.start.handler(async ({ input: { topic, urls, ...limits } }) => {
      const id = idOf({ topic })
      await crawler.start(id, urls, limits)
      return crawler.status(id)
    }),
    pause: calls.pause.handler(({ input }) => crawler.pause(idOf(input))),
    resume: calls.resume.handler(({ input }) => crawler.resume(idOf(input))),
    finished: calls.finished.handler(({ input, signal }) => crawler.finished(idOf(input), signal)),

    label: calls.label.handler(({ input }) => labelPage(parts, input.page, input.relevant)),
    read: calls.read.handler(({ input }) => pages.readAny(input.id) ?? gone()),
    markSeen: calls.markSeen.handler(({ input }) => {
      rows.markSeen(idOf(input))
      core.changes.notify('crawl')
    }),
    export: calls.export.handler(({ input }) =>
      exportPages(parts, filter.topics.get(input.topic), input.format, input.to),
    ),

    saveFile: calls.saveFile.handler(async ({ input }) => {
      const path = await saveFile(parts, idOf(input), input.url)
      await share(input.circle, path)
      return { path }
    }),
    savePage: calls.savePage.handler(async ({ input }) => {
      const { page } = input
      const stored =
        typeof page === 'number'
          ? (pages.readAny(page) ?? gone())
          : pages.read({ url: typedUrl(page.url) }, { topics: [idOf(page)] })
      if (!stored) throw new UserError('This topic has kept no page at that address.')
      const path = await inTurn(() => savePage(parts, stored))
      await share(input.circle, path)
      return { path, name: basename(path) }
    }),

    block: calls.block.handler(async ({ input }) => ({
      purged: await purge(parts, idOf(input), siteOf(typedUrl(input.site))),
    })),
    unblock: calls.unblock.handler(({ input }) => {
      sites.unblock(idOf(input), siteOf(typedUrl(input.site)), crawler.status(idOf(input)).limits.scope)
      core.changes.notify('crawl')
    }),
    blocked: calls.blocked.handler(({ input }) => sites.held(idOf(input), 'blocked').map(({ name }) => name)),

    storage: calls.storage.handler(() => quota.storage),
    setQuota: calls.setQuota.handler(({ input }) => {
      quota.set(input.bytes)
      core.changes.notify('crawl')
      return quota.storage
    }),
  }
}
