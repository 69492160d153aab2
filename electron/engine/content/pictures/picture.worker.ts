import sharp, { type Sharp } from 'sharp'
import { PICTURE_LIMITS, type PictureSize } from '../../../../shared/pictures.ts'
import { coverOf, type Cover } from './cover.ts'

const MAX_PIXELS = 210_000_000
const QUALITY: Record<PictureSize, number> = { small: 76, large: 84 }
/** A phone's own small copy has 320 or more. */
const ENOUGH_PIXELS: Record<PictureSize, number> = { small: 320, large: Infinity }
/** By Exif's orientation. */
const DEGREES: Record<number, number> = { 3: 180, 6: 90, 8: 270 }
const HEIC_BRAND = /^.{4}ftyp(?:hei[cxms]|hev[cx]|[\s\S]{8,40}heic)/s

sharp.cache(false)
// SVG above all stays out, since it can draw other files of this computer into itself.
sharp.block({ operation: ['VipsForeignLoad'] })
sharp.unblock({
  operation: ['Jpeg', 'Uhdr', 'Png', 'Webp', 'Nsgif', 'Tiff', 'Heif'].map(
    (format) => `VipsForeignLoad${format}Buffer`,
  ),
})

async function decode({ bytes, raw, orientation }: Cover, size: PictureSize): Promise<Sharp> {
  if (raw) return sharp(bytes, { raw })
  if (HEIC_BRAND.test(bytes.toString('latin1', 0, 64)))
    return (await import('./heic.ts')).decodeHeic(bytes, ENOUGH_PIXELS[size])
  const image = sharp(bytes, { autoOrient: !orientation, failOn: 'none', limitInputPixels: MAX_PIXELS })
  return orientation ? image.rotate(DEGREES[orientation] ?? 0) : image
}

/** A JPEG of a photo, or of the cover in a file, with no metadata. Null if the file has none or is damaged. */
export async function makePicture(file: { path: string; size: PictureSize }): Promise<Uint8Array | null> {
  const { pixels, bytes } = PICTURE_LIMITS[file.size]
  const source = await coverOf(file.path, pixels)
  if (!source) return null
  const jpeg = await decode(source, file.size)
    .then((image) =>
      image
        .resize(pixels, pixels, { fit: 'inside', withoutEnlargement: true })
        .flatten({ background: 'white' })
        .jpeg({ quality: QUALITY[file.size] })
        .toBuffer(),
    )
    .catch(() => null)
  return jpeg && jpeg.length <= bytes ? new Uint8Array(jpeg) : null
}
