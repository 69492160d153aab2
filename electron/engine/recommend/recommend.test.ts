import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import type { Item } from '../../../shared/items.ts'
import { parseItemLink } from '../../../shared/links.ts'
import { encodeMessage } from '../network/rpc/messages.ts'
import { removeMembers } from '../network/membership/removal.ts'
import { circleOf, type Peer } from '../testing/engines.ts'
import { DAY_MS, tagOf } from './cards/card.ts'

const FILES = { 'a.zip': 'first', 'b.zip': 'second', 'c.zip': 'third', 'd.zip': 'fourth' }

/** The owner shares four files, which are no works, so that only cards can link them. */
async function setUp() {
  const [owner, taker, reader] = await circleOf('owner', 'taker', 'reader')
  const files = Object.entries(FILES).map(([name, text]) => [`${name[0]}/${name}`, text])
  await owner.share('Library', Object.fromEntries(files))
  const link = async (name: string) => (await owner.file(name)).link
  const take = async (peer: Peer, ...names: string[]) => {
    for (const name of names) await peer.download(await link(name))
    await peer.api.recommend.refresh({})
  }
  return { owner, taker, reader, link, take }
}

async function stored(peer: Peer, later = false) {
  const offers = await peer.api.recommend.list({ later })
  return offers
    .filter(({ reason }) => reason === 'downloaded')
    .map(({ name }) => name)
    .toSorted()
}

async function linked(peer: Peer) {
  await peer.api.recommend.refresh({})
  return stored(peer)
}

const onCard = async (peer: Peer) => (await peer.api.recommend.card({})).items.map(({ name }) => name)

async function takenBy(peer: Peer, item: Item) {
  return (await peer.parts.recommend.sessionOf(peer.circle)).recommender.matrix.takenBy(tagOf(item))
}

test('what one took with an item is offered to the next, unasked, until it is theirs', async () => {
  const { taker, reader, link } = await setUp()
  for (const name of ['a.zip', 'b.zip']) await taker.download(await link(name))
  await reader.download(await link('a.zip'))
  await expect.poll(() => stored(reader)).toEqual(['b.zip'])
  const [offer] = await reader.api.recommend.list({})
  expect(offer).toMatchObject({ name: 'b.zip', because: ['a.zip'], takenBy: 1, available: true })
  expect(parseItemLink(offer!.link).holders).toContain(taker.circle.peerId)
  await reader.download(offer!.link)
  expect(await linked(reader)).toEqual([])
})

test('what has no holder online is kept apart, outlasts a restart, and can be queued', async () => {
  const { owner, taker, reader, take } = await setUp()
  await take(taker, 'a.zip', 'b.zip')
  await take(reader, 'a.zip')
  await taker.stop()
  await expect.poll(() => reader.circle.onlinePeers()).toHaveLength(1)
  expect(await linked(reader), 'no card says that the owner holds it').toEqual(['b.zip'])

  await owner.stop()
  await reader.restart()
  expect([await linked(reader), await stored(reader, true)]).toEqual([[], ['b.zip']])
  const [offer] = await reader.api.recommend.list({ later: true })
  const download = reader.download(offer!.link)
  await taker.start()
  expect(await download).toMatchObject({ state: 'done' })
})

test("a card outlives its signer's connection: others pass it on, with the names", async () => {
  const { owner, taker, reader, take } = await setUp()
  await reader.stop()
  await take(taker, 'a.zip', 'b.zip')
  await take(owner)
  await taker.stop()
  await reader.start()
  await expect.poll(() => reader.circle.onlinePeers()).toHaveLength(1)
  await take(reader, 'a.zip')
  expect(await stored(reader)).toEqual(['b.zip'])
})

