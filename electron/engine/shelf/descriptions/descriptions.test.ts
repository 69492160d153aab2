import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { songOf } from '../../content/testing/song.ts'
import { circleOf, Peer, writeFiles } from '../../testing/engines.ts'
import { spyOnTasks } from '../testing/tasks.ts'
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
