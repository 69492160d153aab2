import { globSync, readFileSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { fs } from '../lib/files/user-fs.ts'
import { digest, digestsIn, digestsOf } from '../testing/content.ts'
import { circleOf } from '../testing/engines.ts'

const EXFAT = 0x2011bab0

afterEach(() => void vi.restoreAllMocks())

test('names that a Windows drive refuses or confuses all arrive, and stay on the shelf', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const saved = {
    Aux: '_Aux',
    'con.txt': '_con.txt',
    NUL: '_NUL',
    'Part 1: Start?.pdf': 'Part 1_ Start_.pdf',
    'Vol. 2./a': 'Vol. 2_/a',
    'foo /a': 'foo_/a',
    'foo/a': 'foo/a',
    'Con Man.mkv': 'Con Man.mkv',
    'A.txt': 'A.txt',
    'a.txt': 'a (2).txt',
  }
  const { link } = await owner.share(
    'Odd',
    Object.fromEntries(Object.keys(saved).map((name) => [name, name])),
  )
  vi.spyOn(fs.promises, 'statfs').mockResolvedValue(Object.assign(statfsSync(taker.home), { type: EXFAT }))
  expect(digestsIn((await taker.download(link)).path)).toEqual(
    digestsOf(Object.fromEntries(Object.entries(saved).map(([name, as]) => [as, name]))),
  )
  await taker.api.shelf.rescan({})
  expect(await taker.shelfPaths()).toHaveLength(10)
})

test('in Electron, the user’s files are reached only through the fs that takes no .asar for a folder', async () => {
  const originalFs = {}
  process.versions['electron'] = '45.0.0'
  vi.doMock('node:module', () => ({
    createRequire: () => (name: string) => name === 'original-fs' && originalFs,
  }))
  onTestFinished(() => {
    Reflect.deleteProperty(process.versions, 'electron')
    vi.doUnmock('node:module')
  })
  vi.resetModules()
  expect((await import('../lib/files/user-fs.ts')).fs).toBe(originalFs)

  const sources = globSync(join(import.meta.dirname, '../{shelf,transfer}/**/*.ts')).filter(
    (path) => !/\.test\.ts$|testing/.test(path),
  )
  expect(sources.length).toBeGreaterThan(0)
  expect(
    sources.filter((path) => /^import (?!type )[^']*'node:fs/m.test(readFileSync(path, 'utf8'))),
  ).toEqual([])
})

test('of 50,000 queued downloads only a few are in memory, and any page of them can be had', async () => {
  const [taker] = await circleOf('taker')
  const { rows, core } = taker.parts.transfers.in(taker.circle)
  const wish = {
    circle: taker.circle.number,
    hints: [],
    chosen: null,
    isWork: false,
    within: null,
    isPrivate: false,
    folder: taker.downloadsDir,
  }
  core.store.transaction(() => {
    for (let n = 0; n < 50_000; n++)
      rows.add({ ...wish, item: { kind: 'file', id: digest(`${n}`), size: 1, name: `${n}.txt` } })
  })
  await taker.restart()
  const queued = vi.spyOn(taker.parts.transfers.in(taker.circle).rows, 'queued')
  await expect.poll(() => queued.mock.results.length).toBeGreaterThan(5)
  for (const { value } of queued.mock.results) expect(value.length).toBeLessThan(100)
  expect(await taker.api.downloads.list({ offset: 49_999 })).toMatchObject({
    total: 50_000,
    rows: [{ name: '49999.txt' }],
  })
})
