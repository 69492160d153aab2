import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { photoOf } from '../content/testing/photo.ts'
import { albums } from '../recommend/testing/albums.ts'
import { keepPages } from '../search/testing/pages.ts'
import { circleOf, writeFiles, type Files, type Peer } from '../testing/engines.ts'

const HOUR_MS = 3_600_000

async function texts(reader: Peer, ...others: Peer[]) {
  for (const other of others) await other.api.shelf.rescan({})
  await reader.catchUp(...others)
  const lines = await reader.api.news.list({})
  return lines
    .filter(({ event }) => event !== 'joined')
    .map(({ text, isUnread }) => (isUnread ? `* ${text}` : text))
}

async function readAll({ api }: Peer) {
  await api.news.markRead({ marks: (await api.news.list({})).map(({ mark }) => mark) })
}

/** Moves the clock of all peers on. */
function clock() {
  const now = Date.now
  let ahead = 0
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => now() + ahead)
  onTestFinished(() => spy.mockRestore())
  return (ms: number) => void (ahead += ms)
}

test('additions and changed documents are news, burst by burst, but a first scan, a rename or new tags are not', async () => {
  const [me, ann] = await circleOf('me', 'Ann')
  const wait = clock()
  const photo = (day: number) => ({ [`Trip/IMG_${day}.jpg`]: photoOf({ taken: `2024:07:0${day} 12:00:00` }) })
  await ann.share('Home', {
    ...albums('first', 'Yes/Fragile'),
    'Club/rota.txt': 'Monday',
    ...photo(1),
    ...photo(2),
    ...photo(3),
  })
  const add = (files: Files) => writeFiles(join(ann.home, 'Home'), files)
  expect(await texts(me, ann)).toEqual([])
  expect(await me.api.news.list({})).toMatchObject([{ text: 'Ann joined', isUnread: true }])
  await readAll(me)

  renameSync(join(ann.home, 'Home/Club'), join(ann.home, 'Home/Choir'))
  add(albums('retagged', 'Yes/Fragile'))
  expect(await texts(me, ann)).toEqual([])

  add(albums('first', 'Art Blakey/Moanin'))
  await expect.poll(() => texts(me, ann)).toEqual(['* Ann added “Moanin” by Art Blakey'])
  add({ ...albums('first', 'Lee Morgan/The Sidewinder'), 'tool.zip': 'tool' })
  await expect.poll(() => texts(me, ann)).toEqual(['* Ann added 2 albums and 1 file'])
  expect(await me.api.news.unread({})).toBe(1)
  await readAll(me)

  // What happens while the reader is away is unread, however old it is by then.
  await me.stop()
  wait(2 * HOUR_MS)
  add({ 'Choir/rota.txt': 'Tuesday instead', ...photo(4), ...photo(5) })
  await ann.api.shelf.rescan({})
  await me.start()
  await expect
    .poll(async () => (await texts(me, ann)).toSorted())
    .toEqual(['* Ann added 2 photos to “Trip”', '* Ann changed “rota”', 'Ann added 2 albums and 1 file'])
  const line = (await me.api.news.list({})).find(({ text }) => text.includes('2 albums'))!
  const album = line.things.find(({ title }) => title === 'Moanin') as { item: { link: string } }
  expect((await me.download(album.item.link)).path).toBe(join(me.downloadsDir, 'Art Blakey', 'Moanin'))
  expect(await texts(ann, me)).toEqual([])

  await ann.api.settings.update({ excluded: ['Trip', 'Lee Morgan', '*.zip'] })
  expect(await texts(me, ann)).toEqual(['* Ann changed “rota”', 'Ann added “Moanin” by Art Blakey'])
  wait(31 * 24 * HOUR_MS)
  expect(await me.api.news.list({})).toEqual([])
})

test('a standing search tells once of each new file or page, and of nothing that was there or has gone', async () => {
  const [me, ann] = await circleOf('me', 'Ann')
  const { id: topic } = await me.api.topics.create({ name: 'Jazz' })
  const page = (name: string) => [
    { url: `https://example.org/${name}`, title: name, text: `Coltrane played ${name} that year.` },
  ]
  keepPages(me.parts, topic, page('Naima'))
  await ann.share('Old', albums('ann', 'John Coltrane/Giant Steps'))
  await me.catchUp(ann)
  await me.api.news.watch({ query: ' coltrane ' })
  await me.api.news.watch({ query: 'Coltrane' })
  await expect(me.api.news.watch({ query: ' ' })).rejects.toThrow('Type what')
  await expect(me.api.news.watch({ query: 'from:nobody x' })).rejects.toThrow('Nobody in this circle')
  const found = async () => {
    await texts(me, ann)
    const lines = (await me.api.news.list({})).filter(({ event }) => event === 'found')
    return lines.flatMap(({ things }) => things.map(({ title }) => title)).toSorted()
  }
  renameSync(join(ann.home, 'Old/John Coltrane'), join(ann.home, 'Old/Coltrane, John'))
  await me.share('Mine', albums('mine', 'John Coltrane/Ballads'))
  expect(await found()).toEqual([])

  await ann.share('New', albums('ann', 'John Coltrane/Blue Train', 'Yes/Fragile'))
  keepPages(me.parts, topic, page('Alabama'))
  await expect.poll(found).toEqual(['Alabama', 'Blue Train'])
  expect(await texts(me)).toContain('* 2 new pages in “Jazz”')
  await me.restart()
  expect(await me.api.news.searches({})).toMatchObject([{ query: 'coltrane', unread: 2 }])
  await readAll(me)
  expect(await me.api.news.unread({})).toBe(0)

  await ann.api.shelf.unshare({ path: join(ann.home, 'New') })
  await me.api.topics.remove({ topic })
  await expect.poll(found).toEqual([])
  await me.api.news.unwatch({ query: 'COLTRANE' })
  expect(me.parts.core.store.count('SELECT count(*) FROM standing_matches')).toBe(0)
})
