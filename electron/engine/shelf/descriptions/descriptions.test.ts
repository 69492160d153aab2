import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { songOf } from '../../content/testing/song.ts'
import { fromHex } from '../../lib/hex.ts'
import { deleteCache } from '../../store/index.ts'
import { circleOf, Peer, writeFiles } from '../../testing/engines.ts'
import { spyOnTasks } from '../testing/tasks.ts'
import { withDetails } from './read-details.ts'
import { detailsOf, namesWith } from './testing/described.ts'

const idle = (peer: Peer) => peer.parts.shelf.descriptions.idle()

/** The names of the files that were handed to a reading thread and read there. */
function watchReading(before: () => unknown = () => {}) {
  const names: string[] = []
  const spy = spyOnTasks(async (task, run) => {
    if (task !== 'describeFiles') return run()
    const { files } = spy.mock.lastCall![1] as { files: { name: string }[] }
    await before()
    const outcomes = (await run()) as unknown[]
    names.push(...files.filter((_file, index) => outcomes[index]).map(({ name }) => name))
    return outcomes
  })
  return names
}

test('each content is described once: when shared, added or downloaded, and again when the cache is lost', async () => {
  const read = watchReading()
  const [ann, bob] = await circleOf('Ann', 'Bob')
  const heard: number[] = []
  ann.parts.shelf.events.on('described', (files) => heard.push(...files.map(({ size }) => size)))
  const notes = 'Tides of the northern harbour'
  await ann.share('Things', {
    'song.mp3': songOf({ title: 'Low Water', artist: 'Harbour Quartet' }),
    'notes.txt': notes,
    'again/notes.txt': notes,
    'secret.txt': 'A lighthouse',
    'data.bin': 'Tides',
  })
  await idle(ann)
  expect(read.toSorted()).toEqual(['notes.txt', 'secret.txt', 'song.mp3'])
  expect(heard).toContain(notes.length)
  expect(await detailsOf(ann, 'song.mp3')).toMatchObject({
    title: 'Low Water',
    creators: ['Harbour Quartet'],
  })
  expect(await namesWith(ann, 'tides')).toEqual(['notes.txt'])

  writeFiles(join(ann.home, 'Things'), { 'new.txt': 'Spring tides' })
  await expect.poll(() => namesWith(ann, 'spring')).toEqual(['new.txt'])

  await bob.download((await ann.file('new.txt')).link)
  await bob.download((await ann.file('secret.txt')).link, { isPrivate: true })
  await idle(bob)
  expect([await namesWith(bob, 'spring'), await namesWith(bob, 'lighthouse')]).toEqual([['new.txt'], []])

  read.length = 0
  await ann.restart()
  await idle(ann)
  expect(read).toEqual([])

  const { file } = ann.parts.shelf.descriptions
  await ann.stop()
  writeFileSync(file, 'Not a database. '.repeat(1000))
  await ann.start()
  await idle(ann)
  expect(await namesWith(ann, 'harbour')).toEqual(['notes.txt'])

  rmSync(file)
  await expect.poll(() => namesWith(ann, 'harbour')).toEqual(['notes.txt'])
  expect(await detailsOf(ann, 'song.mp3')).toMatchObject({ title: 'Low Water' })
})

test('a damaged file is listed with its cause and still shared; a changed or unplugged one is only put off', async () => {
  const ann = await Peer.start('Ann')
  await ann.api.circles.create({ name: 'Club' })
  const { descriptions } = ann.parts.shelf
  const failures = async () => (await ann.api.descriptions.failures({})).rows
  const [folder, drive] = [join(ann.home, 'Papers'), join(ann.home, 'Drive')]
  // Between being taken from the queue and being read, one file changes and another's drive goes.
  const interfere = vi.fn().mockImplementationOnce(() => {
    writeFileSync(join(folder, 'draft.txt'), 'The second wording')
    renameSync(drive, `${drive} unplugged`)
  })
  const release = Promise.withResolvers<void>()
  watchReading(() => release.promise.then(interfere))
  await ann.share('Papers', { 'broken.pdf': '%PDF-1.4 and no more', 'draft.txt': 'The first wording' })
  await ann.share('Drive', { 'away.txt': 'Puffins' })
  const draft = await ann.file('draft.txt')
  await expect.poll(() => ann.api.descriptions.status()).toMatchObject({ files: 3 })
  release.resolve()
  await expect.poll(() => namesWith(ann, 'second')).toEqual(['draft.txt'])
  await ann.api.descriptions.finished()
  const broken = {
    path: 'Papers/broken.pdf',
    localPath: join(folder, 'broken.pdf'),
    reason: expect.any(String),
  }
  expect(await failures()).toEqual([broken])
  expect(await ann.shelfPaths()).toContain('Papers/broken.pdf')
  expect(withDetails(descriptions.file, (_, textOf) => textOf(fromHex(draft.id), draft.size))).toBeNull()

  await ann.api.shelf.rescan({})
  renameSync(`${drive} unplugged`, drive)
  await ann.api.shelf.rescan({})
  await expect.poll(() => namesWith(ann, 'puffins')).toEqual(['away.txt'])

  // The process ends twice while it reads a file that has no description yet.
  const away = await ann.file('away.txt')
  await ann.stop()
  deleteCache(descriptions.file)
  for (let crash = 0; crash < 2; crash++) {
    await ann.stop()
    writeFiles(join(ann.profileDir, 'cache/reading'), { 0: `${away.id} ${away.size}\n` })
    await ann.start()
    await idle(ann)
  }
  expect(await failures()).toMatchObject([
    broken,
    { path: 'Drive/away.txt', reason: expect.stringContaining('closed twice') },
  ])
  await ann.api.descriptions.retry()
  await ann.api.descriptions.finished()
  expect([await failures(), await namesWith(ann, 'puffins')]).toEqual([[broken], ['away.txt']])
})
