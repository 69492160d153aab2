import { lstatSync, readdirSync, symlinkSync, truncateSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { digestsIn, digestsOf, flac } from '../../testing/content.ts'
import { circleOf, scratch, writeFiles } from '../../testing/engines.ts'
import { pretendToBe } from '../../testing/systems.ts'
import { Entries } from '../entries.ts'
import { spyOnTasks } from '../testing/tasks.ts'
import { readFolders } from './folder-reader.ts'
import { BY_DESIGN } from './never-shared.ts'
import { hashSpans } from '../shelf.worker.ts'
import { stampOf } from '../../lib/files/stamp.ts'

// No Linux drive has these flags, so the two systems' answers are stood in for: by name, null where there is none.
const system = vi.hoisted(() => ({ bits: {} as Record<string, number | null>, isBroken: false, asked: 0 }))
const answers = (paths: string[]) => {
  system.asked++
  return paths
    .filter((path) => system.bits[basename(path)] !== null)
    .map((path) => ({ path, bits: system.bits[basename(path)] ?? 0 }))
}
vi.mock('../../lib/files/fswin.ts', () => ({
  fswin: () => ({
    findSync(pattern: string) {
      if (system.isBroken) throw new Error('Cannot find module')
      const names = basename(pattern) === '*' ? readdirSync(dirname(pattern)) : [basename(pattern)]
      return answers(names).map(({ path, bits }) => ({ LONG_NAME: path, RAW_ATTRIBUTES: bits }))
    },
  }),
}))
vi.mock('node:child_process', async (original) => ({
  ...(await original<object>()),
  spawnSync(_command: string, [, format, ...paths]: string[]) {
    const lines = answers(paths).map(
      ({ path, bits }) => `${format!.replace('%Xf', bits.toString(16)).replace('%N', path)}\n`,
    )
    return { stdout: system.isBroken ? null : lines.join('') }
  },
}))
beforeEach(() => void Object.assign(system, { bits: {}, isBroken: false, asked: 0 }))

const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]))

function read(root: string) {
  const [contents] = readFolders({
    folders: [{ folder: root }],
    rules: { root, profileDir: '', excluded: [] },
  })
  return {
    kept: contents!.names.split('/').slice(0, -1),
    leftOut: Object.fromEntries(contents!.leftOut.map(([path, reason]) => [basename(path), reason])),
  }
}

describe.each([
  { platform: 'win32', hidden: [0x22, 0x14], online: [0x401620, 0x400020], ordinary: 0x80420 },
  { platform: 'darwin', hidden: [0x8000, 0x8040], online: [0x40000060, 0x40000000], ordinary: 0x60 },
] as const)('on $platform', ({ platform, hidden, online, ordinary }) => {
  test('what is hidden or online only is left out, and so is what the system does not answer for', () => {
    const odd = 'two\n0 lines.txt'
    const root = writeFiles(scratch(), named('a.txt', odd, 'Keys/k', 'cloud.mp4', 'Cloud/c', 'unknown'))
    system.bits = {
      'a.txt': ordinary,
      [odd]: hidden[0],
      Keys: hidden[1],
      'cloud.mp4': online[0],
      Cloud: online[1],
      unknown: null,
    }
    pretendToBe(platform)
    expect(read(root)).toEqual({
      kept: ['Cloud', 'a.txt'],
      leftOut: {
        [odd]: BY_DESIGN.hidden,
        Keys: BY_DESIGN.hidden,
        'cloud.mp4': BY_DESIGN.placeholder,
        unknown: 'the system did not say whether it is hidden',
      },
    })
    system.isBroken = true
    expect(read(root).kept).toEqual([])
  })

  test('the system is not asked once for each file', () => {
    const paths = Array.from({ length: 900 }, (_, n) => `${n % 30}/${n}`)
    const root = writeFiles(scratch(), named(...paths))
    pretendToBe(platform)
    const folders = readdirSync(root).map((name) => ({ folder: join(root, name) }))
    const contents = readFolders({ folders, rules: { root, profileDir: '', excluded: [] } })
    expect(contents.flatMap(({ names }) => names.split('/').slice(1))).toHaveLength(900)
    expect(system.asked).toBe(platform === 'win32' ? 30 : 2)
  })

  test('a file that is online only when its turn comes is not hashed', async () => {
    const root = writeFiles(scratch(), { 'cloud.mp4': '', 'sparse.iso': '' })
    const spans = readdirSync(root).map((name) => {
      const path = join(root, name)
      truncateSync(path, 100_000)
      return { path, size: 100_000, ...stampOf(lstatSync(path)), firstPiece: 0, pieces: 1 }
    })
    system.bits = { 'cloud.mp4': online[0] }
    pretendToBe(platform)
    expect(await hashSpans(spans)).toEqual([
      { reason: BY_DESIGN.placeholder, isUnstable: false },
      expect.any(Uint8Array),
    ])
  })
})

