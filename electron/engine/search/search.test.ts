import { expect, test, vi } from 'vitest'
import { inOrder } from '../../../shared/search-results.ts'
import { BEES, CARS, prose } from '../crawl/testing/prose.ts'
import { circleOf, type Peer } from '../testing/engines.ts'
import { searchProtocol } from './messages.ts'
import { keepPages, type Kept } from './testing/pages.ts'

async function collect(peer: Peer, name: string, pages: Kept[], { publish = true } = {}) {
  const { id } = await peer.api.topics.create({ name, keywords: name })
  keepPages(peer.parts, id, pages)
  if (publish) await peer.api.published.publish({ topic: id })
}

const page = (url: string, title: string, text: string) => ({ url: `http://${url}`, title, text })

test('the start of a word finds every word that it begins, however many there are', async () => {
  const [owner, asker] = await circleOf('owner', 'asker')
  const names = Array.from({ length: 40 }, (_, at) => `note${at}.txt`)
  await owner.share('Desk', Object.fromEntries([...names, 'no.txt', 'nou.txt'].map((name) => [name, name])))
  for (const start of ['not', 'note1', 'note39', 'note4', 'note40']) {
    const expected = names.filter((name) => name.startsWith(start)).toSorted()
    for (const { hits } of [await owner.api.search.local({ query: start }), await asker.search(start)])
      expect(hits.map(({ name }) => name).toSorted(), start).toEqual(expected)
  }
})

test('names and folder paths are found by the starts of their words, in any script', async () => {
  const [owner, asker] = await circleOf('owner', 'asker')
  await owner.share('Library', {
    'Recipes/Crème brûlée.txt': 'a',
    '東京の地図.pdf': 'b',
    '我的照片集.jpg': 'c',
    'Straße.txt': 'd',
    'scream.txt': 'e',
    'Jazz/Blue Train.flac': 'f'.repeat(5000),
    'Jazz/Train blues.MP3': 'g',
    'Jazz/blue mp3 notes.txt': 'h',
  })
  const names = async (query: string) => (await asker.search(query)).hits.map(({ name }) => name)
  expect(await names('CREM brul')).toEqual(['Crème brûlée.txt'])
  expect(await names('recip')).toEqual(['Recipes', 'Crème brûlée.txt'])
  expect(await names('地図')).toEqual(['東京の地図.pdf'])
  expect(await names('照片')).toEqual(['我的照片集.jpg'])
  expect(await names('strasse')).toEqual(['Straße.txt'])
  for (const query of ['ream', '京東', '', '"*(', 'own1', "'; DROP TABLE entries"])
    expect(await names(query), query).toEqual([])

  const [flac, mp3, notes] = ['Blue Train.flac', 'Train blues.MP3', 'blue mp3 notes.txt']
  const expected = {
    '"blue train"': [flac],
    '"blue"': [flac, notes],
    'scream OR strasse': ['Straße.txt', 'scream.txt'],
    'blue -train': [notes],
    'txt -jazz -recipes -scream': ['Straße.txt'],
    'type:audio': [flac, mp3],
    'blue type:mp3': [mp3],
    'jazz type:folder': ['Jazz'],
    'type:file size:>4kb': [flac],
    'train size:<1kb': [mp3],
    'train site:example.org': [],
    '-train': [],
  }
  for (const [query, found] of Object.entries(expected))
    expect((await names(query)).toSorted(), query).toEqual(found)
})

test('a search says when nothing can match it, and when its list is cut', async () => {
  const [owner, asker] = await circleOf('owner', 'asker')
  const names = Array.from({ length: 201 }, (_, at) => `wasp ${at}.bin`)
  await owner.share('Nest', Object.fromEntries(names.map((name) => [name, name])))
  for (const [query, problem] of Object.entries({
    '-wasp': 'A minus only',
    '"" *?': 'Add a word',
    'type:': 'Add a word',
    'wasp site:example.org type:audio': 'leave out type:',
    'wasp type:page size:>1mb': 'Pages have no size',
    'size:5mb..1mb': 'No size',
  }))
    expect(await asker.search(query), query).toMatchObject({
      asked: 0,
      problem: expect.stringContaining(problem),
    })

  expect(await asker.search('wasp 77')).toMatchObject({ asked: 1, problem: null, isCut: false })
  expect(await asker.search('wasp')).toMatchObject({ isCut: true })
  expect(await owner.search('wasp')).toMatchObject({ hits: { length: 200 }, isCut: true })
  expect(await owner.api.search.local({ query: 'wasp' })).toMatchObject({
    hits: { length: 50 },
    isCut: true,
  })
})

test('an invite or a link, whole or damaged, is never sent as a query', async () => {
  const [owner, asker] = await circleOf('owner', 'asker')
  const { link } = await owner.share('Maps', { 'coast.txt': 'a map' })
  const { invite } = await asker.api.circles.invite({})
  const asked = vi.spyOn(asker.circle, 'ask')
  for (const query of [`see ${link}.`, `join us ${invite.slice(0, 99)}`, `topic:${invite.slice(30, 250)}`])
    await expect(asker.search(query), query).rejects.toThrow('looks like a link')
  expect(asked.mock.calls.filter(([, protocol]) => protocol.id === searchProtocol.id)).toEqual([])
})

