import type { newsContract, NewsLine, StandingSearch } from '../../../shared/api/news.ts'
import { procedures, type Handlers } from '../lib/procedures.ts'
import type { Circle, CircleService } from '../network/index.ts'
import { joinedLines, pageLines } from './other-news.ts'
import type { NewsParts } from './parts.ts'
import { shelfLines } from './shelf-news.ts'
import { StandingSearches } from './standing-searches.ts'

const NEWS_LIFE_MS = 30 * 86_400_000
const NOTICE_DELAY_MS = 1000
/** The source whose mark is when news began in a circle. What happened before is listed as read. */
const START = ''

/** What is new in a circle and in the user's topics. Only what has been read is stored. No other part depends on it. */
export interface News {
  readonly service: CircleService
  readonly api: Handlers<typeof newsContract>
}

export function createNews(parts: NewsParts): News {
  const { core, circles, catalog } = parts
  const { store, changes } = core
  const standing = new WeakMap<Circle, StandingSearches>()

  /** Up to when each source has been read. */
  function readUntil({ number }: Circle): (source: string) => number {
    const rows = store.all<{ source: string; at: number }>(
      'SELECT source, at FROM news_read WHERE circle = ?',
      number,
    )
    const marks = new Map(rows.map(({ source, at }) => [source, at]))
    return (source) => marks.get(source) ?? (marks.get(START) ?? 0) - 1
  }

  async function linesOf(circle: Circle, things: number): Promise<NewsLine[]> {
    const wanted = { since: Date.now() - NEWS_LIFE_MS, things }
    const lines = await Promise.all([
      standing.get(circle)!.lines(wanted),
      shelfLines(parts, circle, wanted),
      pageLines(parts, wanted),
    ])
    const until = readUntil(circle)
    return [...lines.flat(), ...joinedLines(circle, wanted)]
      .map(({ source, at, ...line }) => ({
        ...line,
        at: Math.min(at, Date.now()),
        isUnread: at > until(source),
        mark: { source, at },
      }))
      .toSorted((a, b) => b.at - a.at)
  }

  async function searchesOf(circle: Circle): Promise<StandingSearch[]> {
    const results = await standing.get(circle)!.results()
    const until = readUntil(circle)
    return results.map(({ number, query, found }) => ({
      number,
      query,
      unread: found.filter(({ at }) => at > until(`found ${number}`)).length,
    }))
  }

  const { news } = procedures
  return {
    service: {
      attach(circle) {
        const { lifetime } = circle
        const searches = new StandingSearches(parts, circle)
        standing.set(circle, searches)
        lifetime.run('starting the news', () => {
          store.run('INSERT OR IGNORE INTO news_read VALUES (?, ?, ?)', circle.number, START, Date.now())
        })
        const noticeSoon = lifetime.coalesced(NOTICE_DELAY_MS, 'checking standing searches', async () => {
          await searches.results()
          changes.notify('news')
        })
        const changed = (): void => {
          searches.changed()
          noticeSoon()
        }
        catalog.in(circle).lists.file.on('changed', changed)
        const stop = changes.subscribe((subjects) => {
          if (subjects.includes('crawl') || subjects.includes('topics')) changed()
        })
        lifetime.onEnd(stop)
      },
    },
    api: {
      list: news.list.handler(async ({ input }) => {
        const lines = await linesOf(circles.resolve(input.circle), input.things)
        return lines.filter(({ key }) => key === (input.line ?? key))
      }),
      unread: news.unread.handler(
        async ({ input }) =>
          (await linesOf(circles.resolve(input.circle), 0)).filter(({ isUnread }) => isUnread).length,
      ),
      markRead: news.markRead.handler(({ input }) => {
        const { number } = circles.resolve(input.circle)
        const sql =
          'INSERT INTO news_read VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)'
        store.transaction(() => input.marks.forEach(({ source, at }) => store.run(sql, number, source, at)))
        changes.notify('news')
      }),
      searches: news.searches.handler(({ input }) => searchesOf(circles.resolve(input.circle))),
      watch: news.watch.handler(async ({ input }) => {
        const circle = circles.resolve(input.circle)
        const added = await standing.get(circle)!.add(input.query)
        changes.notify('news')
        return (await searchesOf(circle)).find(({ number }) => number === added)!
      }),
      unwatch: news.unwatch.handler(async ({ input }) => {
        await standing.get(circles.resolve(input.circle))!.remove(input.query)
        changes.notify('news')
      }),
    },
  }
}