test('a file that turns out to be a placeholder when it is hashed is not shared', async () => {
  const [peer] = await circleOf('owner')
  spyOnTasks(async (task, run) =>
    task === 'hashSpans' ? [{ reason: BY_DESIGN.placeholder, isUnstable: false }] : run(),
  )
  expect(await peer.share('Music', { 'a.flac': flac({}) })).toMatchObject({ files: 0 })
})

test('programs’ data is left out by name in a home folder, and only there', () => {
  const files = named('Library/k', 'snap/k', 'AppData/k', 'NTUSER.DAT', 'Music/a')
  const top = scratch()
  symlinkSync(writeFiles(join(top, 'own'), files), join(top, 'link'))
  vi.stubEnv('HOME', join(top, 'link'))
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const home of ['own', 'Backup/Users/ann', 'home/bo'])
    expect(read(writeFiles(join(top, home), files)).kept).toEqual(['Music'])
  const elsewhere = writeFiles(join(top, 'own', 'Books'), files)
  expect(read(elsewhere).kept).toHaveLength(5)
  pretendToBe('win32')
  expect(read(elsewhere).kept).toEqual(['Library', 'Music', 'snap'])
})

test('what a folder’s .hidden file lists is left out on Linux', () => {
  const root = writeFiles(scratch(), { '.hidden': 'Diary\nb.txt\n', ...named('Diary/a', 'a.txt', 'b.txt') })
  pretendToBe('linux')
  expect(read(root)).toMatchObject({ kept: ['a.txt'], leftOut: { Diary: BY_DESIGN.hidden } })
})

test('bins are never shared, clutter is not listed, and what could not be read is listed first', async () => {
  const [peer] = await circleOf('owner')
  const bins = ['#recycle', '#snapshot', '@Recycle']
  const clutter = named('A/@eaDir/a.jpg/thumb.jpg', 'A/.DS_Store', 'A/._a.jpg', 'A/Thumbs.db', 'A/Icon\r')
  const path = writeFiles(join(peer.home, 'Nas'), {
    ...named('A/a.jpg', 'Recycler/01.mp3', '.38 Special/01.mp3', ...bins.map((bin) => `${bin}/old.txt`)),
    ...clutter,
  })
  symlinkSync(peer.home, join(path, 'up'))
  await peer.share('Nas')
  expect(await peer.shelfPaths()).toEqual(['Nas/A/a.jpg', 'Nas/Recycler/01.mp3'])
  const { rows } = await peer.api.shelf.leftOut({ path })
  expect(rows.map(({ localPath }) => basename(localPath))).toEqual([
    'up',
    '#recycle',
    '#snapshot',
    '.38 Special',
    '@Recycle',
  ])
})

test('an album whose name starts with an ellipsis is shared, watched and downloaded under that name', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const files = named('...And Then the Tide/01.txt')
  const { link } = await owner.share('Music', files)
  await owner.api.shelf.rescan({})
  expect(await owner.api.shelf.shares({})).toMatchObject([{ state: 'ready', files: 1, leftOut: 0 }])
  expect(digestsIn((await taker.download(link)).path)).toEqual(digestsOf(files))
  await taker.api.shelf.rescan({})
  expect(await taker.shelfPaths()).toEqual(['Music/...And Then the Tide/01.txt'])
  writeFiles(join(owner.home, 'Music'), named('...And Then the Tide/...Reprise.txt'))
  await expect.poll(() => owner.shelfPaths()).toHaveLength(2)
})

test('entries that an earlier version stored go at the first scan', async () => {
  const [peer] = await circleOf('owner')
  const edit = vi.spyOn(Entries.prototype, 'edit')
  await peer.share('home/ann', named('a.txt', 'Library/Keychains/login', '#recycle/old.txt'))
  const [entries, [share]] = [edit.mock.contexts[0] as Entries, edit.mock.calls[0]!]
  edit.mockRestore()
  const root = () => entries.child(0, 'folder', 'ann')!
  entries.edit(share, () => {
    for (const name of ['Library', '#recycle']) {
      const entry = { id: Buffer.alloc(32, name), name, disk_path: join(share.path, name) }
      const folder = entries.add(share, root(), { ...entry, kind: 'folder' })
      entries.add(share, folder, {
        ...entry,
        kind: 'file',
        name: 'secret',
        inode: 1,
        stamp: name,
        changed: 0,
      })
    }
  })
  expect(entries.get(root().number)?.files).toBe(3)
  await peer.restart()
  await expect.poll(() => peer.shelfPaths()).toEqual(['ann/a.txt'])
})
