import { readdirSync, rmSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { photoOf } from '../../../content/testing/photo.ts'
import { songOf } from '../../../content/testing/song.ts'
import { circleOf, type Files, type Peer } from '../../../testing/engines.ts'

const TRACKS = ['So What', 'Freddie Freeloader', 'Blue in Green', 'All Blues', 'Flamenco Sketches']

function album(
  path: (track: number, title: string) => string,
  tags: object,
  seconds = 1,
  titles = TRACKS,
): Files {
  return Object.fromEntries(
    titles.map((title, at) => [
      path(at + 1, title),
      songOf({ ...tags, title, track: String(at + 1) }, { seconds }),
    ]),
  )
}

const KIND_OF_BLUE = { artist: 'Miles Davis', album: 'Kind of Blue', year: '1959', genre: 'Jazz' }
const written = (peer: Peer) =>
  readdirSync(peer.downloadsDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(peer.downloadsDir, join(parentPath, name)).replaceAll('\\', '/'))
    .toSorted()

async function worksOf(peer: Peer, filters: Parameters<Peer['api']['library']['works']>[0] = {}) {
  await peer.catchUp()
  await peer.api.library.settle({})
  return (await peer.api.library.works(filters)).rows
}
const titlesOf = async (...given: Parameters<typeof worksOf>) =>
  (await worksOf(...given)).map(({ title }) => title)

test("the circle's works are listed once each, fetched by their links, and had only while they are on the disk", async () => {
  const [ada, ben] = await circleOf('Ada', 'Ben')
  await ada.share('Stuff', {
    ...album((track) => `Dump/md${track}.mp3`, KIND_OF_BLUE),
    ...album(
      (track) => `Dump/acdc${track}.mp3`,
      { artist: 'AC/DC', album: 'Back in Black', year: '1980', genre: 'Rock' },
      1,
      ['Hells Bells', 'Shoot to Thrill'],
    ),
    'Films/Heat.1995.1080p.BluRay.x264-GRP.mkv': 'heat',
    'Films/Heat.1995.1080p.BluRay.x264-GRP.en.srt': 'heat in English',
    'Films/Alien (1979).mkv': 'alien',
    'Lisbon/IMG_20190730_100001.jpg': photoOf({ taken: '2019:07:30 10:00:01' }),
    'Lisbon/IMG_20190801_100002.jpg': photoOf({ taken: '2019:08:01 10:00:02' }),
    'Lisbon/tickets.txt': 'Two tickets to Lisbon',
  })
  // Two tracks of a longer rip.
  await ben.share('Music', {
    ...album(
      (track, title) => `Miles Davis - Kind Of Blue/0${track} ${title}.mp3`,
      KIND_OF_BLUE,
      2,
      TRACKS.slice(0, 2),
    ),
    'From Ada/one.jpg': photoOf({ taken: '2019:07:30 10:00:01' }),
  })
  await ben.catchUp(ada)
  const { library } = ben.api

  const [acdc, miles] = await worksOf(ben, { section: 'music' })
  expect(miles).toMatchObject({
    title: 'Kind of Blue',
    creator: 'Miles Davis',
    year: 1959,
    parts: 5,
    have: false,
  })
  expect(miles!.holders).toMatchObject([{ name: 'Ada', online: true }])
  expect(await library.work({ key: miles!.key })).toMatchObject({
    files: TRACKS.map((title, at) => ({ title, role: 'part', position: at + 1 })),
    copies: [
      { parts: 5, isWhole: true, have: false },
      { parts: 2, isWhole: false, have: true },
    ],
  })
  expect(await library.sections({})).toMatchObject({ music: 2, films: 2, documents: 1 })
  expect(await titlesOf(ben, { genre: 'jazz' })).toEqual(['Kind of Blue'])
  expect(await titlesOf(ben, { section: 'music', member: ben.circle.peerId })).toEqual(['Kind of Blue'])
  expect(await titlesOf(ben, { years: [1979, 1995], sort: 'year' })).toEqual([
    'Heat',
    'Back in Black',
    'Alien',
  ])
  expect(await titlesOf(ben, { creator: 'AC/DC' })).toEqual(['Back in Black'])
  expect(await library.facets({ section: 'music', genre: 'Rock' })).toEqual({
    genres: [
      { value: 'Jazz', count: 1 },
      { value: 'Rock', count: 1 },
    ],
    years: [{ value: 1980, count: 1 }],
  })
  expect((await library.creators({ section: 'music' })).rows).toMatchObject([
    { name: 'AC/DC' },
    { name: 'Miles Davis' },
  ])

  expect(await library.photoMonths({})).toEqual([
    { value: '2019-08', count: 1 },
    { value: '2019-07', count: 1 },
  ])
  expect(await library.photos({ offset: 1 })).toMatchObject({
    total: 2,
    rows: [{ holders: [ben.circle.peerId, ada.circle.peerId] }],
  })
  expect((await library.photos({ have: false })).rows).toMatchObject([{ name: 'IMG_20190801_100002.jpg' }])
  const [lisbon] = await worksOf(ben, { kind: 'photos', member: ada.circle.peerId })
  expect((await library.photos({ album: lisbon!.key })).total).toBe(2)

  const [alien, heat] = await worksOf(ben, { kind: 'film', sort: 'title' })
  await ben.download(miles!.link)
  await ben.download(acdc!.link, { isPrivate: true })
  for (const work of [alien, heat, lisbon]) await ben.download(work!.link)
  expect(written(ben)).toEqual([
    'AC-DC/Back in Black/acdc1.mp3',
    'AC-DC/Back in Black/acdc2.mp3',
    'Alien (1979).mkv',
    'Heat (1995)/Heat.1995.1080p.BluRay.x264-GRP.en.srt',
    'Heat (1995)/Heat.1995.1080p.BluRay.x264-GRP.mkv',
    'Lisbon/IMG_20190730_100001.jpg',
    'Lisbon/IMG_20190801_100002.jpg',
    ...TRACKS.map((_, at) => `Miles Davis/Kind of Blue/md${at + 1}.mp3`),
  ])
  expect(await titlesOf(ben, { section: 'music', have: true })).toEqual(['Back in Black', 'Kind of Blue'])
  expect(await worksOf(ben, { have: false })).toMatchObject([{ name: 'tickets.txt' }])
  await ada.catchUp(ben)
  expect((await worksOf(ada, { kind: 'album' })).map(({ holders }) => holders.length)).toEqual([0, 1])

  rmSync(join(ben.downloadsDir, 'AC-DC/Back in Black/acdc2.mp3'))
  rmSync(join(ben.downloadsDir, 'Miles Davis/Kind of Blue/md3.mp3'))
  expect(await titlesOf(ben, { section: 'music', have: true })).toEqual([])
  expect(await titlesOf(ben, { section: 'music', have: false })).toEqual(['Back in Black', 'Kind of Blue'])

  await ben.share(
    'More',
    album((track) => `Kind of Blue (Remastered)/${track}.mp3`, KIND_OF_BLUE, 3),
  )
  await ada.stop()
  await expect.poll(() => ben.circle.onlinePeers()).toEqual([])
  expect(await worksOf(ben, { section: 'music', isAvailable: true })).toMatchObject([
    { key: miles!.key, have: true },
  ])

  await ada.start()
  await ada.api.shelf.unshare({ path: join(ada.home, 'Stuff') })
  await expect.poll(() => titlesOf(ben, { section: 'music' })).toEqual(['Kind of Blue'])
  await expect(library.work({ key: acdc!.key })).rejects.toThrow('no longer on any shelf')
})