describe('the card', () => {
  test('is replaced on the others when an item is removed, unshared, or history is turned off', async () => {
    const { taker, reader, take, link } = await setUp()
    await take(taker, 'a.zip', 'b.zip', 'c.zip', 'd.zip')
    await take(reader, 'a.zip')
    expect(await onCard(taker)).toEqual(['d.zip', 'c.zip', 'b.zip', 'a.zip'])

    await taker.api.recommend.forget({ link: await link('b.zip') })
    await expect.poll(() => stored(reader)).toEqual(['c.zip', 'd.zip'])
    expect(existsSync(join(taker.downloadsDir, 'b.zip'))).toBe(true)
    await taker.api.shelf.unshare({ path: join(taker.downloadsDir, 'c.zip') })
    await expect.poll(() => stored(reader)).toEqual(['d.zip'])
    await taker.restart()
    const states = (await taker.api.recommend.history({})).rows.map(({ state }) => state)
    expect(states).toEqual(['listed', 'used', 'removed', 'listed'])

    await taker.api.recommend.forget({ link: await link('b.zip'), undo: true })
    await expect.poll(() => stored(reader)).toEqual(['b.zip', 'd.zip'])
    await taker.api.settings.update({ shareHistory: false })
    expect(await taker.api.recommend.card({})).toMatchObject({ items: [], expiresAt: null })
    await expect.poll(() => stored(reader)).toEqual([])
    const offers = await reader.api.recommend.refresh({}).then(() => reader.api.recommend.list({}))
    expect(offers).toEqual([])
  })

  test('is withdrawn on leaving the circle, and the files stay', async () => {
    const { owner, taker, reader, take } = await setUp()
    await take(taker, 'a.zip', 'b.zip')
    await take(reader, 'a.zip')
    const item = await owner.file('b.zip')
    expect(await takenBy(reader, item)).toBe(1)
    await taker.api.circles.leave({ circle: taker.circle.id })
    for (const peer of [reader, owner]) {
      const { recommender } = await peer.parts.recommend.sessionOf(peer.circle)
      expect(recommender.replica.cards.table(tagOf(item))).toEqual([])
    }
    expect(existsSync(join(taker.downloadsDir, 'b.zip'))).toBe(true)
    expect(taker.parts.core.store.count('SELECT count(*) FROM cards')).toBe(0)
  })

  test('and the profile hold only what is within the time window', async () => {
    const { taker, reader, take } = await setUp()
    await take(taker, 'a.zip', 'b.zip')
    await take(reader, 'a.zip')
    reader.parts.core.store.run('UPDATE cart SET taken_at = ?', Date.now() - 40 * DAY_MS)
    await reader.restart()
    await expect.poll(() => linked(reader)).toEqual(['b.zip'])

    await reader.api.recommend.setPreferences({ windowDays: 30, ranker: 'eq25' })
    expect([await onCard(reader), await stored(reader)]).toEqual([[], []])
    expect((await reader.api.recommend.history({})).rows).toMatchObject([{ state: 'old' }])
    await reader.restart()
    expect(await reader.api.recommend.preferences()).toEqual({ windowDays: 30, ranker: 'eq25' })
  })

  test('lists a folder as one item, which keeps its history when it is edited', async () => {
    const { owner, taker, reader, take } = await setUp()
    const photos = Array.from({ length: 60 }, (_, n) => [`${n}.dat`, `photo ${n}`])
    const folder = await owner.share('Photos', Object.fromEntries(photos))
    await taker.download(folder.link)
    await take(taker, 'b.zip')
    expect(await onCard(taker)).toEqual(['b.zip', 'Photos'])

    writeFileSync(join(owner.home, 'Photos', 'new.dat'), 'one more')
    await owner.api.shelf.rescan({})
    const edited = await owner.share('Photos')
    expect(edited.size).toBeGreaterThan(folder.size)
    await reader.download(edited.link)
    expect(await linked(reader)).toEqual(['b.zip'])
    const table = await reader.api.recommend.buddies({ link: (await reader.file('7.dat')).link })
    expect(table).toMatchObject({
      item: { name: 'Photos' },
      buddies: [{ name: 'b.zip', together: 1, have: false }],
    })
  })

  test('of one circle says nothing of another', async () => {
    const { taker, take } = await setUp()
    await take(taker, 'a.zip')
    const first = taker.circle.id
    await taker.api.circles.create({ name: 'Another' })
    expect(await taker.api.recommend.card({})).toEqual({ version: 0, expiresAt: null, items: [] })
    expect(await taker.api.recommend.list({})).toEqual([])
    expect((await taker.api.recommend.card({ circle: first })).items).toHaveLength(1)
  })
})

