import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { fs } from '../../lib/files/user-fs.ts'
import { circleOf, scratch, writeFiles } from '../../testing/engines.ts'
import { spyOnTasks } from '../testing/tasks.ts'
import { readFolders, type FolderContents } from './folder-reader.ts'

afterEach(() => void vi.restoreAllMocks())

test('a download stays on the shelf where the drive lists its names decomposed', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const { link } = await owner.share('Été', { 'Café/né.txt': 'a', '한글.txt': 'b' })
  await taker.download(link)
  spyOnTasks(async (task, run) => {
    const result = await run()
    if (task !== 'readFolders') return result
    return (result as FolderContents[]).map((read) => ({ ...read, names: read.names.normalize('NFD') }))
  })
  await taker.api.shelf.rescan({})
  expect(await taker.shelfPaths()).toEqual(['Été/Café/né.txt', 'Été/한글.txt'])
})

test('a folder whose real path comes back decomposed is still read', () => {
  const root = writeFiles(join(scratch(), 'Été'), { 'a.txt': 'a' })
  vi.spyOn(fs.realpathSync, 'native').mockImplementation((path) => String(path).normalize('NFD'))
  const [read] = readFolders({ folders: [{ folder: root }], rules: { root, profileDir: '', excluded: [] } })
  expect(read?.names).toBe('a.txt/')
})

test('where the two spellings are two files, neither stands for the other', async () => {
  const [peer] = await circleOf('owner')
  await peer.share('Notes', { 'é.txt': 'a', 'ñ.txt': 'b' })
  const path = writeFiles(join(peer.home, 'Notes'), { 'e\u0301.txt': 'c' })
  renameSync(join(path, 'ñ.txt'), join(path, 'n\u0303.txt'))
  await peer.api.shelf.rescan({})
  expect(await peer.shelfPaths()).toEqual(['Notes/e\u0301.txt', 'Notes/n\u0303.txt', 'Notes/é.txt'])
})
