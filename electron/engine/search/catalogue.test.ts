import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { inOrder } from '../../../shared/search-results.ts'
import { pdfOf } from '../content/testing/pdf.ts'
import { songOf } from '../content/testing/song.ts'
import { BEES, prose } from '../crawl/testing/prose.ts'
import { circleOf } from '../testing/engines.ts'
import { searchProtocol } from './messages.ts'
import { estimateScore } from './overlay/estimates.ts'
import { parseQuery } from './parse-query.ts'
import { keepPages } from './testing/pages.ts'

const TRACKS = ['Blue Train', 'Moment’s Notice', 'Locomotion', 'Old Fashioned', 'Lazy Bird']
const TAGS = { artist: 'John Coltrane', album: 'Blue Train', year: '1957', genre: 'Jazz' }

const ripOf = (path: (track: number, title: string) => string, seconds: number) =>
  Object.fromEntries(
    TRACKS.map((title, at) => [
      path(at + 1, title),
      songOf({ ...TAGS, title, track: String(at + 1) }, { seconds }),
    ]),
  )

test('works, tags and the text of documents are found across a circle, and by name while their holder is away', async () => {
  const [ann, bo, asker] = await circleOf('Ann Lee', 'Bo', 'asker')
  const paper = pdfOf(['Colonies in winter', 'Counting varroa mites: varroa, and more varroa'], {
    info: { Title: 'Winter losses of colonies', Author: 'Eva Crane' },
  })
  await ann.share('Stuff', {
    ...ripOf((track, title) => `Coltrane/Blue Train/0${track} ${title}.mp3`, 1),
    '2104.01234v2.pdf': paper,
    'Alien (1979)/Alien (1979).mkv': 'a film',
    'Alien (1979)/Alien (1979).en.srt': 'its subtitles',
    'Private/diary.txt': 'Worried about varroa again',
  })
  await bo.share('Dump', {
    ...ripOf((track) => `jc${track}.mp3`, 2),
    'bees.pdf': paper,
    'Alien.1979.720p.BluRay.x264-GRP.mp4': 'another rip',
    'notes.txt': `${prose(BEES, 'notes')} ${prose(BEES, 'more')} varroa`,
  })
  const { id: topic } = await bo.api.topics.create({ name: 'Bees', keywords: 'bees' })
  keepPages(bo.parts, topic, [
    { url: 'http://bees.test/', title: 'Pests', text: `varroa varroa ${prose(BEES, 'page')}` },
  ])
  await bo.api.published.publish({ topic })
  await asker.catchUp(ann, bo)
  await ann.api.settings.update({ excluded: [join(ann.home, 'Stuff', 'Private')] })
  const typed = (query: string) => asker.api.search.local({ query })
  const both = [{ name: 'Ann Lee' }, { name: 'Bo' }]
  const byName = <Hit extends { holders: { name: string }[] }>(hits: Hit[]) =>
    hits.map((hit) => ({ ...hit, holders: hit.holders.toSorted((a, b) => a.name.localeCompare(b.name)) }))

  for (const search of [typed, (query: string) => asker.search(query)]) {
    const hits = async (query: string) => byName((await search(query)).hits)
    const album = {
      kind: 'folder',
      title: 'Blue Train',
      holders: both,
      work: { kind: 'album', parts: 5, isWhole: true },
    }
    for (const query of ['blue train', 'artist:coltrane', 'genre:jazz year:1950s'])
      expect(await hits(query), query).toMatchObject([album])
    expect(await hits('coltrane moments')).toMatchObject([
      { kind: 'file', title: 'Moment’s Notice', holders: both },
    ])
    expect(await hits('coltrane type:mp3')).toHaveLength(5)
    expect(await hits('alien')).toMatchObject([{ title: 'Alien', holders: both, formats: { length: 2 } }])
    expect(await hits('author:crane winter')).toMatchObject([
      { title: 'Winter losses of colonies', holders: both },
    ])
    expect(await search('locomotoin')).toMatchObject({
      hits: [{ title: 'Locomotion' }],
      correction: { typed: ['locomotoin'], meant: ['locomotion'], isInstead: true },
    })
    expect(await search('from:nobody')).toMatchObject({
      hits: [],
      asked: 0,
      problem: expect.stringContaining('"nobody"'),
    })
  }

  const inside = await asker.search('varroa')
  expect(inOrder(inside).map(({ kind }) => kind)).toEqual(['file', 'page', 'file'])
  const [found] = byName(inside.hits)
  expect(found).toMatchObject({ title: 'Winter losses of colonies', page: 2, holders: both })
  expect(found!.snippet!.marks.map(([start, end]) => found!.snippet!.text.slice(start, end))).toEqual([
    'varroa',
    'varroa',
    'varroa',
  ])
  expect((await asker.search('varroa type:txt')).hits).toMatchObject([{ name: 'notes.txt' }])
  expect((await asker.search('varroa author:crane')).hits).toMatchObject([{ page: 2 }])
  expect((await typed('varroa')).hits).toEqual([])
  expect((await bo.api.search.local({ query: 'mite from:me' })).hits).toMatchObject([
    { localPath: join(bo.home, 'Dump', 'bees.pdf'), page: 2 },
  ])

  const { own } = ann.parts.catalog.in(ann.circle).overlay
  await own.refresh({ now: true })
  const promise = (text: string) =>
    estimateScore(own.current!, parseQuery(text), { weights: [1], meanLength: 100 })
  expect(['mites', 'genre:jazz', 'worried'].map((text) => promise(text) > 0)).toEqual([true, true, false])

  const sent = vi.spyOn(asker.circle, 'ask')
  const [theirs] = (await asker.search('blue train from:b')).hits
  const questions = sent.mock.calls.filter(([, protocol]) => protocol.id === searchProtocol.id)
  expect(questions.map(([peerId]) => peerId)).toEqual([bo.circle.peerId])
  expect(readdirSync((await asker.download(theirs!.link)).path).toSorted()).toEqual(
    [1, 2, 3, 4, 5].map((track) => `jc${track}.mp3`),
  )

  await ann.stop()
  await expect.poll(() => asker.circle.onlinePeers()).toHaveLength(1)
  expect(await asker.search('winter from:lee')).toMatchObject({
    hits: [{ name: '2104.01234v2.pdf' }],
    asked: 0,
    away: [{ name: 'Ann Lee' }],
  })
})
