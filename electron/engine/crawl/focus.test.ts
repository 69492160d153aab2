import { expect, test } from 'vitest'
import { serve, type Route } from '../web/testing/sites.ts'
import { beekeeper, crawled, keptTitles, reasons, topic } from './testing/crawls.ts'
import { BEES, BOATS, CARS, page } from './testing/prose.ts'

const range = (length: number) => Array.from({ length }, (_, index) => index)

/** Chapters of pages whose addresses and link texts give nothing away. */
function manual(chapters: string[][], pagesEach: number) {
  const routes: Record<string, Route> = {
    '/': page(
      CARS,
      'Home',
      chapters.map((_, chapter) => `/c${chapter}`),
    ),
  }
  const pathOf = (chapter: number, at: number) => `/p${at * chapters.length + chapter}`
  for (const [chapter, words] of chapters.entries()) {
    routes[`/c${chapter}`] = page(
      words,
      `Chapter ${chapter}`,
      range(pagesEach).map((at) => pathOf(chapter, at)),
    )
    for (const at of range(pagesEach))
      routes[pathOf(chapter, at)] = page(words, `Page ${chapter}.${at}`, ['/', `/c${chapter}`])
  }
  return routes
}

test('follows an example’s links to the relevant pages first, and names their hub', async () => {
  const site = await serve(manual([CARS, CARS, CARS, BEES, CARS, CARS], 12))
  const { api } = await beekeeper()
  await api.topics.add({ topic, label: true, urls: [site.url('/p3')] })
  await api.topics.add({ topic, label: false, urls: [site.url('/p0')] })
  site.requests.length = 0

  expect(await crawled(api.crawl, { urls: [site.url('/')], maxPages: 15 })).toMatchObject({
    fetched: 15,
    kept: 12,
    cause: 'limit',
  })
  expect(site.requests).toHaveLength(16)
  expect(site.requests).not.toContain('/p3')
  expect(await keptTitles(api.crawl)).toHaveLength(13)
  expect((await api.crawl.hubs({ topic }))[0]).toMatchObject({ title: 'Chapter 3', strength: 1 })
  expect((await api.crawl.harvest({ topic })).at(-1)?.pages).toBe(15)
  expect((await api.topics.list())[0]?.waiting).toBeGreaterThan(0)

  const rest = await crawled(api.crawl, { maxPages: 1000 })
  expect(rest).toMatchObject({ fetched: 79 - 2 - 15, kept: 0, cause: 'exhausted' })
})

test('the pages of a short crawl have their scores once the queue is opened', async () => {
  const site = await serve(manual([CARS, BEES], 3))
  const { api } = await beekeeper()
  await crawled(api.crawl, { urls: [site.url('/')] })
  await api.topics.next({ topic, patient: true })
  const { rows } = await api.topics.examples({ topic, list: 'best' })
  expect(rows.map(({ score }) => typeof score)).toEqual(Array(9).fill('number'))
})

test('tunnels through a few irrelevant pages, and further once one is labelled yes', async () => {
  const routes = Object.fromEntries(
    range(9).map((at) => [`/${at}`, page(at === 3 ? BEES : CARS, `Page ${at}`, [`/${at + 1}`])]),
  )
  const site = await serve({ ...routes, '/9': page(BEES, 'Far') })
  const { api } = await beekeeper()
  await crawled(api.crawl, { urls: [site.url('/0')] })
  expect(await reasons(api.crawl)).toEqual({ '/9': 'off-topic' })

  const [last] = (await api.crawl.visits({ topic })).rows
  await api.crawl.label({ page: last!.page!, relevant: true })
  await crawled(api.crawl, {})
  await expect.poll(() => keptTitles(api.crawl)).toEqual(expect.arrayContaining(['Far', 'Page 3', 'Page 8']))
})

test('turns to a page’s links as soon as it is labelled yes', async () => {
  const cars = range(30).map((at) => `/car${at}`)
  const held = Promise.withResolvers<() => void>()
  const site = await serve({
    '/': page(CARS, 'Home', cars),
    '/marina': page(BOATS, 'Marina', ['/x1', '/x2']),
    '/bees': page(BEES, 'Bees', cars),
    '*': (request, response) => {
      const words = request.url!.startsWith('/x') ? BOATS : CARS
      const send = () =>
        response.writeHead(200, { 'content-type': 'text/html' }).end(page(words, request.url!))
      if (site.requests.length === 5) held.resolve(send)
      else send()
    },
  })
  const { api } = await beekeeper()
  await api.crawl.start({ topic, urls: ['/', '/marina', '/bees'].map(site.url), delayMs: 0, maxPages: 6 })
  const send = await held.promise
  const marina = (await api.crawl.visits({ topic })).rows.find(({ title }) => title === 'Marina')!
  expect(site.requests.at(-1)).toMatch(/^\/car/)
  await api.crawl.label({ page: marina.page!, relevant: true })
  send()
  await api.crawl.finished({ topic })
  expect(site.requests.slice(5).toSorted()).toEqual(['/x1', '/x2'])
})

test('keeps to its depth and its sites until they are widened', async () => {
  const site = await serve({
    '/': page(BEES, 'Top', ['/1', 'http://elsewhere.test/']),
    '/1': page(BEES, 'One', ['/2']),
    '/2': page(BEES, 'Two'),
  })
  const { api } = await beekeeper()
  await crawled(api.crawl, { urls: [site.url('/')], maxDepth: 1 })
  expect(await reasons(api.crawl)).toEqual({ '/2': 'depth', 'http://elsewhere.test/': 'scope' })
  await crawled(api.crawl, { maxDepth: 2, scope: 'anywhere' })
  expect(await keptTitles(api.crawl)).toEqual(['One', 'Top', 'Two'])
  expect((await api.crawl.skipped({ topic })).rows).toMatchObject([
    { note: expect.stringContaining('local-only') },
  ])
})

test('says what is wrong with a start', async () => {
  const { api } = await beekeeper()
  await api.topics.create({ name: 'Empty' })
  await expect(api.crawl.start({ topic, urls: ['javascript:x()'] })).rejects.toThrow('not a web address')
  await expect(api.crawl.start({ topic })).rejects.toThrow('at least one page')
  await expect(api.crawl.start({ topic: 'Empty', urls: ['localhost:1'] })).rejects.toThrow(/example|keyword/)
  await expect(api.crawl.resume({ topic })).rejects.toThrow('not been crawled')
})
