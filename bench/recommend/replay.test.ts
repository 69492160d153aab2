import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { seededRandom } from '../../electron/engine/recommend/testing/simulation.ts'
import { toHex } from '../../electron/engine/lib/hex.ts'
import { circleOf, scratch } from '../../electron/engine/testing/engines.ts'
import { bestLambda, centralLists, easeLists, popularity } from './central.ts'
import { cartsOf, readDataSet, shuffled, validationSplit, type DataSet, type Download } from './data.ts'
import { ease } from './ease.ts'
import { seriesOf } from './figures.ts'
import { LIST_LENGTH, mean, ndcgs } from './metrics.ts'
import { Replay } from './replay.ts'
import { halfOffline, shillReach } from './trials.ts'

/** Users of four tastes, who mostly keep to their own quarter of the items. */
function madeUp(users: number, items: number, each: number): DataSet {
  const random = seededRandom(1)
  const downloads = Array.from({ length: users }, (_, user) => {
    const cart = new Set<string>()
    while (cart.size < each) {
      const taste = random() < 0.8 ? user % 4 : Math.floor(random() * 4)
      cart.add(`item ${4 * Math.floor((random() ** 2 * items) / 4) + taste}`)
    }
    return [...cart].map((item): Download => [`user ${user}`, item])
  })
  return { downloads: shuffled(downloads.flat(), random), testUsers: [], names: new Map() }
}

test('30 real libp2p nodes give the same lists as the replay', { timeout: 400_000 }, async () => {
  const data = madeUp(29, 32, 4)
  const carts = [...cartsOf(data.downloads)]
  const items = [...new Set(data.downloads.map(([, item]) => item))]
  const [owner, ...peers] = await circleOf('owner', ...carts.map(([user]) => user))
  await owner.share('Shared', Object.fromEntries(items.map((item) => [item, item])))
  await Promise.all(
    peers.flatMap((peer, place) =>
      carts[place]![1].map(async (item) => peer.download((await owner.file(item)).link)),
    ),
  )

  const keys = peers.map(
    ({ circle }, place) => [carts[place]![0], toHex(circle.privateKey.publicKey.raw)] as const,
  )
  const replay = new Replay(data, 1, new Map(keys))
  const sharer = replay.circle.add()
  for (const item of items) replay.holdersOf(item, sharer)
  replay.circle.connect(29)
  await replay.play()

  for (const peer of peers) await peer.api.recommend.refresh({})
  for (const [place, peer] of peers.entries()) {
    const { recommender } = replay.members[place]!
    await Promise.all([peer.api.recommend.refresh({}), recommender.refresh()])
    const real = (await peer.api.recommend.list({ limit: LIST_LENGTH })).filter(({ score }) => score > 1)
    const replayed = recommender.offers(LIST_LENGTH).filter(({ score }) => score > 1)
    expect(real.length).toBeGreaterThanOrEqual(3)
    expect(real.map(({ id, score, because }) => [id, score, because])).toEqual(
      replayed.map(({ item, score, because }) => [item.id, score, because.map(({ name }) => name)]),
    )
  }
})

test('the replay comes near EASE and far above popularity, with half away too, and a shill gets nowhere', async () => {
  const data = validationSplit(madeUp(200, 240, 20), 1)
  const quality = (lists: string[][]) => mean(ndcgs(data.testUsers, lists))
  const replay = await new Replay(data).play()
  const offline = quality(await halfOffline(replay, data))
  const online = quality(await replay.lists(data.testUsers))
  expect(online).toBeGreaterThan(0.94 * quality(easeLists(data, bestLambda([validationSplit(data, 1)]))))
  expect(online).toBeGreaterThan(1.5 * quality(centralLists(data, popularity)))
  expect(offline).toBeGreaterThan(0.97 * online)
  expect(await shillReach(replay, data)).toBe(0)
})

test('EASE is the same from the users as from the items, and is the closed form', () => {
  const carts = [[0, 1], [0, 1], [0]]
  const takers = [
    [0, 1, 2],
    [0, 1],
  ]
  // With two items, the weight from one to the other is what they share over the first's count plus λ.
  expect(ease(carts, takers, 5)([0])[1]).toBeCloseTo(2 / (3 + 5), 12)
  expect(ease(carts, [...takers, [], []], 5)([0])[1]).toBeCloseTo(2 / (3 + 5), 12)
})

test('nDCG@10 discounts by rank and ignores what comes after the tenth', () => {
  const list = ['x', 'a', ...'cdefghij'.split(''), 'b']
  const [value] = ndcgs([{ id: '', cart: [], truth: new Set(['a', 'b']) }], [list])
  expect(value).toBeCloseTo(1 / Math.log2(3) / (1 + 1 / Math.log2(3)), 12)
})

test('a series is films with one title stem, and remakes make none', () => {
  const titles = [
    'Rocky (1976)',
    'Rocky II (1979)',
    'Rocky V (1990)',
    'Hamlet (1948)',
    'Hamlet (1990)',
    'Hamlet (1996)',
  ]
  expect([...seriesOf(new Map(titles.map((title) => [title, title])))]).toEqual([
    ['Rocky', titles.slice(0, 3)],
  ])
})

test('a data set is read with any line ends, and a fault in it is named', () => {
  const dir = scratch()
  expect(() => readDataSet(dir)).toThrow('train.tsv is missing')
  writeFileSync(join(dir, 'train.tsv'), '\uFEFFuser\titem\r\n1\t"a\r\n1\t"a\n\n')
  writeFileSync(join(dir, 'test.tsv'), 'user\titem\tpart\n2\tb\n')
  expect(() => readDataSet(dir)).toThrow(/Row 1 of .*test.tsv does not have 3 fields/)
  writeFileSync(join(dir, 'test.tsv'), 'user\titem\tpart\n2\tb\ttruth')
  expect(readDataSet(dir)).toMatchObject({ downloads: [['1', '"a']], testUsers: [{ id: '2', cart: [] }] })
})
