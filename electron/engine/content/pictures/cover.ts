import { documentFormatOf, typeOfName } from '../../../../shared/file-types.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { withFile } from '../bytes.ts'

const MAX_PICTURE_BYTES = 150e6

async function taggedCover(path: string): Promise<Buffer | undefined> {
  const { parseFile, selectCover } = await import('music-metadata')
  const cover = selectCover((await parseFile(path)).common.picture)
  return cover ? Buffer.from(cover.data) : undefined
}

/** The bytes of the picture that a file is, or holds. */
export async function coverOf(path: string): Promise<Buffer | undefined> {
  const type = typeOfName(path)
  if (type === 'picture')
    return fs.statSync(path).size > MAX_PICTURE_BYTES ? undefined : fs.readFileSync(path)
  if (documentFormatOf(path) === 'epub')
    return withFile(path, (await import('../documents/epub.ts')).epubCover).catch(() => undefined)
  return type === 'audio' || type === 'video' ? taggedCover(path).catch(() => undefined) : undefined
}
