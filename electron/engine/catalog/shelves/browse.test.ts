import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { SHELF_ORDERS } from '../../../../shared/api/shelf.ts'
import { fromHex } from '../../lib/hex.ts'
import { digestsIn, digestsOf } from '../../testing/content.ts'
import { circleOf, Peer } from '../../testing/engines.ts'
import { unpack } from '../sync/batch.ts'
import { START } from '../sync/copies.ts'
import { pullProtocol } from '../sync/messages.ts'
import { browseProtocol, filesProtocol } from './messages.ts'
import { listingProtocol, openHead } from '../../shelf/listings/format.ts'

test("a member's folder comes in pages, sorted as people count", async () => {
  const [owner, visitor] = await circleOf('owner', 'visitor')
  const { id } = await owner.share('Songs', {
    '10.mp3': 'a',
    '2.wav': 'bbb',
    'Ápple.aac': 'cc',
    'Zoo/z': 'z',
  })
  await visitor.catchUp()
  const names = async (options: object) =>
    (await visitor.api.shelf.browse({ peer: owner.circle.peerId, folder: id, ...options })).rows.map(
      ({ name }) => name,
    )
  expect(await names({})).toEqual(['Zoo', '2.wav', '10.mp3', 'Ápple.aac'])
  expect(await names({ offset: 1, limit: 2 })).toEqual(['2.wav', '10.mp3'])
  expect(await names({ sort: 'size', descending: true })).toEqual(['Zoo', '2.wav', 'Ápple.aac', '10.mp3'])
  expect(await names({ sort: 'type' })).toEqual(['Zoo', 'Ápple.aac', '10.mp3', '2.wav'])
  expect(await names({ descending: true })).toEqual(['Zoo', 'Ápple.aac', '10.mp3', '2.wav'])
  for (const order of SHELF_ORDERS.flatMap((sort) => [{ sort }, { sort, descending: true }])) {
    const pages = await Promise.all([0, 1, 2, 3, 4].map((offset) => names({ ...order, offset, limit: 1 })))
    expect(pages.flat(), JSON.stringify(order)).toEqual(await names(order))
    const own = await owner.api.shelf.browse({ folder: id, ...order })
    expect(pages.flat()).toEqual(own.rows.map(({ name }) => name))
  }
  await expect(names({ folder: '0'.repeat(64) })).rejects.toThrow('no longer on the shelf')
  await expect(visitor.api.shelf.browse({ peer: 'nobody' })).rejects.toThrow('No member')
})

test('nothing that a member is sent holds a path above the shared folder', async () => {
  const [owner, visitor] = await circleOf('owner', 'visitor')
  const { id, link } = await owner.share('Private place/Songs', { 'a.txt': 'a' })
  const ask = visitor.circle.ask.bind(visitor.circle)
  const peer = owner.circle.peerId
  const [listing] = await ask(peer, listingProtocol, [[fromHex(id), 0]])
  const heard = JSON.stringify([
    await ask(peer, filesProtocol, { after: 0 }),
    await ask(peer, browseProtocol, { folder: id, sort: 'name', descending: false, offset: 0, limit: 9 }),
    await visitor.search('songs'),
    [...unpack((await ask(peer, pullProtocol, { ...START, limit: 9 }))!).entries],
    Buffer.from(listing?.body ?? []).toString(),
    Buffer.from(link.split('/').at(-1) ?? '', 'base64url').toString(),
  ])
  expect(heard).toContain('Songs/a.txt')
  expect(heard).not.toMatch(/Private place|shelfmate-test/)
  expect((await visitor.search('private place')).hits).toEqual([])
})

