import { renameSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import type { Item } from '../../../shared/items.ts'
import type { Protocol } from '../network/rpc/messages.ts'
import { firstRelease } from '../store/migrations/1-first-release.ts'
import { unlistedDownloads } from '../store/migrations/2-unlisted-downloads.ts'
import { circleOf, type Peer } from '../testing/engines.ts'
import { holdsProtocol, isWhole, questionOf } from '../catalog/holders/messages.ts'

/** The reader has its own copy of one song of the owner's album. */
async function setUp() {
  const [owner, taker, reader] = await circleOf('owner', 'taker', 'reader')
  const album = await owner.share('Album', { 'one.mp3': 'one', 'two.mp3': 'two', 'three.mp3': 'three' })
  const single = await owner.share('Single', { 'single.mp3': 'single' })
  await reader.share('Mine', { 'one.mp3': 'one' })
  const ask = <Request, Reply>(protocol: Protocol<Request, Reply>, request: Request) =>
    reader.circle.ask(taker.circle.peerId, protocol, request, reader.circle.lifetime.signal)
  /** Whether the taker says that it holds each, for the sake of suggestions. */
  const told = async (...names: string[]) => {
    const items = await Promise.all(names.map((name) => (name === 'own.mp3' ? taker : owner).file(name)))
    return (await ask(holdsProtocol, { items: items.map(questionOf), isForSuggestions: true })).answers.map(
      isWhole,
    )
  }
  return { owner, taker, reader, album, single, told }
}

const onCard = async (peer: Peer) => (await peer.api.recommend.card({})).items.map(({ name }) => name)

test('a forgotten folder shapes no suggestion, where it was saved or where it is moved', async () => {
  const { owner, taker, reader, album, told } = await setUp()
  await taker.share('Music', { 'own.mp3': 'own', 'also own.mp3': 'also' })
  const { path } = await taker.download(album.link)
  expect(await told('one.mp3')).toEqual([true])
  await taker.api.recommend.forget({ link: album.link })
  expect(await told('one.mp3')).toEqual([false])

  renameSync(path, join(taker.home, 'Music', 'Filed'))
  await taker.api.shelf.rescan({})
  await expect.poll(() => taker.shelfPaths()).toContain('Music/Filed/two.mp3')
  expect(await told('one.mp3', 'own.mp3')).toEqual([false, true])

  await owner.stop()
  await reader.api.recommend.refresh({})
  const offers = await reader.api.recommend.list({})
  expect(offers.map(({ name }) => name).toSorted()).toEqual(['also own.mp3', 'own.mp3'])
})

test('a download that is kept out of suggestions is still offered to a member who wants it', async () => {
  const { taker, reader, album } = await setUp()
  await taker.api.settings.update({ shareHistory: false })
  await taker.download(album.link)
  const { holders } = reader.parts.catalog.in(reader.circle)
  const ask = async (items: Item[], isForSuggestions: boolean) =>
    (await holders.ask(taker.circle.peerId, { items: items.map(questionOf), isForSuggestions }))?.answers
  const items = [album, await taker.file('one.mp3')]
  expect(await ask(items, false)).toEqual([expect.any(Number), true])
  expect(await ask(items, true)).toEqual([null, null])
})

test('what is taken with history off stays unlisted when it is turned on again', async () => {
  const { owner, taker, album, single, told } = await setUp()
  const [late, open] = [await owner.share('Late', { 'l.txt': 'l' }), await owner.share('Open', { o: 'o' })]
  await taker.download(open.link)
  await taker.api.settings.update({ shareHistory: false })
  await taker.download(album.link, { only: ['one.mp3', 'two.mp3'] })
  await taker.download(single.link)
  await owner.stop()
  const { number } = await taker.api.downloads.add({ link: late.link })
  await taker.api.settings.update({ shareHistory: true })
  await owner.start()
  await taker.api.downloads.finished({ number })

  expect(await onCard(taker)).toEqual(['Open'])
  expect(await told('one.mp3', 'single.mp3', 'l.txt', 'o')).toEqual([false, false, false, true])
  await taker.restart()
  await taker.download(single.link)
  expect(await onCard(taker)).toEqual(['Open'])
  const states = (await taker.api.recommend.history({})).rows.map(({ state }) => state)
  expect(states, 'they still shape the own list').toEqual(['used', 'used', 'used', 'used', 'listed'])
})

test.each([
  ['false', 1],
  ['true', 0],
])('an upgrade with shareHistory %s sets is_unlisted to %i on earlier downloads', (setting, isUnlisted) => {
  const db = new Database(':memory:').exec(`PRAGMA foreign_keys = OFF; ${firstRelease}
    INSERT INTO settings VALUES ('shareHistory', '${setting}');
    INSERT INTO cart VALUES (1, 'file', x'01', 1, 'a.txt', 0, 0, '[]'); ${unlistedDownloads}`)
  expect(db.prepare('SELECT is_unlisted FROM cart').pluck().get()).toBe(isUnlisted)
  db.close()
})
