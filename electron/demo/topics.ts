import type { Api } from '../../shared/api/contract.ts'
import type { Site } from './samples/site.ts'

const LABELLED = 6

/** Teaches the visitor's topic from part of the site, and crawls the rest. */
export async function teachAndCrawl(api: Api, site: Site): Promise<void> {
  const { id: topic } = await api.topics.create({
    name: 'Stargazing',
    keywords: 'stars, telescope, night sky',
  })
  const [sky, home] = [site.urlsOf('sky'), site.urlsOf('home')]
  await api.topics.add({ topic, label: true, urls: sky.slice(0, LABELLED) })
  await api.topics.add({ topic, label: false, urls: home.slice(0, LABELLED) })
  await api.topics.train({ topic })
  await api.crawl.start({ topic, urls: [site.home], scope: 'sites', delayMs: 0 })
  await api.crawl.finished({ topic })
}

/** Gives the visitor a topic to adopt. */
export async function publishTopic(api: Api): Promise<void> {
  const { id: topic } = await api.topics.create({ name: 'Baking', keywords: 'bread, dough, flour, oven' })
  await api.published.publish({ topic })
}
