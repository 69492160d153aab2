import { join } from 'node:path'
import { nameRulesOf, safeName } from '../../lib/files/file-names.ts'
import { fs } from '../../lib/files/user-fs.ts'
import type { CircleParts } from '../parts.ts'

/**
 * The folder of this name in the download folder, such as an artist's. Nothing, if the name is that of a file, a link, a
 * folder that the user shares, or a download with another audience: a member chooses the name.
 */
export async function folderWithin(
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
