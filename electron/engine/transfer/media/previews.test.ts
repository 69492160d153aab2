import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { parseItemLink } from '../../../../shared/links.ts'
import { fromHex } from '../../lib/hex.ts'
import { digest, MIB, noise } from '../../testing/content.ts'
import { circleOf, type Peer } from '../../testing/engines.ts'
import { leavesProtocol } from '../messages.ts'

const FILM = noise(12 * MIB + 77)
const never = new AbortController().signal

async function opened(peer: Peer, { link }: { link: string }) {
  const { media } = peer.parts.transfers
  const file = media.get(await media.open(parseItemLink(link)))!
  const read = async (start = 0, end = file.size) =>
    digest(Buffer.concat(await Array.fromAsync(file.read(start, end, never))))
  return { read, chunks: (start = 0) => file.read(start, file.size, never)[Symbol.asyncIterator]() }
}

const sentBy = async (peer: Peer) =>
  (await peer.api.uploads.list({})).reduce((sum, { bytes }) => sum + bytes, 0)

test('a preview fetches what is read and a little more, leaves no trace, is never served, and is reused when kept', async () => {
  const [owner, viewer] = await circleOf('owner', 'viewer')
  await owner.share('Films', { 'film.mp4': FILM, 'note.txt': 'short' })
  const [film, note] = [await owner.file('film.mp4'), await owner.file('note.txt')]
  const { read, chunks } = await opened(viewer, film)
  expect(await read(FILM.length - 100)).toBe(digest(FILM.subarray(-100)))
  expect(await sentBy(owner)).toBeLessThan(70_000)
  const player = chunks()
  const played = [(await player.next()).value]
  expect(await read(0, 6 * MIB)).toBe(digest(FILM.subarray(0, 6 * MIB)))
  expect(
    await viewer.parts.transfers.media.withFile(note.link, async (path) => readFileSync(path, 'utf8')),
  ).toBe('short')
  expect(await sentBy(owner)).toBeLessThan(6.1 * MIB)

  expect([existsSync(viewer.downloadsDir), await viewer.shelfPaths()]).toEqual([false, []])
  expect((await viewer.api.downloads.list({})).total).toBe(0)
  expect(viewer.parts.transfers.cart.has(viewer.circle.number, film)).toBe(false)
  expect([await viewer.copyOf(film), await owner.pull(viewer, film)]).toEqual([{ state: 'none' }, [0]])

  const leaves = (from: Peer, to: Peer) =>
    from.circle.ask(to.circle.peerId, leavesProtocol, { id: fromHex(note.id), size: note.size, piece: 0 })
  expect([await leaves(owner, viewer), await leaves(viewer, owner)]).toEqual([null, expect.anything()])
  await owner.api.settings.update({ excluded: ['note.txt'] })
  await owner.parts.shelf.whenInForce()
  expect(await leaves(viewer, owner)).toBeNull()

  expect(digest(readFileSync((await viewer.download(film.link)).path))).toBe(digest(FILM))
  for (let next; !(next = await player.next()).done;) played.push(next.value)
  expect(digest(Buffer.concat(played))).toBe(digest(FILM))
  expect(await sentBy(owner)).toBeLessThan(12.1 * MIB)
  await viewer.stop()
  expect(existsSync(join(viewer.profileDir, 'cache/previews'))).toBe(false)
})

test('a film larger than the cache plays; when its holder goes, the reader is told, and what was seen whole can be kept', async () => {
  const [owner, viewer] = await circleOf('owner', 'viewer')
  const song = noise(2 * MIB + 5)
  await owner.share('Films', { 'film.mp4': FILM, 'song.mp3': song, 'other.mp3': 'other' })
  const [film, track, other] = await Promise.all(
    ['film.mp4', 'song.mp3', 'other.mp3'].map((name) => owner.file(name)),
  )
  viewer.parts.transfers.media.blocks.maxBytes = 5 * MIB
  const { read } = await opened(viewer, film!)
  expect(await read()).toBe(digest(FILM))
  expect(statSync(join(viewer.profileDir, 'cache/previews/blocks')).size).toBeLessThanOrEqual(5 * MIB)
  await (await opened(viewer, track!)).read()

  await owner.api.settings.update({ upLimit: 16 })
  const cut = read().catch((error: Error) => error.message)
  await owner.stop()
  expect(await cut).toMatch(/^Cannot open "film.mp4". owner is/)
  await expect(viewer.api.media.open(other!)).rejects.toThrow(/"other.mp3". owner is offline/)
  expect(digest(readFileSync((await viewer.download(track!.link)).path))).toBe(digest(song))
})

test('no wrong byte is played, and another holder takes over', async () => {
  const [liar, honest, viewer] = await circleOf('liar', 'honest', 'viewer')
  const song = noise(MIB + 70_000)
  await liar.share('Music', { 'song.mp3': song })
  const item = await liar.file('song.mp3')
  const { reading } = liar.parts.transfers.in(liar.circle).disk
  const run = reading.run.bind(reading)
  vi.spyOn(reading, 'run').mockImplementation(async (task, input) => {
    const result = await run(task, input)
    if (task === 'readRanges') input.into[40_000] ^= 1
    return result
  })
  await expect((await opened(viewer, item)).read()).rejects.toThrow('liar sent data that does not match it')
  await honest.share('Music', { 'song.mp3': song })
  expect(await (await opened(viewer, item)).read()).toBe(digest(song))
})
