// A followed folder's old versions. Each lies at its own path below a folder named for its time, so they need no database.
import { dirname, join, relative, toNamespacedPath } from 'node:path'
import type { FileVersion } from '../../../../shared/api/follows.ts'
import { lockRetry, type Retry } from '../../lib/files/file-locks.ts'
import { fswin } from '../../lib/files/fswin.ts'
import { isUnchanged, stampOf, type Stamp } from '../../lib/files/stamp.ts'
import { fs } from '../../lib/files/user-fs.ts'

const KEPT_MS = 30 * 86_400_000

/** A file as it was last seen, and where it is to be kept. */
export interface Replaced extends Omit<Stamp, 'inode'> {
  readonly keptAs: string
}

/** The one hidden folder in a followed one. */
export function hiddenFolder(root: string, ...below: string[]): string {
  return join(root, '.shelfmate-follow', ...below)
}

export function versionPath(root: string, keptAt: number, path = ''): string {
  return hiddenFolder(root, 'versions', new Date(keptAt).toISOString().replaceAll(':', '_'), path)
}

/** Not recursive: if the followed folder has gone, that must show. */
export function makeHiddenFolder(root: string): void {
  if (!fs.existsSync(hiddenFolder(root))) fs.mkdirSync(hiddenFolder(root))
  if (process.platform === 'win32')
    fswin().setAttributesSync(toNamespacedPath(hiddenFolder(root)), { IS_HIDDEN: true })
  fs.mkdirSync(hiddenFolder(root, 'incoming'), { recursive: true })
}

function isAsSeen(path: string, seen: Replaced): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false })
  return !!stats?.isFile() && isUnchanged(stampOf(stats), seen)
}

/** Returns false, and does nothing, if the file has changed since it was seen. */
export async function replaceFile(
  from: string,
  path: string,
  seen: Replaced,
  retry: Retry,
): Promise<boolean> {
  // Throws if the new one has gone, before the old one is touched.
  fs.accessSync(from)
  fs.mkdirSync(dirname(seen.keptAs), { recursive: true })
  if (!isAsSeen(path, seen)) return false
  try {
    // With a link, the name never lacks a file.
    fs.linkSync(path, seen.keptAs)
  } catch {
    await retry(() => fs.renameSync(path, seen.keptAs))
  }
  await retry(() => fs.renameSync(from, path))
  return true
}

/** Moves files to the versions. Returns false for each that has changed since it was seen. */
export async function moveToVersions(files: (Replaced & { readonly path: string })[]): Promise<boolean[]> {
  const retry = lockRetry()
  const moved: boolean[] = []
  for (const file of files) {
    fs.mkdirSync(dirname(file.keptAs), { recursive: true })
    moved.push(isAsSeen(file.path, file))
    if (moved.at(-1)) await retry(() => fs.renameSync(file.path, file.keptAs))
  }
  return moved
}

function versionsIn(root: string): Omit<FileVersion, 'size'>[] {
  const folder = hiddenFolder(root, 'versions')
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : []
  const times = names.map((name) => Date.parse(name.replaceAll('_', ':'))).filter(Number.isFinite)
  return times
    .toSorted((a, b) => b - a)
    .flatMap((keptAt) =>
      fs
        .readdirSync(versionPath(root, keptAt), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => ({
          keptAt,
          path: relative(versionPath(root, keptAt), join(parentPath, name)),
        })),
    )
}

export function listVersions(asked: { root: string; find: string; offset: number; limit: number }): {
  rows: FileVersion[]
  total: number
} {
  const { root, find, offset, limit } = asked
  const all = versionsIn(root).filter(({ path }) => path.toLowerCase().includes(find.toLowerCase()))
  const sizeOf = ({ keptAt, path }: Omit<FileVersion, 'size'>): number =>
    fs.lstatSync(versionPath(root, keptAt, path), { throwIfNoEntry: false })?.size ?? 0
  return {
    total: all.length,
    rows: all.slice(offset, offset + limit).map((one) => ({ ...one, size: sizeOf(one) })),
  }
}

function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder)
  } catch {
    // It holds something, or is not there.
  }
}

function removeEmptyFolders(folder: string): void {
  for (const entry of fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [])
    if (entry.isDirectory()) removeEmptyFolders(join(folder, entry.name))
  removeIfEmpty(folder)
}

/** Removes the folders that one update has left empty, and with `isWhole` what it has left unfinished. */
export function tidyHiddenFolder({
  root,
  keptAt,
  isWhole,
}: {
  root: string
  keptAt: number
  isWhole: boolean
}): void {
  if (isWhole) fs.rmSync(hiddenFolder(root, 'incoming'), { recursive: true, force: true })
  removeEmptyFolders(versionPath(root, keptAt))
  for (const below of ['incoming', 'versions', '']) removeIfEmpty(hiddenFolder(root, below))
}

/** The last version of each path stays, however old. */
export function deleteOldVersions({ root, now }: { root: string; now: number }): void {
  const paths = new Set<string>()
  for (const { path, keptAt } of versionsIn(root)) {
    if (paths.has(path) && keptAt < now - KEPT_MS) fs.rmSync(versionPath(root, keptAt, path), { force: true })
    paths.add(path)
  }
  removeEmptyFolders(hiddenFolder(root, 'versions'))
}