test('a shelf can be browsed, searched and queued from while its owner is away, and is never passed on', async () => {
  const [owner, visitor] = await circleOf('owner', 'visitor')
  const peer = owner.circle.peerId
  const { id } = await owner.share('Maps', { 'Coast/harbour.txt': 'harbour' })
  await visitor.catchUp()
  await owner.stop()
  const third = await Peer.start('third')
  await third.join(visitor)
  await visitor.restart()

  expect(await visitor.shelfPaths(peer)).toEqual(['Maps/Coast/harbour.txt'])
  expect((await visitor.api.shelf.browse({ peer, folder: id })).rows).toMatchObject([
    { name: 'Coast', files: 1, size: 7 },
  ])
  const [hit] = (await visitor.search('harb')).hits
  expect(hit?.holders).toEqual([{ peerId: peer, name: 'owner', online: false }])
  await expect.poll(() => third.circle.onlinePeers()).toEqual([visitor.circle.peerId])
  expect(await third.shelfPaths(visitor.circle.peerId)).toEqual([])
  await expect(third.api.shelf.browse({ peer })).rejects.toThrow('owner is offline')

  const downloading = visitor.download(hit?.link ?? '')
  await owner.start()
  expect((await downloading).name).toBe('harbour.txt')
})

test('a listing passes only unchanged, for its own folder and in its own circle', async () => {
  const [owner, visitor] = await circleOf('owner', 'visitor')
  const [a, b] = [
    fromHex((await owner.share('A', { 'a.txt': 'a' })).id),
    fromHex((await owner.share('B', { 'b.txt': 'b' })).id),
  ]
  const [signed] = await visitor.circle.ask(owner.circle.peerId, listingProtocol, [[a, 0]])
  if (!signed) throw new Error('No listing came')
  const circleId = visitor.circle.id
  expect(openHead(circleId, a, signed)?.entries).toMatchObject([['file', expect.anything(), 1, 'a.txt']])
  expect(openHead(circleId, b, signed)).toBeUndefined()
  expect(openHead('0'.repeat(32), a, signed)).toBeUndefined()
  for (let at = 0; at < signed.body.length; at++) {
    expect(
      openHead(circleId, a, { ...signed, body: signed.body.with(at, (signed.body[at] as number) ^ 1) }),
    ).toBeUndefined()
  }
})

test('a folder download waits for a file that is being edited, rather than end without it', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link } = await owner.share('Book', { 'a.txt': 'a', 'Sub/draft.txt': 'first' })
  const editing = setInterval(() => writeFileSync(join(owner.home, 'Book/Sub/draft.txt'), 'second'), 50)
  onTestFinished(() => clearInterval(editing))
  await expect.poll(() => owner.shelfPaths()).toEqual(['Book/a.txt'])
  const { number } = await taker.api.downloads.add({ link })
  await expect.poll(async () => (await taker.api.downloads.get({ number })).state).toBe('waiting')
  clearInterval(editing)
  const { path } = await taker.api.downloads.finished({ number })
  expect(digestsIn(path!)).toEqual(digestsOf({ 'a.txt': 'a', 'Sub/draft.txt': 'second' }))
})

test("any holder serves a folder, a link outlives edits, and the owner's newer listing wins", async () => {
  const [owner, holder, late] = await circleOf('owner', 'holder', 'late')
  const first = { 'a.txt': 'a', 'Sub/b.txt': 'b' }
  const { link } = await owner.share('Book', first)
  await holder.download(link)
  await owner.stop()
  expect(digestsIn((await late.download(link)).path)).toEqual(digestsOf(first))

  await owner.start()
  rmSync(join(owner.home, 'Book', 'a.txt'))
  await owner.share('Book', { 'Sub/c.txt': 'c' })
  await expect.poll(() => late.circle.onlinePeers()).toHaveLength(2)
  const second = { 'Sub/b.txt': 'b', 'Sub/c.txt': 'c' }
  expect(digestsIn((await late.download(link, { to: join(late.home, 'Again') })).path)).toEqual(
    digestsOf(second),
  )
  // Asking again for a folder fetches what it has gained, and deletes nothing.
  await expect.poll(() => holder.circle.isOnline(owner.circle.peerId)).toBe(true)
  await holder.download(link)
  expect(digestsIn(join(holder.downloadsDir, 'Book'))).toEqual(digestsOf({ ...first, ...second }))
})
