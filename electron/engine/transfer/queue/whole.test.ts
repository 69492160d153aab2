import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { stampOf } from '../../lib/files/stamp.ts'
import { fromHex } from '../../lib/hex.ts'
import { Entries } from '../../shelf/entries.ts'
import { spyOnTasks } from '../../shelf/testing/tasks.ts'
import { digest, digestsIn, digestsOf, MIB, noise } from '../../testing/content.ts'
import { circleOf, scratch, writeFiles, type Peer } from '../../testing/engines.ts'

const many = (folder: string, count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n}.txt`, `${folder} ${n}`]))
const sentBy = async (peer: Peer) =>
  (await peer.api.uploads.list({})).reduce((sum, { bytes }) => sum + bytes, 0)

test('a get while the owner renames, moves in or rewrites files ends with the whole folder', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link } = await owner.share('Work', { 'top.txt': 'top', ...many('Old', 1200) })
  const path = (name: string) => join(owner.home, 'Work', name)
  const outside = writeFiles(scratch(), many('In', 200))
  const changes = [
    async () => renameSync(path('Old'), path('New')),
    async () => {
      mkdirSync(path('In'))
      for (const name of readdirSync(join(outside, 'In'))) {
        renameSync(join(outside, 'In', name), path(`In/${name}`))
        await sleep(2)
      }
    },
    async () => {
      rmSync(path('In'), { recursive: true })
      await sleep(50)
      writeFiles(path(''), many('Branch', 200))
    },
  ]
  for (const change of changes) {
    const [, done] = await Promise.all([change(), taker.download(link, { to: scratch() })])
    expect(digestsIn(done.path)).toEqual(digestsIn(path('')))
  }
})

test('a folder that changes between two of its listings is read again', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link, id } = await owner.share('Work', { 'A/Moved/a.txt': 'a', 'A/b.txt': 'b' })
  const { listings } = owner.parts.shelf
  const read = listings.read.bind(listings)
  const spy = vi.spyOn(listings, 'read').mockImplementation(async (circle, asked) => {
    if (!fromHex(id).equals(asked[0]![0])) {
      spy.mockRestore()
      renameSync(join(owner.home, 'Work/A/Moved'), join(owner.home, 'Work/Moved'))
      await owner.api.shelf.rescan({})
    }
    return read(circle, asked)
  })
  expect(digestsIn((await taker.download(link)).path)).toEqual(
    digestsOf({ 'Moved/a.txt': 'a', 'A/b.txt': 'b' }),
  )
})

test('files that keep changing are named, hold nothing else up, and are never handed out half-written', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const path = (name: string) => join(owner.home, 'Lab', name)
  const { link } = await owner.share('Lab', { 'data.txt': 'data', 'run.log': '', 'Sub/more.txt': 'more' })
  const run = spyOnTasks()
  const append = () => ['run.log', 'copy.bin'].forEach((name) => appendFileSync(path(name), 'more\n'))
  const appending = setInterval(append, 2000)
  onTestFinished(() => clearInterval(appending))
  append()
  const { number, wait } = await taker.waitFor(link, 'changing')
  expect(wait?.names.toSorted()).toEqual(['copy.bin', 'run.log'])
  const rest = { 'data.txt': 'data', 'Sub/more.txt': 'more' }
  expect(digestsIn(join(taker.downloadsDir, 'Lab'))).toEqual(digestsOf(rest))
  expect(await taker.shelfPaths()).toEqual(['Lab/Sub/more.txt', 'Lab/data.txt'])
  // The new file was listed early, once.
  expect(run.mock.calls.filter(([task]) => task === 'hashSpans').length).toBeLessThanOrEqual(1)

  clearInterval(appending)
  rmSync(path('run.log'))
  expect(digestsIn((await taker.api.downloads.finished({ number })).path!)).toEqual(digestsIn(path('')))
})

test('no byte of a file that was listed early leaves if it goes on growing', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  await owner.share('Drop', { 'copy.bin': 'first half' })
  const { early } = owner.parts.shelf
  const path = join(owner.home, 'Drop/copy.bin')
  const half = await owner.file('copy.bin')
  early.add(stampOf(statSync(path)).stamp, Infinity)
  vi.spyOn(early, 'msLeft').mockImplementation(() => {
    setImmediate(() => appendFileSync(path, ', second half'))
    return 300
  })
  expect(await taker.pull(owner, half)).toEqual([0])
})

test('a file that grows keeps what has arrived of it, during its download and after', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const mailbox = join(owner.home, 'Mail', 'inbox')
  const { link } = await owner.share('Mail', { inbox: noise(12 * MIB) })
  await owner.api.settings.update({ upLimit: 4096 })
  const number = await taker.begin(link, {}, 6 * MIB)
  await taker.api.downloads.pause({ number })
  await owner.api.settings.update({ upLimit: 0 })
  appendFileSync(mailbox, 'a new letter')
  await expect.poll(async () => (await owner.file('inbox')).size).toBeGreaterThan(12 * MIB)
  const before = await sentBy(owner)
  const { path } = await taker.download(link)
  expect(digestsIn(path)).toEqual(digestsIn(join(owner.home, 'Mail')))
  const sent = await sentBy(owner)
  expect(sent - before).toBeLessThan(7 * MIB)

  appendFileSync(mailbox, 'and another')
  await owner.api.shelf.rescan({})
  await taker.download(link)
  expect(digestsIn(path)['inbox (2)']).toBe(digestsIn(join(owner.home, 'Mail'))['inbox'])
  expect((await sentBy(owner)) - sent).toBeLessThan(MIB)
})

test('a folder whose reading was stopped is not passed off as whole', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link } = await owner.share('Some', { 'a.txt': 'a', 'b.txt': 'b' })
  const path = join(owner.home, 'Some')
  await owner.api.shelf.stop({ path })
  expect(await taker.download(link, { only: ['a.txt'] })).toMatchObject({ filesDone: 1 })
  const { number } = await taker.waitFor(link, 'stopped')
  await owner.api.shelf.share({ path })
  await taker.api.downloads.finished({ number })
  expect(digestsIn(taker.downloadsDir)).toEqual(digestsOf({ 'Some/a.txt': 'a', 'Some/b.txt': 'b' }))
})

test('a file that became a folder, and the reverse, arrive beside what was there, and no link is followed', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link } = await owner.share('Work', { notes: 'a file', 'plan/a.txt': 'a' })
  const { path } = await taker.download(link)
  const elsewhere = scratch()
  symlinkSync(elsewhere, join(path, 'linked'))
  for (const name of ['notes', 'plan']) rmSync(join(owner.home, 'Work', name), { recursive: true })
  await owner.share('Work', { 'notes/b.txt': 'b', plan: 'a plan', 'linked/c.txt': 'c' })
  const expected = { notes: 'a file', 'notes (2)/b.txt': 'b', 'plan/a.txt': 'a', 'plan (2)': 'a plan' }
  for (let round = 0; round < 2; round++) {
    await taker.download(link)
    expect(digestsIn(path)).toEqual(digestsOf({ ...expected, 'linked (2)/c.txt': 'c' }))
    await taker.api.downloads.clear({})
  }
  expect(readdirSync(elsewhere)).toEqual([])
})

test('a get during a cancel is a new download', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const files = { 'a.txt': 'a', 'film.bin': noise(6 * MIB) }
  const { link } = await owner.share('Films', files)
  await owner.api.settings.update({ upLimit: 4096 })
  const number = await taker.begin(link)
  const [, done] = await Promise.all([taker.api.downloads.cancel({ number }), taker.download(link)])
  expect(done.number).not.toBe(number)
  expect(readdirSync(taker.downloadsDir)).toEqual(['Films'])
  expect(digestsIn(done.path)).toEqual(digestsOf(files))
  expect(await taker.shelfPaths()).toEqual(['Films/a.txt', 'Films/film.bin'])
})

test('a folder that only the user holds is copied, with its dates', async () => {
  const [owner] = await circleOf('owner')
  const files = { 'a.txt': 'a', 'Sub/b.bin': noise(2 * MIB) }
  utimesSync(join(writeFiles(join(owner.home, 'Mine'), files), 'a.txt'), 1.4e9, 1.4e9)
  const { path } = await owner.download((await owner.share('Mine')).link)
  expect(digestsIn(path)).toEqual(digestsOf(files))
  expect(statSync(join(path, 'a.txt')).mtimeMs).toBe(1.4e12)
})

test('a photo last changed in 2014 keeps that date, alone, in its folder and at second hand', async () => {
  const [owner, alone, whole] = await circleOf('owner', 'alone', 'whole')
  const taken = new Date('2014-06-01T12:00:00Z')
  utimesSync(join(writeFiles(join(owner.home, 'Trip'), { 'a.jpg': 'a photo' }), 'a.jpg'), taken, taken)
  const { link } = await owner.share('Trip')
  const photo = await owner.file('a.jpg')
  expect(statSync(join((await whole.download(link)).path, 'a.jpg')).mtime).toEqual(taken)
  await owner.stop()
  expect(statSync((await alone.download(photo.link)).path).mtime).toEqual(taken)
})

test('looking up an id that a shelf has many times reads one of its rows', async () => {
  const [owner] = await circleOf('owner')
  await owner.share('Same', Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${n}`, 'same'])))
  const { store } = owner.parts.core
  const get = vi.spyOn(store, 'get')
  expect(owner.parts.shelf.view.copies(fromHex(digest('same')), 4).toArray()).toHaveLength(1)
  const [sql, ...values] = get.mock.calls[0]!
  expect(JSON.stringify(store.all(`EXPLAIN QUERY PLAN ${sql}`, ...values))).toContain('(id=? AND share>?)')
})

test('a change made while the profile’s disk is full is taken up once there is room', async () => {
  const [owner] = await circleOf('owner')
  await owner.share('Notes', { 'a.txt': 'a', 'b.txt': 'b' })
  const full = vi.spyOn(Entries.prototype, 'edit').mockImplementation(() => {
    throw Object.assign(new Error('full'), { code: 'SQLITE_FULL' })
  })
  rmSync(join(owner.home, 'Notes', 'b.txt'))
  await expect.poll(() => full.mock.calls.length).toBeGreaterThan(0)
  full.mockRestore()
  await expect.poll(() => owner.shelfPaths()).toEqual(['Notes/a.txt'])
})

test('an emptied folder is empty, and no unplugged drive', async () => {
  const [owner] = await circleOf('owner')
  await owner.share('Notes', { 'a.txt': 'a' })
  rmSync(join(owner.home, 'Notes', 'a.txt'))
  await owner.api.shelf.rescan({})
  expect(await owner.api.shelf.shares({})).toMatchObject([{ state: 'ready', files: 0 }])
})
