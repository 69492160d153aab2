import { documentFormatOf, isRawPhoto, typeOfName } from '../../../../shared/file-types.ts'
import { isSystemError, withFile, type Bytes } from '../bytes.ts'
import { readExif, rawPreview } from '../media/exif.ts'

const MAX_PICTURE_BYTES = 150e6

export interface Cover {
  readonly bytes: Buffer
  /** Given if `bytes` are plain pixels, and no picture's file. */
  readonly raw?: { readonly width: number; readonly height: number; readonly channels: 4 }
  /** Exif's, of a picture that does not carry its own. */
  readonly orientation?: number | undefined
}

async function coverIn(file: Bytes, path: string, pixels: number): Promise<Cover | Buffer | undefined> {
  const preview = isRawPhoto(path) && rawPreview(file, MAX_PICTURE_BYTES)
  if (preview) return { bytes: preview, orientation: readExif(file, 0).orientation }
  const type = typeOfName(path)
  if (type === 'picture') return file.size > MAX_PICTURE_BYTES ? undefined : file.read(0, file.size)
  const format = documentFormatOf(path)
  if (format === 'pdf') return (await import('../pdf/first-page.ts')).drawFirstPage(file, pixels)
  if (format === 'epub') return (await import('../documents/epub.ts')).epubCover(file)
  if (type !== 'audio' && type !== 'video') return undefined
  const tagged = (await import('../media/mp4.ts')).mp4Cover(file, MAX_PICTURE_BYTES)
  return tagged ?? (await import('../media/audio.ts')).taggedCover(path)
}

/** The picture that a file is, or holds. A page is drawn with `pixels` on its longer side. Damage gives none. */
export async function coverOf(path: string, pixels: number): Promise<Cover | undefined> {
  const cover = await withFile(path, (file) => coverIn(file, path, pixels)).catch((error: unknown) => {
    if (isSystemError(error)) throw error
    return undefined
  })
  return Buffer.isBuffer(cover) ? { bytes: cover } : cover
}
