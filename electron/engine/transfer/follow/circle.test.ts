import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { albums } from '../../recommend/testing/albums.ts'
import { songOf } from '../../content/testing/song.ts'
import { digestsIn, digestsOf } from '../../testing/content.ts'
import { circleOf, writeFiles } from '../../testing/engines.ts'
import { followed, move, numberedFiles, sentBy, visibleIn } from './testing/following.ts'

test('a home server keeps everything, and two members who never meet stay current through it', async () => {
  const [server, ann, bo] = await circleOf('server', 'Ann', 'Bo')
  const { link } = await ann.share('Papers', {
    'a.txt': 'a',
    'b.txt': 'b',
    ...numberedFiles(1100, 'file', 'Many/'),
  })
  const source = join(ann.home, 'Papers')
  const everything = await server.api.follows.settled(await server.api.follows.add({}))
  const { number, path } = await bo.api.follows.settled(
    await bo.api.follows.add({ link, mirrorsDeletions: true }),
  )
  await bo.share('Snaps', { 'x.txt': 'x' })
  await bo.api.shelf.indexed(
    await bo.api.shelf.share({ path: join(writeFiles(bo.home, { 'alone.txt': 'alone' }), 'alone.txt') }),
  )
  await expect
    .poll(() => visibleIn(join(server.downloadsDir, 'Bo')))
    .toEqual(digestsOf({ 'Snaps/x.txt': 'x', 'alone.txt': 'alone' }))
  await bo.stop()

  writeFiles(source, { 'a.txt': 'edited', 'Many/new.txt': 'new' })
  move(source, 'Many/5.txt', 'five.txt')
  rmSync(join(source, 'b.txt'))
  await ann.api.shelf.rescan({})
  await server.api.follows.settled(everything)
  await ann.stop()
  await bo.start()
  await expect.poll(() => visibleIn(path), { interval: 200 }).toEqual(digestsIn(source))
  expect(await bo.api.follows.settled({ number })).toMatchObject({ state: 'current' })
  expect((await server.api.recommend.card({})).items).toEqual([])

  const [, papers] = await server.api.follows.list({})
  await server.api.follows.remove(papers!)
  await server.api.follows.add({})
  expect((await server.api.follows.list({})).map(({ name }) => name)).toEqual(['Test circle', 'Snaps'])
  await server.api.follows.remove(everything)
  expect(await server.api.follows.list({})).toEqual([])
})

test('a plain download that is out of date is updated in place, once', async () => {
  const [owner, taker] = await circleOf('Ann', 'taker')
  const folder = await owner.share('Club', {
    'rota.txt': 'May',
    'Old/same.txt': 'same',
    'mine.txt': 'theirs',
    'twice.txt': 'one',
  })
  const { link } = folder
  const { path } = await taker.download(link)
  const source = writeFiles(join(owner.home, 'Club'), { 'twice.txt': 'two' })
  await owner.api.shelf.rescan({})
  await taker.download(link)
  writeFiles(path, { 'mine.txt': 'my edit' })
  writeFiles(source, { 'rota.txt': 'June', 'new.txt': 'new' })
  move(source, 'Old', 'Moved')
  await owner.api.shelf.rescan({})
  await taker.catchUp(owner)
  expect([(await taker.copyOf(folder)).state, await taker.api.follows.newFiles({ link })]).toEqual([
    'outdated',
    2,
  ])

  const before = await sentBy(owner)
  const ended = await taker.api.follows.settled(await taker.api.follows.add({ link, isOnce: true }))
  expect(ended).toMatchObject({ state: 'ended', path })
  expect(visibleIn(path)).toEqual({ ...digestsIn(source), ...digestsOf({ 'mine.txt': 'my edit' }) })
  expect((await sentBy(owner)) - before).toBe('June new '.length)
  await expect
    .poll(() => taker.copyOf(folder))
    .toEqual({ state: 'whole', localPath: path, sharing: 'shared' })
  const again = await taker.api.follows.add({ link })
  expect(await taker.api.follows.add({ link })).toMatchObject({ number: again.number, path })
  expect(await taker.api.follows.list({})).toHaveLength(1)
})

test('a private follow and its versions reach nobody, even from inside a shared folder', async () => {
  const { owner, follower, change, path } = await followed(
    { 'secret.txt': 'one', 'Inner/b.txt': 'b' },
    { isPrivate: true },
  )
  writeFiles(follower.downloadsDir, { 'own.txt': 'own' })
  await follower.share('Downloads')
  await change({ 'secret.txt': 'two', 'Fresh/c.txt': 'c' })
  move(path, 'Fresh', '../Fresh')
  await follower.api.shelf.rescan({})
  await owner.catchUp(follower)
  expect(await owner.shelfPaths(follower.circle.peerId)).toEqual(['Downloads/own.txt'])
  expect(await owner.api.follows.copies({})).toEqual({})
  await follower.api.follows.settled(await follower.api.follows.add({}))
  expect(await follower.shelfPaths()).toEqual(['Downloads/own.txt'])
})

test('a filter takes its kinds with their covers, and leaves no empty folder', async () => {
  const { path, change, holds, owner } = await followed(
    { 'A/1.mp3': 's', 'A/cover.jpg': 'c', 'B/x.jpg': 'p', 'n.txt': 'n' },
    { kinds: ['music'] },
  )
  await change({ 'C/2.flac': 'f', 'C/film.mkv': 'm' })
  holds({ 'A/1.mp3': 's', 'A/cover.jpg': 'c', 'C/2.flac': 'f' })
  expect(readdirSync(path).toSorted()).toEqual(['A', 'C'])
  expect(await owner.api.follows.copies({})).toEqual({})
})

test('a followed album gains a track, and a file or an own folder is refused', async () => {
  const [owner, taker] = await circleOf('Ann', 'taker')
  const files = {
    ...albums('owner', 'Miles Davis/Kind of Blue'),
    'Miles Davis/Kind of Blue/setup.exe': 'other',
  }
  const shared = await owner.share('Music', files)
  await taker.catchUp(owner)
  const [work] = (await taker.api.library.works({ section: 'music' })).rows
  const { link } = work!
  const { path } = await taker.download(link)
  const before = readdirSync(path)
  expect(await taker.api.follows.settled(await taker.api.follows.add({ link }))).toMatchObject({ path })
  writeFiles(join(owner.home, 'Music/Miles Davis/Kind of Blue'), { 'bonus.mp3': songOf({ title: 'Bonus' }) })
  await expect.poll(() => readdirSync(path).toSorted()).toEqual([...before, 'bonus.mp3'].toSorted())
  await expect(taker.api.follows.add(await owner.file('setup.exe'))).rejects.toThrow('is a single file')
  await expect(owner.api.follows.add({ link: shared.link })).rejects.toThrow('your own folder')
})
