import { BEES, CARS, prose } from '../../electron/engine/crawl/testing/prose.ts'
import type { Peer } from './peer.ts'
import { isRelevant, PAGES, pathOf } from './web.ts'
import type { Action, World } from './world.ts'

export const topic = 'Bees'
const PAGES_PER_CRAWL = 30

export async function createTopic({ api }: Peer, { site }: World): Promise<void> {
  await api.topics.create({ name: topic })
  for (const label of [true, false]) {
    const numbers = [...Array(12).keys()].filter((number) => isRelevant(number) === label)
    await api.topics.add({ topic, label, urls: numbers.map(pathOf).map(site.url) })
  }
  await api.topics.train({ topic })
}

export const label: Action = async ({ api, labels }, dice, { count }) => {
  const text = prose(dice.oneIn(2) ? BEES : CARS, `note ${dice.between(0, 1e9)}`)
  await api.topics.add({ topic, label: null, texts: [text] })
  const next = await api.topics.next({ topic })
  if (!next) return
  const label = next.text.includes('honey')
  await api.topics.label({ example: next.id, label })
  labels.set(next.id, label)
  count('labels')
}

/** Notes what the last crawl has kept so far, and starts another if that one is over. */
export const crawl: Action = async ({ api, keptPages }, dice, { site, count }) => {
  for (const { url } of (await api.crawl.pages({ topic, limit: 2 * PAGES_PER_CRAWL })).rows)
    keptPages.add(url)
  if ((await api.crawl.status({ topic })).state === 'running') return
  const urls = [site.url(pathOf(dice.between(0, PAGES - 1)))]
  await api.crawl.start({ topic, urls, maxPages: PAGES_PER_CRAWL, delayMs: 200 })
  count('crawls')
}
