import { extname } from 'node:path'
import { EXTENSIONS } from '../../../../shared/file-types.ts'
import { fs } from '../../lib/files/user-fs.ts'

const MAX_PICTURE_BYTES = 150e6

const isOf = (type: keyof typeof EXTENSIONS, path: string): boolean =>
  EXTENSIONS[type].split(' ').includes(extname(path).slice(1).toLowerCase())

async function taggedCover(path: string): Promise<Buffer | undefined> {
  const { parseFile, selectCover } = await import('music-metadata')
  const cover = selectCover((await parseFile(path)).common.picture)
  return cover ? Buffer.from(cover.data) : undefined
}

/** The bytes of the picture that a file is, or holds. */
export async function coverOf(path: string): Promise<Buffer | undefined> {
  if (isOf('picture', path))
    return fs.statSync(path).size > MAX_PICTURE_BYTES ? undefined : fs.readFileSync(path)
  return isOf('audio', path) || isOf('video', path) ? taggedCover(path).catch(() => undefined) : undefined
}
