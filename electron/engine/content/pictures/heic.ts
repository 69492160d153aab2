import createLibheif, {
  type Failure,
  type Handle,
  type Libheif,
} from 'libheif-js/libheif-wasm/libheif-bundle.mjs'
import sharp, { type Sharp } from 'sharp'

const CHANNELS = 3
const MAX_PIXELS = 110_000_000

let loaded: Libheif | undefined

function thumbnailId(heif: Libheif, image: Handle): number | undefined {
  const ids = heif._malloc(Uint32Array.BYTES_PER_ELEMENT)
  const count = heif._heif_image_handle_get_list_of_thumbnail_IDs(image.$$.ptr, ids, 1)
  const id = heif.HEAPU32[ids / Uint32Array.BYTES_PER_ELEMENT]
  heif._free(ids)
  return count > 0 ? id : undefined
}

/**
 * Decodes what sharp's build cannot, upright. A phone stores a small copy inside, which is used if its longer side has
 * `enoughPixels`: the whole picture takes a second.
 */
export function decodeHeic(bytes: Uint8Array, enoughPixels: number): Sharp {
  const heif = (loaded ??= createLibheif())
  const context = heif.heif_context_alloc()
  const handles: Handle[] = []
  const kept = (handle: Handle | Failure): Handle => {
    if ('message' in handle) throw new Error(handle.message)
    handles.push(handle)
    return handle
  }
  const sides = (handle: Handle): [number, number] => [
    heif.heif_image_handle_get_width(handle),
    heif.heif_image_handle_get_height(handle),
  ]
  try {
    heif.heif_context_read_from_memory(context, bytes)
    const whole = kept(heif.heif_js_context_get_primary_image_handle(context))
    const id = thumbnailId(heif, whole)
    const small = id === undefined ? whole : kept(heif.heif_js_context_get_image_handle(context, id))
    const chosen = Math.max(...sides(small)) >= enoughPixels ? small : whole
    if (sides(chosen).reduce((a, b) => a * b) > MAX_PIXELS) throw new Error('it is too large')
    const decoded = heif.heif_js_decode_image2(
      chosen,
      heif.heif_colorspace.heif_colorspace_RGB,
      heif.heif_chroma.heif_chroma_interleaved_RGB,
    )
    if ('message' in decoded) throw new Error(decoded.message)
    const [{ width, height, stride, data }] = decoded.channels
    const rowBytes = width * CHANNELS
    const pixels = new Uint8Array(rowBytes * height)
    for (let row = 0; row < height; row++)
      pixels.set(data.subarray(row * stride, row * stride + rowBytes), row * rowBytes)
    heif.heif_image_release(decoded.image)
    return sharp(pixels, { raw: { width, height, channels: CHANNELS } })
  } finally {
    for (const handle of handles) heif.heif_image_handle_release(handle)
    heif.heif_context_free(context)
  }
}
