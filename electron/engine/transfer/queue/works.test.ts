import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { formatItemLink, parseItemLink } from '../../../../shared/links.ts'
import { filesIn } from '../../../../shared/selection.ts'
import { digestsIn, digestsOf } from '../../testing/content.ts'
import { circleOf, scratch } from '../../testing/engines.ts'
import { needlessFolders } from '../job/work-layout.ts'

const FILES = [
  '01 Tide.mp3',
  '02 Salt.mp3',
  '01 Moor.mp3',
  'a.JPG',
  'b.jpg',
  'Trip/c.jpg',
  'Box/CD1/FLAC/01 a.flac',
  'Box/CD2/FLAC/01 b.flac',
]
const contents = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, path.split('/').at(-1)!]))

function workIn(folder: { link: string }, name: string, only?: string[], within?: string) {
  const parsed = parseItemLink(folder.link)
  const item = { ...parsed.item, name }
  return { ...item, link: formatItemLink({ ...parsed, item, only, within }) }
}

test.each([
  [
    ['A/Hits/01 a.mp3', 'B/Hits/02 b.mp3'],
    ['A', 'A/Hits', 'B', 'B/Hits'],
  ],
  [
    ['CD1/FLAC/01 a.flac', 'CD2/FLAC/01 b.flac'],
    ['CD1/FLAC', 'CD2/FLAC'],
  ],
  [['E01/video.mkv', 'E02/video.mkv'], []],
  [['Film.mkv', 'Subs/English.srt'], ['Subs']],
  [[filesIn('Mon', 'jpg'), filesIn('Tue', 'jpg')], []],
])('of %j, the folders %j add nothing', (lines, needless) => {
  expect([...needlessFolders(lines)].toSorted()).toEqual(needless)
})

test('works of one folder each arrive once, in a folder of their own, and each has its own state', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const folder = await owner.share('Stuff', contents(FILES))
  const tide = workIn(folder, 'Tide', ['01 Tide.mp3'], 'The Weirs')
  const longer = workIn(folder, 'Tide', ['01 Tide.mp3', '02 Salt.mp3'], 'The Weirs')
  const moor = workIn(folder, 'Moor', ['01 Moor.mp3'], 'The Weirs')
  const states = (...items: (typeof tide)[]) =>
    Promise.all(items.map(async (item) => (await taker.copyOf(item)).state))

  const done = await taker.download(tide.link)
  expect(done).toMatchObject({
    name: 'Tide',
    files: 1,
    isPartOfFolder: false,
    path: join(taker.downloadsDir, 'The Weirs/Tide'),
  })
  expect(parseItemLink(done.link)).toMatchObject({ only: ['01 Tide.mp3'], within: 'The Weirs' })
  expect(await states(tide, longer, moor, folder)).toEqual(['whole', 'outdated', 'none', 'none'])
  expect([(await taker.copyOf(tide)).sharing, (await owner.copyOf(tide)).state]).toEqual(['shared', 'whole'])
  expect((await taker.download(done.link)).number).toBe(done.number)

  await taker.api.downloads.clear({})
  const photo = parseItemLink((await owner.file('a.JPG')).link)
  await taker.download(formatItemLink({ ...photo, within: 'Home' }))
  const box = workIn(folder, 'Box', FILES.slice(-2))
  for (const { link } of [longer, moor, box, workIn(folder, 'Home', [filesIn('', 'jpg')])])
    await taker.download(link)
  const saved = [
    'Box/CD1/01 a.flac',
    'Box/CD2/01 b.flac',
    'Home/a.JPG',
    'Home/b.jpg',
    'The Weirs/Moor/01 Moor.mp3',
  ]
  expect(digestsIn(taker.downloadsDir)).toEqual(
    digestsOf(contents([...saved, 'The Weirs/Tide/01 Tide.mp3', 'The Weirs/Tide/02 Salt.mp3'])),
  )
  rmSync(join(done.path, '02 Salt.mp3'))
  expect(await states(longer, moor, box)).toEqual(['part', 'whole', 'whole'])
  expect(Object.keys(digestsIn((await taker.download(folder.link)).path)).toSorted()).toEqual(
    FILES.toSorted(),
  )
})

test('with its owner away, a work comes from a member who took it, once, whoever links to it', async () => {
  const [owner, first, second] = await circleOf('owner', 'first', 'second')
  const tracks = ['01 Tide.mp3', '02 Salt.mp3']
  const tide = workIn(await owner.share('Stuff', contents(FILES)), 'Tide', tracks)
  await first.download(tide.link)
  await second.catchUp(owner, first)
  await owner.stop()
  await expect.poll(() => second.circle.onlinePeers()).toHaveLength(1)
  const { path } = await second.download(tide.link, { isPrivate: true })
  expect(digestsIn(path)).toEqual(digestsOf(contents(tracks)))

  const other = workIn(await first.share('Other', contents(FILES)), 'Tide', tracks)
  await second.catchUp(first)
  expect(await second.copyOf(other)).toMatchObject({ state: 'whole', localPath: path })
  expect((await second.download(other.link, { isPrivate: true })).path).toBe(path)
  expect(readdirSync(second.downloadsDir)).toEqual(['Tide'])
})

test('a file from a folder that was downloaded lands in it, and a private one stays private there', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { path } = await taker.download((await owner.share('Book', { 'a.txt': 'a' })).link)
  await owner.share('Book', { 'b.txt': 'b', 'c.txt': 'c' })
  await taker.catchUp(owner)
  expect((await taker.download((await owner.file('b.txt')).link)).path).toBe(join(path, 'b.txt'))
  expect((await taker.download((await owner.file('c.txt')).link, { isPrivate: true })).path).toBe(
    join(path, 'c.txt'),
  )
  await taker.api.shelf.rescan({})
  expect(await taker.shelfPaths()).toEqual(['Book/a.txt', 'Book/b.txt'])
  const [{ files }] = await owner.api.uploads.list({})
  expect(files).toMatchObject(['c.txt', 'b.txt', 'a.txt'].map((name) => ({ name, size: 1, bytes: 1 })))
})

test("a link's folder name leads neither out of the download folder nor into what the user shares, and gives no private download away", async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const folder = await owner.share('Stuff', contents(FILES))
  const [outside, downloads] = [scratch(), taker.downloadsDir]
  mkdirSync(downloads, { recursive: true })
  symlinkSync(outside, join(downloads, 'Link'))
  await taker.share('Downloads/Mine', { 'own.txt': 'own' })
  const paths = []
  for (const [name, within] of Object.entries({ A: 'Link', B: 'Mine', C: '../..' }))
    paths.push((await taker.download(workIn(folder, name, ['a.JPG'], within).link)).path)
  expect(paths).toEqual(['A', 'B', '_.._../C'].map((path) => join(downloads, path)))
  expect(readdirSync(outside)).toEqual([])

  await taker.download(workIn(folder, 'Moor', ['01 Moor.mp3'], 'Secret Band').link, { isPrivate: true })
  const { id } = await taker.share('Downloads')
  await owner.catchUp()
  const shown = await owner.api.shelf.browse({ peer: taker.circle.peerId, folder: id })
  expect(shown.rows.map(({ name }) => name).toSorted()).toEqual(['A', 'B', 'Mine', '_.._..'])
})
