import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { Api } from '../../shared/api/contract.ts'
import { BEES, CARS, prose } from '../engine/crawl/testing/prose.ts'
import { digest, MIB } from '../engine/testing/content.ts'
import { scratch, writeFiles } from '../engine/testing/engines.ts'
import { jsonLines } from '../engine/filter/testing/texts.ts'
import { withDatabase } from '../engine/lib/databases.ts'
import { spoilTable } from './testing/damage.ts'
import { newOptions, runningHost } from './testing/hosts.ts'
import { unpackReleasedProfile } from './testing/released-profile.ts'
import { databaseIn } from './upkeep/files.ts'
import { completeRestore, prepareRestore } from './upkeep/replacement.ts'

const topic = 'Bees'
const CLUB_SHELF = [
  'Album/one.txt',
  'Album/two.txt',
  'Papers/Drafts/notes.txt',
  'Papers/essay.txt',
  'leaflet.txt',
  'poem.txt',
  'recipe.txt',
]

const open = (home: string) =>
  runningHost({ ...newOptions(), profileDir: join(home, 'profile'), downloadsDir: undefined })
const names = (rows: { name: string }[]) => rows.map(({ name }) => name).toSorted()

async function shelfPaths(api: Api, shelf: { circle?: string; peer?: string } = {}) {
  return (await api.shelf.files(shelf)).rows.map(({ path }) => path).toSorted()
}

async function expectWhole(api: Api, home: string) {
  expect(await api.settings.get()).toMatchObject({
    name: 'Ada',
    theme: 'dark',
    excluded: ['*.bak', 'Taxes'],
    rescanMinutes: 120,
    upLimit: 5000,
    downloadsDir: join(home, 'Downloads'),
  })
  expect(await api.circles.settings()).toMatchObject({ maxConnections: 24, relay: false })
  expect(await api.recommend.preferences()).toMatchObject({ windowDays: 0 })

  expect(await api.circles.list()).toMatchObject([
    { name: 'Club', current: true, isFounder: false },
    { name: 'Family', current: false, isFounder: true },
  ])
  expect(await api.circles.peers({ circle: 'Club' })).toMatchObject([{ name: 'Ben', isFounder: true }])
  expect(await api.circles.peers({ circle: 'Family' })).toMatchObject([{ name: 'Cleo' }])

  expect(names(await api.shelf.shares({}))).toEqual(['Papers', 'recipe.txt'])
  await expect.poll(() => shelfPaths(api)).toEqual(CLUB_SHELF)
  await expect.poll(() => shelfPaths(api, { circle: 'Family' })).toEqual(['Photos/beach.txt'])

  const [{ peerId: ben } = { peerId: '' }] = await api.circles.peers({})
  expect((await api.shelf.browse({ peer: ben })).rows).toMatchObject([{ name: 'Library', files: 8 }])
  expect((await api.search.local({ query: 'second' })).hits).toContainEqual(
    expect.objectContaining({ path: 'Library/Letters/Later/second.txt' }),
  )

  const done = (await api.downloads.list({ show: 'done', sort: 'name' })).rows
  expect(Object.fromEntries(done.map(({ path, isPrivate }) => [path, isPrivate]))).toEqual({
    [join(home, 'Downloads/Album')]: false,
    [join(home, 'Downloads/poem.txt')]: false,
    [join(home, 'Downloads/leaflet.txt')]: false,
    [join(home, 'Downloads/diagnosis.txt')]: true,
    [join(home, 'Papers/Letters')]: true,
  })
  expect((await api.downloads.list({ show: 'unfinished' })).rows).toMatchObject([{ name: 'film.bin' }])
  const history = (await api.recommend.history({})).rows
  expect(Object.fromEntries(history.map(({ name, state }) => [name, state]))).toEqual({
    Album: 'listed',
    'poem.txt': 'listed',
    'leaflet.txt': 'removed',
  })

  expect(await api.topics.list()).toMatchObject([{ name: topic, keywords: 'honey', yes: 5, no: 5 }])
  expect(await api.published.mine({})).toMatchObject([{ publication: { name: topic } }])
  await expect.poll(() => api.topics.quality({ topic })).toMatchObject({ upToDate: true })
  const texts = [BEES, CARS].map((words) => ({ text: prose(words, 'unseen') }))
  const path = join(writeFiles(home, { 'texts.jsonl': jsonLines(texts) }), 'texts.jsonl')
  const { judged } = await api.topics.classify({ topic, path, adapt: false })
  expect(judged.map(({ relevant }) => relevant)).toEqual([true, false])
  const pages = (await api.crawl.pages({ topic, query: 'honey' })).rows
  expect(pages.map(({ title }) => title).toSorted()).toEqual(['Beekeeping', 'Hives', 'Swarms'])
  expect((await api.crawl.read(pages[0]!)).text).toContain('bee hive honey')
}

test('a profile of version 0.1.0 opens whole', async () => {
  const { ada } = unpackReleasedProfile()
  const { api, hostApi } = await open(ada)
  expect((await hostApi.info()).damage).toBeUndefined()
  await expectWhole(api, ada)
})