test('copies merge, and typing asks nobody', async () => {
  const [first, second, asker] = await circleOf('first', 'second', 'asker')
  await first.share('A', { 'tide table.txt': 'same' })
  await second.share('B', { 'tide.txt': 'same' })
  const opened = vi.spyOn(asker.circle, 'openStream')
  await asker.catchUp(first, second)
  expect((await asker.api.search.local({ query: 'tide' })).hits).toMatchObject([{ holders: { length: 2 } }])
  expect(opened.mock.calls.filter(([, protocol]) => protocol.includes('search'))).toEqual([])
  const { hits, answered } = await asker.search('tide')
  expect([answered, hits.length, hits[0]?.holders.length]).toEqual([2, 1, 2])
})

test('pages of all members rank on one scale, merge, open, and bow to the user’s filter', async () => {
  const [ann, bo, asker] = await circleOf('Ann', 'Bo', 'asker')
  const both = page('both.test/', 'Smoke', `${prose(BEES, 'both')} smoke`)
  // Every page of Ann's has the word, so her own index would call it worthless.
  await collect(ann, 'Bees', [
    both,
    page('www.bees.test/a', 'Smoke calms', `smoke and more smoke ${prose(BEES, 'a')}`),
  ])
  await collect(bo, 'Cars', [
    both,
    page('cars.test/1', 'Exhaust', `${prose(CARS, '1')} blue smoke`),
    ...[2, 3, 4, 5].map((at) => page(`cars.test/${at}`, 'Wheels', prose(CARS, `${at}`))),
  ])
  await bo.share('Smoke', {})
  const titles = async (query: string, more = {}) =>
    inOrder(await asker.api.search.complete({ query, ...more })).map(({ name }) => name)

  expect(await titles('smoke type:page')).toEqual(['Smoke calms', 'Smoke', 'Exhaust'])
  expect(await titles('smoke')).toHaveLength(4)
  expect(await titles('"blue smoke" OR calm')).toEqual(expect.arrayContaining(['Smoke calms', 'Exhaust']))
  expect(await titles('"smoke blue"')).toEqual([])
  expect(await titles('smoke -honey type:page')).toEqual(['Exhaust'])
  expect(await titles('site:bees.test')).toEqual(['Smoke calms'])
  expect(await titles('site:cars.test -wheels')).toEqual(['Exhaust'])
  expect(await titles('smoke topic:cars')).toEqual(['Smoke', 'Exhaust'])

  const [merged] = (await asker.search('smoke site:both.test')).pages
  expect(merged?.holders.map(({ name }) => name).toSorted()).toEqual(['Ann', 'Bo'])
  expect(merged?.snippet.marks).toHaveLength(1)
  const holders = [ann, bo].map(({ circle }) => circle.peerId)
  expect(await asker.api.search.read({ url: 'http://cars.test/1', holders })).toMatchObject({
    title: 'Exhaust',
    holder: { name: 'Bo' },
  })

  const topic = 'Motoring'
  await asker.api.topics.create({ name: topic })
  for (const [label, words] of [
    [true, CARS],
    [false, BEES],
  ] as const)
    await asker.api.topics.add({
      topic,
      label,
      texts: [1, 2, 3, 4, 5].map((seed) => prose(words, `example ${seed}`)),
    })
  const sent = vi.spyOn(asker.circle, 'ask')
  expect(await titles('smoke type:page', { topic })).toMatchObject({ 0: 'Exhaust', length: 3 })
  expect(await titles('smoke type:page', { topic, hideIrrelevant: true })).toEqual(['Exhaust'])
  expect(await titles('smoke topic:motoring')).toEqual(['Exhaust'])
  expect(JSON.stringify(sent.mock.calls.map(([, , request]) => request))).not.toMatch(/motoring/i)
})

test('a member that stalls and one that floods keep nobody else out of the list', async () => {
  const [honest, slow, flooding, asker] = await circleOf('honest', 'slow', 'flooding', 'asker')
  await honest.share('Tides', { 'The tides of the north coast, with charts.pdf': 'a' })
  const junk = (name: string, at: number) =>
    ({ kind: 'file', id: at.toString(16).padStart(64, '0'), size: 1, name, path: name, files: 1 }) as const
  const entries = Array.from({ length: 200 }, (_, at) => junk(at % 2 ? 'coast' : 'buy pills', at))
  const answers = [
    [
      slow,
      () => new Promise<never>((_, fail) => slow.circle.lifetime.onEnd(() => fail(new Error('Stopped')))),
    ],
    [
      flooding,
      () => ({ entries, hasAllEntries: false, documents: [], pages: [], referrals: [], samples: [] }),
    ],
  ] as const
  for (const [{ circle }, answer] of answers) {
    await circle.node.unhandle(searchProtocol.id)
    circle.answer(searchProtocol, answer)
    await circle.exchanges.registered()
  }

  const updates = await Array.fromAsync(await asker.api.search.circle({ query: 'coast' }))
  const names = updates.at(-1)!.hits.map(({ name }) => name)
  expect(updates.at(-1)).toMatchObject({ asked: 3, answered: 2 })
  expect(updates.at(-2)?.answered, 'shown before the wait for the slow one ended').toBe(2)
  expect(names).not.toContain('buy pills')
  expect(names.slice(0, 10)).toContain('The tides of the north coast, with charts.pdf')
})
