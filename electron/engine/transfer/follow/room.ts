import { fs } from '../../lib/files/user-fs.ts'

const GIB = 2 ** 30
/** Following leaves this much of a drive free, or a twentieth of a small one. */
const RESERVE = 2 * GIB

/** How many bytes following may still write to a folder's drive. Nothing, if the drive does not say. */
export async function roomIn(folder: string): Promise<number | undefined> {
  const { bavail, bsize, blocks } = await fs.promises.statfs(folder)
  return blocks > 0 ? Math.max(0, bavail * bsize - Math.min(RESERVE, (blocks * bsize) / 20)) : undefined
}

/** Room to grow, in whole gigabytes. */
export function defaultLimit(size: number): number {
  return Math.ceil((2 * size) / 1e9 + 10) * 1e9
}