test('its backup restores whole', async () => {
  const { ada } = unpackReleasedProfile()
  const { api, hostApi } = await open(scratch())
  expect(await api.circles.list()).toEqual([])
  await hostApi.restore({ path: join(ada, 'backup.shelfmate'), mode: 'replace' })
  await expectWhole(api, ada)
})

/** Gives Ada's profile, in the released format, limits that her backup does not have. */
function setLimits(home: string) {
  const file = databaseIn(join(home, 'profile'))
  withDatabase(file, 'write', (db) =>
    db.exec(`INSERT INTO network_settings VALUES ('interface', '"vpn0"'), ('publicDht', 'true');
      INSERT INTO recommend_preferences VALUES ('ranker', 'eq25');
      INSERT INTO crawl_settings VALUES ('quota', 7000000), ('merged_urls', 2);
      INSERT INTO blocked_members SELECT number, 'a peer id', 'Dan' FROM circles WHERE name = 'Club';
      REPLACE INTO settings VALUES ('shareHistory', 'false')`),
  )
  return file
}

async function expectLimits({ api, engine }: Awaited<ReturnType<typeof open>>) {
  expect(await api.circles.settings()).toMatchObject({ interface: 'vpn0', maxConnections: 24 })
  expect(await api.circles.list()).toMatchObject([{ anywhere: 'offered' }, { anywhere: 'offered' }])
  const { store } = engine.parts.core
  expect(store.all('SELECT name FROM blocked_members')).toEqual([{ name: 'Dan' }])
  expect(store.all('SELECT DISTINCT is_unlisted FROM cart')).toEqual([{ is_unlisted: 1 }])
  await api.shelf.rescan({})
  expect((await shelfPaths(api)).filter((path) => path.startsWith('Papers'))).toEqual([
    'Papers/Drafts/notes.txt',
    'Papers/essay.txt',
  ])
}

test.for([
  ['sound', undefined, 2],
  ['too damaged to migrate', 'entries', 0],
] as const)('when it is %s, its limits and every setting are kept', async ([, damagedTable, mergedId]) => {
  const { ada } = unpackReleasedProfile()
  const file = setLimits(ada)
  if (damagedTable) spoilTable(file, damagedTable)
  const host = await open(ada)
  expect((await host.hostApi.info()).damage?.saved.length).toBe(damagedTable && 5)
  await expectLimits(host)
  expect(await host.api.crawl.storage()).toMatchObject({ quotaBytes: 7_000_000 })
  expect(await host.api.recommend.preferences()).toEqual({ ranker: 'eq25', windowDays: 0 })
  expect(host.engine.parts.core.store.count('SELECT merged_id FROM crawl_url_progress')).toBe(mergedId)
})

test('a backup that is restored over it, before its first start, keeps its limits', async () => {
  const { ada } = unpackReleasedProfile()
  setLimits(ada)
  const profileDir = join(ada, 'profile')
  await completeRestore(
    profileDir,
    await prepareRestore(profileDir, join(ada, 'backup.shelfmate')),
    'replace',
  )
  const host = await open(ada)
  expect(await host.api.settings.get()).toMatchObject({ name: 'Ada' })
  await expectLimits(host)
})

test('its half-done download goes on, and its private downloads stay private', async () => {
  const homes = unpackReleasedProfile()
  const [ada, ben] = [(await open(homes.ada)).api, (await open(homes.ben)).api]
  const [film] = (await ada.downloads.list({ show: 'unfinished' })).rows
  const { peerId: peer } = await ada.circles.join(await ben.circles.invite({}))
  const { path } = await ada.downloads.finished(film!)
  expect(digest(readFileSync(path!))).toBe(digest(readFileSync(join(homes.ben, 'Library/film.bin'))))
  expect(readdirSync(join(homes.ada, 'Downloads')).filter((name) => name.endsWith('.part'))).toEqual([])
  // Two of its four pieces were here. The rest of the count is framing.
  expect(((await ben.uploads.list({}))[0]?.bytes ?? 0) / MIB).toBeCloseTo(2, 1)

  const papers = join(homes.ada, 'Papers')
  cpSync(join(homes.ada, 'Downloads/diagnosis.txt'), join(papers, 'copy.txt'))
  cpSync(join(papers, 'Letters/first.txt'), join(papers, 'Drafts/letter.txt'))
  writeFiles(papers, { 'new.txt': 'Written since' })
  await ada.shelf.rescan({})
  await expect
    .poll(() => shelfPaths(ben, { peer }))
    .toEqual([...CLUB_SHELF, 'Papers/new.txt', 'film.bin'].toSorted())
  await ben.library.settle({})
  const top = (await ben.shelf.browse({ peer })).rows
  const { id: folder, link } = top.find(({ name }) => name === 'Papers')!
  expect(names((await ben.shelf.browse({ peer, folder })).rows)).toEqual(['Drafts', 'essay.txt', 'new.txt'])
  expect(await ben.downloads.finished(await ben.downloads.add({ link }))).toMatchObject({ filesDone: 3 })
  await expect
    .poll(async () => names((await ada.recommend.card({})).items))
    .toEqual(['film.bin', 'one.txt', 'poem.txt', 'two.txt'])
})
