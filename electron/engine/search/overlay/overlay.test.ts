import { expect, test, vi } from 'vitest'
import { formatItemLink, parseItemLink } from '../../../../shared/links.ts'
import { BEES, prose } from '../../crawl/testing/prose.ts'
import { Publications } from '../../exchange/publications.ts'
import { WorkerPool } from '../../store/worker-pool.ts'
import { circleOf, Peer } from '../../testing/engines.ts'
import { searchProtocol } from '../messages.ts'
import { parseQuery } from '../parse-query.ts'
import { keepPages, type Kept } from '../testing/pages.ts'
import { MAX_POSTINGS } from '../../catalog/index.ts'
import { estimateScore } from './estimates.ts'
import { offerOf } from '../../catalog/overlay/held-summaries.ts'
import { offersProtocol } from '../../catalog/overlay/messages.ts'

const SCALE = { weights: [1], meanLength: 100 }
const STARS = 'telescope galaxy planet comet nebula quasar'

const overlayOf = (peer: Peer) => peer.parts.catalog.in(peer.circle).overlay

async function collect(peer: Peer, name: string, pages: Kept[], { publish = true } = {}) {
  const { id } = await peer.api.topics.create({ name })
  keepPages(peer.parts, id, pages)
  const publication = { name, category: null, keywords: '', words: [], examples: [] }
  if (publish) new Publications(peer.parts.core).publish(peer.circle.number, id, publication)
  return id
}

async function summaryOf(peer: Peer) {
  await peer.parts.shelf.descriptions.idle()
  await overlayOf(peer).own.refresh({ now: true })
  return overlayOf(peer).own.current!
}

test('search, summaries and the DHT reveal nothing of an unpublished topic, nor of private pages', async () => {
  const [owner, prier] = await circleOf('owner', 'prier')
  const open = await collect(owner, 'Bees', [
    { url: 'http://bees.test/', title: 'Hives', text: prose(BEES, 'open') },
  ])
  const { peerId } = owner.circle
  const secrets = ['http://stars.test/', 'http://10.0.0.1/']
  async function allThatCanBeLearnt() {
    const { contents } = await summaryOf(owner)
    await overlayOf(owner).round()
    const ask = (text: string) =>
      prier.circle.ask(peerId, searchProtocol, { query: parseQuery(text), scale: SCALE })
    return {
      contents,
      answers: await Promise.all(['quasar', 'honey', 'type:page', 'topic:Stars', 'site:stars.test'].map(ask)),
      offers: await prier.circle.ask(peerId, offersProtocol, null),
      pages: await Promise.all(
        secrets.map((url) => prier.api.search.read({ url, holders: [peerId] }).catch(() => null)),
      ),
      astronomers: await prier.circle.dht.findProviders('segment science/astronomy'),
      keys: (await owner.circle.dht.size()).announced,
    }
  }
  const before = await allThatCanBeLearnt()
  expect(before.answers.map(({ pages }) => pages.length)).toEqual([0, 1, 1, 0, 0])

  const text = `${STARS} honey`
  const topic = await collect(owner, 'Stars', [{ url: secrets[0]!, title: 'Quasar', text }], {
    publish: false,
  })
  keepPages(owner.parts, open, [{ url: secrets[1]!, title: 'Quasar', text, isShareable: false }])
  expect((await owner.api.search.local({ query: 'quasar' })).pages).toHaveLength(2)
  expect(await allThatCanBeLearnt()).toEqual(before)

  // The same probes do see a topic once it is published.
  await owner.api.topics.update({ topic, keywords: STARS })
  await owner.api.published.publish({ topic })
  const after = await allThatCanBeLearnt()
  expect([after.answers[0]?.pages.length, after.pages[0]?.title, after.pages[1]]).toEqual([1, 'Quasar', null])
  expect(after.astronomers).toEqual([peerId])
  expect(after.contents).not.toEqual(before.contents)

  await owner.api.published.withdraw({ topic })
  expect(overlayOf(owner).own.current).toBeUndefined()
  expect({ ...(await allThatCanBeLearnt()), offers: before.offers }).toEqual(before)
})

