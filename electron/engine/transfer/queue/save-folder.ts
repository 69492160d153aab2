import { join } from 'node:path'
import type { Wanted } from '../../catalog/index.ts'
import { nameRulesOf, safeName } from '../../lib/files/file-names.ts'
import { isStillThere } from '../../lib/files/stamp.ts'
import { fs, isWithin, writableFolder } from '../../lib/files/user-fs.ts'
import type { CircleParts } from '../parts.ts'
import { UserError } from '../../../../shared/errors.ts'
import type { Core } from '../../store/index.ts'

/**
 * The folder of this name in the download folder, such as an artist's. Nothing, if the name is that of a file, a link, a
 * folder that the user shares, or a download with another audience: a member chooses the name.
 */
async function folderWithin(
  { shelf, circle }: CircleParts,
  downloadsDir: string,
  name: string,
  isPrivate: boolean,
): Promise<string | undefined> {
  const { type } = await fs.promises.statfs(downloadsDir)
  const path = join(downloadsDir, safeName(name, nameRulesOf(type)))
  if (!(await fs.promises.lstat(path).catch(() => undefined))) return path
  // The real path has the name as it is stored, on a drive that ignores case.
  const real = await fs.promises.realpath(path).catch(() => '')
  const isFolder = (await fs.promises.lstat(path)).isDirectory()
  return isFolder && shelf.downloads.canHold(circle, real, isPrivate) ? real : undefined
}

/** The download of the folder that a file lies in at its holder. */
async function folderAround(
  { shelf, circle, listed, rows }: CircleParts,
  wanted: Wanted,
): Promise<string | undefined> {
  for (const record of listed.parentsOf(wanted).flatMap((id) => shelf.records.of(id, 'folder', 0))) {
    const path = record.disk_path
    const isFit = shelf.downloads.canHold(circle, path, wanted.isPrivate) && !rows.isClaimed(path)
    if (isFit && (await isStillThere(record))) return path
  }
  return undefined
}

/** Where a download goes if the user names no folder. */
export async function defaultFolder(
  parts: CircleParts,
  downloadsDir: string,
  wanted: Wanted,
  within: string | undefined,
): Promise<string> {
  const around =
    wanted.item.kind === 'file' && wanted.item.size > 0 ? await folderAround(parts, wanted) : undefined
  if (around !== undefined || within === undefined) return around ?? downloadsDir
  return (await folderWithin(parts, downloadsDir, within, wanted.isPrivate)) ?? downloadsDir
}

/** The folder that the user named, or else the download folder, once it is known to take files. */
export async function folderToSaveIn(
  { settings, profileDir }: Core,
  named: string | undefined,
): Promise<string> {
  const folder = await writableFolder(named ?? settings.current.downloadsDir)
  if (named && isWithin(profileDir, folder))
    throw new UserError(`Cannot save to ${folder}: it is in Shelfmate's own profile.`)
  return folder
}
