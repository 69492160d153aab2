import { deflateSync } from 'node:zlib'

/** A page is its lines, from the top. A line is 12 points high unless it comes with a size. */
type Page = string | (string | [text: string, size: number])[]

interface Options {
  link?: string
  /** White space added to each page's compressed content. */
  padding?: number
  /** Such as `Title` and `Author`. */
  info?: Record<string, string>
  /** Every page also shows a picture. */
  hasPicture?: boolean
}

const literal = (text: string) => `(${text.replace(/[()\\]/g, '\\$&')})`

function contentOf(page: Page) {
  const lines = typeof page === 'string' ? page.split('\n') : page
  const shown = lines.map((line) => {
    const [text, size] = typeof line === 'string' ? [line, 12] : line
    return `/F1 ${size} Tf 0 ${-1.3 * size} Td ${literal(text)} Tj`
  })
  return `BT 60 740 Td ${shown.join(' ')} ET`
}

/** A PDF of one page, or of several. Its text is Latin-1. */
export function pdfOf(text: string | Page[], options: Options = {}) {
  const { link = 'https://example.org/', padding = 0, info = {}, hasPicture } = options
  const pages = [text].flat()
  const picture = hasPicture ? ' q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q' : ''
  const fields = Object.entries(info).map(([key, value]) => `/${key} ${literal(value)}`)
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}] /Count ${pages.length} >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    `<< ${fields.join(' ')} >>`,
    ...pages.flatMap((page, index) => {
      const content = deflateSync(Buffer.from(contentOf(page) + picture + ' '.repeat(padding), 'latin1'))
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${6 + 2 * index} 0 R
          /Resources << /Font << /F1 3 0 R >> >>
          /Annots [<< /Subtype /Link /Rect [60 720 160 740] /Border [0 0 0] /A << /S /URI /URI (${link}) >> >>] >>`,
        `<< /Length ${content.length} /Filter /FlateDecode >>\nstream\n${content.toString('latin1')}\nendstream`,
      ]
    }),
  ]
  let file = '%PDF-1.4\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R >>`
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF`, 'latin1')
}
