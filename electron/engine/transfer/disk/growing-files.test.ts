import { existsSync, readdirSync, readFileSync, statfsSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { parseItemLink } from '../../../../shared/links.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { digest, digestsIn, digestsOf, MIB, noise } from '../../testing/content.ts'
import { circleOf, scratch, type Peer } from '../../testing/engines.ts'
import { pretendToBe } from '../../testing/systems.ts'
import { Picker } from '../swarm/picker.ts'
import { asidePath, prepareTemporary } from './temporary-file.ts'

const FILM = noise(64 * MIB + 7)

afterEach(() => void vi.restoreAllMocks())

/** Every file then takes as much room as it is long, as on NTFS, exFAT and HFS+. */
function keepNoHoles() {
  const { open } = fs.promises
  vi.spyOn(fs.promises, 'open').mockImplementation(async (...given) => {
    const handle = await open(...given)
    const stat = handle.stat.bind(handle)
    return Object.assign(handle, {
      stat: () => stat().then((stats) => Object.assign(stats, { blocks: Math.ceil(stats.size / 512) })),
    })
  })
}

function temporaryIn(folder: string) {
  return join(
    folder,
    readdirSync(folder).find((name) => /\d\.part$/.test(name))!,
  )
}

/** Starts the film's download, and reads its last bytes as a player does. */
async function seekToEnd() {
  keepNoHoles()
  const [owner, taker] = await circleOf('owner', 'taker')
  await owner.share('Films', { 'film.bin': FILM })
  await owner.api.settings.update({ upLimit: 2048 })
  const item = await owner.file('film.bin')
  const number = await taker.begin(item.link)
  expect(await played(taker, item, FILM.length - MIB)).toBe(digest(FILM.subarray(-MIB)))
  const temporary = temporaryIn(taker.downloadsDir)
  await expect.poll(() => [63, 64].every((piece) => existsSync(asidePath(temporary, piece)))).toBe(true)
  await taker.api.downloads.pause({ number })
  return { owner, taker, item, number, temporary }
}

async function played(peer: Peer, item: Awaited<ReturnType<Peer['file']>>, start: number) {
  const { transfers } = peer.parts
  const file = transfers.media.get(await transfers.media.open(parseItemLink(item.link)))!
  return digest(
    Buffer.concat(await Array.fromAsync(file.read(start, item.size, peer.circle.lifetime.signal))),
  )
}

test('where files have no holes, a download is written from the front, and a seek to its end writes no zeros', async () => {
  const { owner, taker, number, temporary } = await seekToEnd()
  const front = readFileSync(temporary)
  expect(front.length).toBeLessThan(FILM.length - 2 * MIB)
  expect(digest(front)).toBe(digest(FILM.subarray(0, front.length)))

  // Of the two pieces that were put aside, one survives the restart and one is damaged.
  await taker.stop()
  writeFileSync(asidePath(temporary, 64), 'damaged')
  await owner.api.settings.update({ upLimit: 0 })
  await owner.restart()
  await taker.start()
  await taker.api.downloads.resume({ number })
  await taker.api.downloads.finished({ number })
  expect(readdirSync(taker.downloadsDir)).toEqual(['film.bin'])
  expect(digestsIn(taker.downloadsDir)).toEqual(digestsOf({ 'film.bin': FILM }))
  const pieces = 64 - front.length / MIB
  await expect
    .poll(() => owner.api.uploads.list({}))
    .toMatchObject([{ bytes: FILM.length - front.length - MIB + pieces }])
})

test('cancelling removes the pieces that were put aside too', async () => {
  const { taker, number } = await seekToEnd()
  expect(readdirSync(taker.downloadsDir)).toHaveLength(2)
  await taker.api.downloads.cancel({ number })
  expect(readdirSync(taker.downloadsDir)).toEqual([])
})

test.each(['file', 'folder'])(
  'room that a temporary file has already is not asked for again (%s)',
  async (kind) => {
    const [owner, taker] = await circleOf('owner', 'taker')
    const folder = await owner.share('Films', { 'film.bin': FILM.subarray(0, 12 * MIB) })
    await owner.api.settings.update({ upLimit: 2048 })
    const number = await taker.begin(kind === 'file' ? (await owner.file('film.bin')).link : folder.link)
    await taker.api.downloads.pause({ number })
    const temporary = temporaryIn(join(taker.downloadsDir, kind === 'file' ? '' : 'Films'))
    writeFileSync(temporary, readFileSync(temporary))
    vi.spyOn(fs.promises, 'statfs').mockResolvedValue(Object.assign(statfsSync(taker.home), { bavail: 1 }))
    await owner.api.settings.update({ upLimit: 0 })
    await taker.api.downloads.resume({ number })
    expect(await taker.api.downloads.finished({ number })).toMatchObject({ state: 'done' })
  },
)

test('a file gets its full size at once only where that takes no room, and FAT refuses a huge one at once', async () => {
  const [sparse, growing] = [join(scratch(), 'a.part'), join(scratch(), 'b.part')]
  expect(await prepareTemporary(sparse, 2 ** 32)).toMatchObject({ grows: false, length: 2 ** 32 })
  keepNoHoles()
  for (const platform of ['win32', 'linux'] as const) {
    pretendToBe(platform)
    expect(await prepareTemporary(growing, 2 ** 32)).toMatchObject({ grows: true })
    expect(statSync(growing).size).toBeLessThan(MIB)
  }
  vi.spyOn(fs.promises, 'statfs').mockResolvedValue(Object.assign(statfsSync(growing), { type: 0x4d44 }))
  await expect(prepareTemporary(growing, 2 ** 32)).rejects.toMatchObject({ code: 'EFBIG' })
})

test('pieces that are taken in order change places only nearby, and only while others download too', () => {
  const picks = (others: Uint8Array[]) => {
    const picker = new Picker(100, { random: () => 0.5, isInOrder: true })
    picker.setHolder('owner', true)
    for (const [peer, holding] of others.entries()) picker.setHolder(`${peer}`, holding)
    return Array.from({ length: 100 }, () => picker.pick('owner')!)
  }
  const inOrder = Array.from({ length: 100 }, (_, piece) => piece)
  expect(picks([])).toEqual(inOrder)
  const mixed = picks([new Uint8Array(6).fill(0x0f)])
  expect(mixed).not.toEqual(inOrder)
  expect(mixed.toSorted((a, b) => a - b)).toEqual(inOrder)
  expect(Math.max(...mixed.map((piece, turn) => Math.abs(piece - turn)))).toBeLessThan(16)
})
