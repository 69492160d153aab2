import { appendFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { digestsIn, digestsOf, MIB, noise } from '../testing/content.ts'
import { circleOf, type Peer } from '../testing/engines.ts'

const rowsOf = async (peer: Peer, owner: Peer, folder?: string) => {
  await peer.catchUp()
  return (await peer.api.shelf.browse({ peer: owner.circle.peerId, folder })).rows
}

test('a file is had while it is on this disk as it came, shared or not', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { id } = await owner.share('Notes', { 'a.txt': 'a note' })
  const file = await owner.file('a.txt')
  const have = async () => [
    (await rowsOf(taker, owner, id))[0]?.have,
    (await taker.search('a.txt')).hits[0]?.have,
  ]
  const { path } = await taker.download(file.link)
  expect(await have()).toEqual([true, true])

  await taker.api.shelf.unshare({ path })
  expect(await taker.copyOf(file)).toEqual({ state: 'whole', sharing: 'unshared', localPath: path })
  expect(await taker.api.media.open(file)).toMatchObject({ kind: 'text' })
  expect(await taker.download(file.link)).toMatchObject({ path })
  expect(await taker.shelfPaths()).toEqual(['a.txt'])

  for (const spoil of [(at: string) => rmSync(at), (at: string) => appendFileSync(at, ', edited')]) {
    spoil((await taker.download(file.link)).path)
    expect(await have()).toEqual([false, false])
  }
})

test('a folder is whole, in part or out of date, and one more download mends it in place', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const files = { 'a.txt': 'a', 'Sub/b.txt': 'b', 'Sub/c.txt': 'c' }
  const { link, id } = await owner.share('Book', files)
  const state = async () => (await taker.copyOf((await rowsOf(taker, owner))[0]!)).state
  expect(await state()).toBe('none')
  const { path } = await taker.download(link, { only: ['a.txt'] })
  expect(await state()).toBe('part')
  await taker.download(link)
  expect(await state()).toBe('whole')
  expect((await taker.api.shelf.browse({})).rows).toMatchObject([{ id, files: 3 }])

  await taker.api.downloads.clear({})
  rmSync(join(path, 'Sub/b.txt'))
  await expect.poll(state).toBe('part')
  await expect.poll(() => taker.shelfPaths()).toEqual(['Book/Sub/c.txt', 'Book/a.txt'])
  await taker.download(link)
  expect(await state()).toBe('whole')

  await owner.share('Book', { 'Sub/d.txt': 'd' })
  expect(await rowsOf(taker, owner)).toMatchObject([{ have: false }])
  expect(await state()).toBe('outdated')
  const [sub] = await rowsOf(taker, owner, id)
  expect(await taker.download(sub!.link)).toMatchObject({ path: join(path, 'Sub') })
  expect(await taker.copyOf(sub!)).toMatchObject({ state: 'whole' })
  await taker.download(link)
  expect(await state()).toBe('whole')
  expect(readdirSync(taker.downloadsDir)).toEqual(['Book'])
  expect(digestsIn(path)).toEqual(digestsOf({ ...files, 'Sub/d.txt': 'd' }))
  expect(await taker.shelfPaths()).toEqual([
    'Book/Sub/b.txt',
    'Book/Sub/c.txt',
    'Book/Sub/d.txt',
    'Book/a.txt',
  ])

  rmSync(path, { recursive: true })
  expect(await state()).toBe('none')
})

test('rows follow their folder’s download, from before its listing is read, and asking again resumes it', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link, id } = await owner.share('Films', { 'film.mp4': noise(6 * MIB), 'Extras/a.txt': 'a' })
  const rows = await rowsOf(taker, owner, id)
  await owner.api.settings.update({ upLimit: 2048 })
  await owner.stop()
  const { number } = await taker.waitFor(link, 'offline')
  const expectQueued = async (state: string) => {
    for (const row of rows)
      expect(await taker.copyOf(row)).toMatchObject({ state: 'queued', download: { number, state } })
  }
  await expectQueued('waiting')
  await owner.start()
  await taker.api.downloads.pause({ number: await taker.begin(link) })
  await expectQueued('paused')
  await owner.api.settings.update({ upLimit: 0 })
  const { path } = await taker.download(link)
  expect(await taker.download(rows[1]!.link)).toMatchObject({ path: join(path, 'film.mp4') })
  expect(readdirSync(taker.downloadsDir)).toEqual(['Films'])
})

test('a download that cannot start says why, and a caller is not kept waiting for ever', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  await owner.share('Notes', { 'a.txt': 'first' })
  const { link } = await owner.file('a.txt')
  await owner.share('Notes', { 'a.txt': 'second' })
  const { number } = await taker.waitFor(link, 'withdrawn')
  const waiting = taker.api.downloads.finished({ number }).catch((error: Error) => error.message)
  const now = performance.now.bind(performance)
  let skipped = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skipped)
  const skipping = setInterval(() => (skipped += 2000), 100)
  expect(await waiting).toContain('it was changed or withdrawn')
  clearInterval(skipping)
  clock.mockRestore()

  await taker.api.circles.block({ peer: owner.circle.peerId })
  expect((await taker.waitFor(link, 'refused')).wait?.note).toBe('You have blocked owner.')
})