test('a private download is not offered, is on no card, and changes nothing that is sent', async () => {
  const { owner, taker, reader, take, link } = await setUp()
  await take(taker, 'a.zip', 'b.zip')
  await take(reader, 'a.zip')
  await reader.download(await link('b.zip'), { isPrivate: true })
  await reader.download(await link('c.zip'), { isPrivate: true })
  const asked = vi.spyOn(reader.circle, 'ask')
  await reader.api.recommend.refreshBuddies({ link: await link('c.zip') })
  expect(await linked(reader)).toEqual([])
  expect(await onCard(reader)).toEqual(['a.zip'])
  expect((await reader.api.recommend.history({})).total).toBe(1)

  const sent = Buffer.concat(
    asked.mock.calls.map(([, protocol, request]) => encodeMessage(protocol.request, request)),
  )
  const names = async (name: string) => {
    const item = await owner.file(name)
    return [tagOf(item), item.id].some((hex) => sent.includes(hex, 'hex'))
  }
  expect([await names('a.zip'), await names('b.zip'), await names('c.zip')]).toEqual([true, false, false])
  expect(sent.includes('a.zip'), 'a question carries no name').toBe(false)
})

test('blocking a member removes its influence at once and for good', async () => {
  const { owner, taker, reader, take } = await setUp()
  await take(taker, 'a.zip', 'b.zip')
  await take(reader, 'a.zip')
  expect(await stored(reader)).toEqual(['b.zip'])
  reader.circle.members.block(taker.circle.peerId)
  expect(await stored(reader)).toEqual([])
  await reader.restart()
  await expect.poll(() => reader.circle.isOnline(owner.circle.peerId)).toBe(true)
  await take(taker, 'c.zip')
  await reader.api.recommend.refresh({})
  expect(await reader.api.recommend.list({})).toEqual([])
})

test('the card of a removed member stops counting, though it was never withdrawn', async () => {
  const { owner, taker, reader, take } = await setUp()
  await take(taker, 'a.zip', 'b.zip')
  await take(reader, 'a.zip')
  const item = await owner.file('b.zip')
  expect(await takenBy(reader, item)).toBe(1)
  removeMembers(owner.circle, [taker.circle.peerId])
  await expect.poll(() => takenBy(reader, item)).toBe(0)
})

test('not interested hides an item until it is undone', async () => {
  const { taker, reader, take, link } = await setUp()
  await take(taker, 'a.zip', 'b.zip', 'c.zip')
  await take(reader, 'a.zip')
  await reader.api.recommend.dismiss({ link: await link('b.zip') })
  await reader.restart()
  await expect.poll(() => linked(reader)).toEqual(['c.zip'])
  const { rows } = await reader.api.recommend.dismissed({})
  await reader.api.recommend.dismiss({ link: (rows[0] as { link: string }).link, undo: true })
  expect(await stored(reader)).toEqual(['b.zip', 'c.zip'])
  await expect(reader.api.recommend.forget({ link: await link('d.zip') })).rejects.toThrow(
    'not in your history',
  )
})

test('with no history, the own shelf and what is popular each give their reason', async () => {
  const { owner, taker, reader, take } = await setUp()
  await reader.share('Mine', { 'deep/copy of a.zip': FILES['a.zip'] })
  await take(taker, 'a.zip', 'b.zip')
  const [loner] = await circleOf('loner')
  await loner.join(owner)
  await take(loner, 'c.zip')

  await reader.api.recommend.refresh({})
  const offers = await reader.api.recommend.list({})
  expect(offers.map(({ name, reason, why }) => [name, reason, why])).toEqual([
    ['b.zip', 'shelf', 'One member downloaded both this and “copy of a.zip”'],
    ['c.zip', 'popular', 'One member downloaded this'],
  ])
  const scores = offers.map(({ score }) => score)
  expect(scores).toEqual(scores.toSorted((a, b) => b - a))
})
