import { imageSize } from 'image-size'
import { z } from 'zod'
import { bytesField, idField, sizeField } from '../../../../shared/binary-fields.ts'
import { PICTURE_LIMITS, PICTURE_SIZES, type PictureSize } from '../../../../shared/pictures.ts'
import { defineProtocol } from '../../network/index.ts'

const JPEG_START = [0xff, 0xd8, 0xff]

export const pictureProtocol = defineProtocol({
  id: '/shelfmate/picture/1',
  request: z.object({ id: idField, size: sizeField, pictureSize: z.enum(PICTURE_SIZES) }),
  /** Empty if the file gives no picture, and null if it is not on the shelf. */
  reply: bytesField(0, PICTURE_LIMITS.large.bytes).nullable(),
  maxRequestBytes: 128,
  maxReplyBytes: PICTURE_LIMITS.large.bytes + 16,
  rate: { perSecond: 600, burst: 2000 },
})
export type PictureRequest = z.infer<typeof pictureProtocol.request>

/** Reads only the header. A small file can claim a size that would take a browser gigabytes to decode. */
export function isAcceptable(jpeg: Uint8Array, pictureSize: PictureSize): boolean {
  const { pixels, bytes } = PICTURE_LIMITS[pictureSize]
  if (jpeg.length > bytes || JPEG_START.some((byte, at) => jpeg[at] !== byte)) return false
  try {
    const { width, height } = imageSize(jpeg)
    return Math.max(width, height) <= pixels
  } catch {
    return false
  }
}
