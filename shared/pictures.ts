/** `small` fills a tile of a grid, and `large` a window. */
export const PICTURE_SIZES = ['small', 'large'] as const
export type PictureSize = (typeof PICTURE_SIZES)[number]

/** What a picture that a holder makes may come to. It is always a JPEG. */
export const PICTURE_LIMITS: Record<PictureSize, { readonly pixels: number; readonly bytes: number }> = {
  // sharp decodes a JPEG at an eighth of its size only if it shrinks ninefold, as 12 megapixels then do.
  small: { pixels: 440, bytes: 150_000 },
  large: { pixels: 2560, bytes: 3_000_000 },
}

export const MAX_PICTURES_ASKED = 400
