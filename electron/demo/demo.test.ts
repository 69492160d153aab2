import { statSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { parseInvite } from '../../shared/links.ts'
import { describeFile } from '../engine/content/in-worker.ts'
import { FIRST_MEMBERS, LATER_MEMBERS, VISITOR } from './members.ts'
import { startDemo, type Demo } from './index.ts'

let demo: Demo
beforeAll(async () => {
  demo = await startDemo()
  await demo.filled
}, 180_000)
afterAll(() => demo.stop())

test('every screen has something to show', async () => {
  const { api } = demo.engine
  const peers = await api.circles.peers({})
  expect(peers).toMatchObject(
    [...FIRST_MEMBERS, ...LATER_MEMBERS].map(() => ({
      online: true,
      name: expect.stringMatching(/^Demo: /),
    })),
  )
  for (const { peerId } of peers) expect((await api.shelf.browse({ peer: peerId })).total).toBeGreaterThan(0)
  expect(await api.downloads.summary({})).toMatchObject({ done: VISITOR.takes.length, unfinished: 0 })
  const taken = (await api.uploads.list({})).flatMap(({ files }) => files.map(({ name }) => name))
  expect(taken).toContain('Compost notes.txt')

  expect(await api.shelf.shares({})).toMatchObject([
    { name: 'Garden', state: 'ready', files: 2 },
    { name: 'Snapshots', state: 'ready', files: 4 },
  ])
  const [topic] = await api.topics.list()
  expect(topic).toMatchObject({ yes: 6, no: 6 })
  expect(topic!.waiting).toBeGreaterThan(0)
  const kept = (await api.crawl.pages({ topic: topic!.id })).rows.map(({ title }) => title)
  expect(kept.length).toBeGreaterThan(topic!.yes)
  expect(kept).not.toContain('Oiling a bicycle chain')
  expect(await api.published.offered({})).toMatchObject([{ name: 'Baking' }])
})

test('its peers listen on loopback only', async () => {
  const { members } = parseInvite((await demo.engine.api.circles.invite({})).invite)
  const hosts = members.flatMap(({ addresses }) => addresses.map((address) => address.split('/')[2]))
  expect(new Set(hosts)).toEqual(new Set(['127.0.0.1']))
})

test('For you gives reasons that make sense', async () => {
  await demo.engine.api.recommend.refresh({})
  const offers = await demo.engine.api.recommend.list({ limit: 50 })
  expect(Object.fromEntries(offers.map(({ title, because }) => [title, because]))).toMatchObject({
    'Low Tide Letters': ['Windfall'],
    'Late Blossom': ['Windfall'],
    'The Lamp on Gull Rock': ['Overnight bread.txt'],
  })
})

test('the samples are real songs, photos and papers', async () => {
  const at = (path: string) => join(demo.profileDir, '../..', path)
  const described = (path: string) => describeFile(at(path), path, statSync(at(path)).size)

  for (const path of [
    'music room/Music/Signal Meadow/Night Ferry/02 Harbour Lights.flac',
    'film club/Records/Signal Meadow - Night Ferry [WAV]/02 Harbour Lights.wav',
  ]) {
    const { details } = await described(path)
    expect(details).toMatchObject({ album: 'Night Ferry', creators: ['Signal Meadow'], track: 2, year: 2022 })
    expect(details.seconds).toBeGreaterThan(10)
  }
  const photo = await sharp(at('kitchen/Holidays/Summer by the sea/IMG_0312.jpg')).metadata()
  expect(photo).toMatchObject({ format: 'jpeg', width: 640, height: 960 })
  expect(photo.exif!.toString('latin1')).toContain('2025:07:19 06:00:00')
  const paper = await described('reading room/Reading/Papers/gs-2024-0117v2.pdf')
  expect(paper.details.title).toBe('Which Garden Flowers Do Bumblebees Visit First?')
  expect(paper.text).toContain('less often')
})
