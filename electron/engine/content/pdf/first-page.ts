import type { Bytes } from '../bytes.ts'
import { withPdf } from './pdfium.ts'

const WHITE = 0xffffffff
/** FPDF_REVERSE_BYTE_ORDER, for red first. */
const AS_RGBA = 0x10

/** The first page as plain pixels, with `pixels` on its longer side. */
export function drawFirstPage(
  file: Bytes,
  pixels: number,
): Promise<{ bytes: Buffer; raw: { width: number; height: number; channels: 4 } } | undefined> {
  return withPdf(file, (pdf) =>
    pdf.withPage(0, (page) => {
      const { api } = pdf
      const sides = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)]
      const [width = 1, height = 1] = sides.map((side) => Math.ceil((pixels * side) / Math.max(...sides)))
      const bitmap = api.FPDFBitmap_Create(width, height, 1)
      if (!bitmap) return undefined
      api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE)
      api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, AS_RGBA)
      const bytes = Buffer.from(pdf.memory(api.FPDFBitmap_GetBuffer(bitmap), 4 * width * height))
      api.FPDFBitmap_Destroy(bitmap)
      return { bytes, raw: { width, height, channels: 4 } }
    }),
  )
}