test('a summary is bounded, misses no word, is not made again needlessly, and cannot be forged', async () => {
  const [owner, other] = await circleOf('owner', 'other')
  const words = (page: number) => Array.from({ length: 300 }, (_, at) => `w${page}x${at}`).join(' ')
  await collect(
    owner,
    'Many',
    Array.from({ length: 100 }, (_, at) => ({ url: `http://a.test/${at}`, title: '', text: words(at) })),
  )
  await owner.share('Maps', { '東京 Harbourmaster.pdf': 'a' })
  const summary = await summaryOf(owner)
  const promise = (text: string) => estimateScore(summary, parseQuery(text), SCALE)
  expect(summary.contents.postings).toHaveLength(4 * MAX_POSTINGS)
  for (const text of ['w0x0', 'w50x7', 'w99x299', 'harb', 'harbourmast', '東京', 'ha'])
    expect(promise(text), text).toBeGreaterThan(0)
  for (const text of ['absent', 'harb type:page', '大阪']) expect(promise(text), text).toBe(0)

  await owner.restart()
  const run = vi.spyOn(WorkerPool.prototype, 'run')
  await summaryOf(owner)
  await owner.share('More', { 'b.txt': 'b' })
  await overlayOf(owner).own.refresh()
  expect(run.mock.calls.filter(([name]) => name === 'summarise')).toEqual([])
  run.mockRestore()

  const offer = offerOf({ peerId: owner.circle.peerId, summary, vouchedAt: Date.now() })
  const forged = (await summaryOf(other)).signed
  expect(() => overlayOf(other).held.keep(offer, forged)).toThrow('forged')
  overlayOf(other).held.keep(offer, summary.signed)
  expect(overlayOf(other).held.all()).toHaveLength(1)
  other.circle.members.block(owner.circle.peerId)
  expect(overlayOf(other).held.all()).toEqual([])
})

test('in a circle too large to ask, referrals lead to a page and to the holder of a bare link', async () => {
  const peers = await Promise.all(Array.from({ length: 12 }, (_, at) => Peer.start(`Peer ${at}`)))
  for (const peer of peers) await peer.api.circles.configure({ maxConnections: 6 })
  const [founder, holder] = peers as [Peer, Peer]
  const asker = peers.at(-1)!
  await founder.api.circles.create({ name: 'Large' })
  for (const peer of peers.slice(1)) await peer.join(founder)
  await collect(holder, 'Stars', [{ url: 'http://stars.test/', title: 'Quasar', text: STARS }])
  await holder.share('Odds', { 'zxqv.bin': 'rare' })
  const summary = await summaryOf(holder)
  const offer = offerOf({ peerId: holder.circle.peerId, summary, vouchedAt: Date.now() })
  for (const peer of peers.slice(2, -1)) overlayOf(peer).held.keep(offer, summary.signed)

  const found = await asker.search('quasar OR zxqv')
  expect([found.pages.length, found.hits.length, found.canGoFurther]).toEqual([1, 1, true])
  expect(found.asked).toBeLessThan(11)
  const further = await asker.api.search.complete({ query: 'nothing', further: 1 })
  expect(further).toMatchObject({ asked: 11, canGoFurther: false })

  const item = parseItemLink(found.hits[0]!.link)
  const contacted: string[] = []
  asker.circle.on('contacted', (_peer, protocol) => contacted.push(protocol))
  const { holders } = asker.parts.catalog.in(asker.circle)
  await holders.connect({ item: { ...item.item, id: 'f'.repeat(64) }, hints: [], isPrivate: true })
  expect(
    contacted.filter((protocol) => protocol.includes('holds')),
    'a private download',
  ).toEqual([])

  asker.circle.monitor.abort(holder.circle.peerId)
  await expect.poll(() => asker.circle.isConnected(holder.circle.peerId)).toBe(false)
  await holders.connect({ item: item.item, hints: [], isPrivate: false })
  expect(asker.circle.isConnected(holder.circle.peerId)).toBe(true)
  expect((await asker.download(formatItemLink({ ...item, holders: [] }))).state).toBe('done')
})
