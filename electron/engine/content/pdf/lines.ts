import type { Api, Pdf } from './pdfium.ts'
import { lettersOf } from './words.ts'

const MAX_CHARACTERS = 12_000

export interface Line {
  /** A tab stands for a wide gap, or for a raised mark such as a footnote's. */
  readonly text: string
  /** Of its larger letters, in points. */
  readonly size: number
  readonly font: string
  /** Of the baseline, in points from the page's top. */
  readonly top: number
  /** Such as a watermark, or arXiv's stamp in the margin. */
  readonly isTurned: boolean
}

interface Character {
  readonly index: number
  readonly text: string
  readonly size: number
  readonly x: number
  readonly y: number
  readonly isTurned: boolean
}

/** With the spaces between words, but without PDFium's line ends, which it also puts around raised marks. */
export function charactersOf(pdf: Pdf, textPage: number): Character[] {
  const { scratch } = pdf
  // These calls take numbers alone, and the package's wrappers cost several times what they do.
  const api = pdf.api.pdfium.wasmExports as unknown as Api
  const characters: Character[] = []
  const count = Math.min(MAX_CHARACTERS, api.FPDFText_CountChars(textPage))
  for (let index = 0; index < count; index++) {
    const code = api.FPDFText_GetUnicode(textPage, index)
    const last = characters.at(-1)
    if (code === 32 || code === 13 || code === 10) {
      if (last && last.text !== ' ') characters.push({ ...last, text: ' ' })
      continue
    }
    api.FPDFText_GetMatrix(textPage, index, scratch)
    api.FPDFText_GetCharOrigin(textPage, index, scratch + 24, scratch + 32)
    const fontSize = api.FPDFText_GetFontSize(textPage, index)
    const found = pdf.memory()
    characters.push({
      index,
      // The hyphen that ends a line has a code of its own.
      text: code === 2 || code === 0xfffe ? '-' : String.fromCodePoint(Math.min(code, 0x10ffff)),
      size: Math.abs(fontSize) * Math.hypot(found.readFloatLE(8), found.readFloatLE(12)),
      x: found.readDoubleLE(24),
      y: found.readDoubleLE(32),
      isTurned: Math.abs(found.readFloatLE(4)) > Math.abs(found.readFloatLE(0)) / 4,
    })
  }
  return characters
}

function lineOf(pdf: Pdf, textPage: number, characters: Character[], height: number): Line[] {
  const letters = characters.filter(({ text }) => /[\p{L}\d✛-❵]/u.test(text)).sort((a, b) => a.size - b.size)
  // Near the largest, so that small capitals, or an address after a name, do not decide.
  const usual = letters[Math.floor(0.85 * letters.length)]
  if (!usual) return []
  const text = characters.map(({ text: own, size, x, y }, at) => {
    if (usual.isTurned) return own
    if (size < 0.9 * usual.size && !/[A-Z]/.test(own) && y > usual.y + 0.15 * usual.size) return '\t'
    return own !== ' ' && x - (characters[at - 1]?.x ?? x) > 1.7 * usual.size ? `\t${own}` : own
  })
  return [
    {
      text: lettersOf(text.join(''))
        .replace(/ *\t\s*/g, '\t')
        .trim(),
      size: Math.round(10 * usual.size) / 10,
      font: pdf.fontName(textPage, usual.index),
      top: height - usual.y,
      isTurned: usual.isTurned,
    },
  ]
}

/** In the order in which the page draws them. */
export function linesOf(pdf: Pdf, page: number, textPage: number): Line[] {
  const rows: Character[][] = []
  let base: Character | undefined
  for (const character of charactersOf(pdf, textPage)) {
    const { x, y, size, isTurned } = character
    const shift = base?.isTurned === isTurned ? Math.abs(isTurned ? x - base.x : y - base.y) : Infinity
    const isNew = shift > 0.65 * Math.max(size, base?.size ?? 0)
    if (isNew) rows.push([])
    if (isNew || size > (base?.size ?? 0)) base = character
    rows.at(-1)?.push(character)
  }
  const height = pdf.api.FPDF_GetPageHeightF(page)
  return rows.flatMap((row) => lineOf(pdf, textPage, row, height))
}
