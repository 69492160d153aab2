// What the user can bring back in a followed folder.
import { dirname, isAbsolute, join, normalize } from 'node:path'
import { UserError } from '../../../../shared/errors.ts'
import { fs, isWithin, reasonOf } from '../../lib/files/user-fs.ts'
import { stampOf } from '../../lib/files/stamp.ts'
import { hiddenFolder, versionPath } from '../disk/versions.ts'
import type { CircleParts } from '../parts.ts'
import type { FollowedRows } from './followed-rows.ts'
import { LocalFolder } from './local-folder.ts'
import { NOTHING_HERE } from './schema.ts'

/** Marks the files that the user deleted as missing. Returns how many there are. */
export async function refill(parts: CircleParts, rows: FollowedRows): Promise<number> {
  const local = new LocalFolder(parts, rows)
  await local.open()
  let count = 0
  for await (const page of rows.each(`kind = 'file' AND +state = 'ok' AND id IS NOT NULL`)) {
    const found = await parts.disk.reading.run(
      'stampsOf',
      page.map(({ target }) => (target === null ? '' : local.pathOf(target))),
    )
    const deleted = page.filter((_row, at) => found[at] === 'none')
    parts.core.store.transaction(() =>
      deleted.forEach(({ number }) => rows.update(number, { ...NOTHING_HERE, state: 'missing' })),
    )
    count += deleted.length
  }
  return count
}

/** Copies a version to its path, or beside it if a folder is there now. Returns where it went. */
export async function restoreVersion(
  { disk, shelf }: CircleParts,
  rows: FollowedRows,
  path: string,
  keptAt: number,
): Promise<string> {
  const { path: root, share } = rows.own
  const [version, target] = [versionPath(root, keptAt, path), join(root, path)]
  const stats = await fs.promises.lstat(version).catch(() => undefined)
  if (isAbsolute(path) || normalize(path) !== path || !isWithin(root, target) || !stats?.isFile())
    throw new UserError('That version is no longer kept.')
  const now = Date.now()
  try {
    await disk.writing.run('makeHiddenFolder', root)
    const temporary = hiddenFolder(root, 'incoming', 'restored.part')
    await fs.promises.rm(temporary, { force: true })
    await fs.promises.copyFile(version, temporary, fs.constants.COPYFILE_FICLONE)
    await fs.promises.mkdir(dirname(target), { recursive: true })
    const present = await fs.promises.lstat(target).catch(() => undefined)
    const replaces = present?.isFile()
      ? { ...stampOf(present), keptAs: versionPath(root, now, path) }
      : undefined
    const [result] = await disk.writing.run('commitFiles', [
      { temporary, target, size: stats.size, modifiedAt: stats.mtimeMs, replaces },
    ])
    if (!('path' in result!)) throw new Error(result!.message)
    shelf.downloads.remove(share, [{ kind: 'file', path: result.path }])
    return result.path
  } catch (cause) {
    throw new UserError(`Cannot restore "${path}": ${reasonOf(cause)}.`, { cause })
  } finally {
    await disk.writing.run('tidyHiddenFolder', { root, keptAt: now, isWhole: false })
  }
}
