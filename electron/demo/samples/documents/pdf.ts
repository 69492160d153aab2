import type { Text } from './text.ts'

/** A5, in points. */
const [WIDTH, HEIGHT] = [420, 595]
const MARGIN = 54
const FONTS = ['Times-Roman', 'Helvetica-Bold']
const STYLES = {
  title: { font: 1, size: 19, columns: 31, before: 0, colour: '.11 .2 .18' },
  author: { font: 0, size: 12, columns: 60, before: 8, colour: '.38 .37 .33' },
  heading: { font: 1, size: 13, columns: 45, before: 22, colour: '.65 .25 .13' },
  body: { font: 0, size: 12, columns: 61, before: 8, colour: '0 0 0' },
}
type Style = (typeof STYLES)['body']

const literal = (text: string): string => `(${text.replace(/[()\\]/g, '\\$&')})`

function draw(text: string, x: number, y: number, { font, size, colour }: Style): string {
  return `BT ${colour} rg /F${font} ${size} Tf ${x} ${y} Td ${literal(text)} Tj ET\n`
}

/** Each page's drawing commands. */
function layOut({ title, author, sections }: Text): string[] {
  const pages = ['']
  let y = HEIGHT - MARGIN
  const write = (text: string, style: Style): void => {
    y -= style.before
    for (const [row] of text.matchAll(new RegExp(`\\S.{0,${style.columns}}(?= |$)`, 'g'))) {
      // A heading needs room for some lines under it.
      if (y < MARGIN + (style === STYLES.heading ? 80 : 24)) {
        pages.push('')
        y = HEIGHT - MARGIN
      }
      y -= Math.round(style.size * 1.45)
      pages[pages.length - 1] += draw(row, MARGIN, y, style)
    }
  }
  write(title, STYLES.title)
  write(author, STYLES.author)
  for (const { heading, paragraphs } of sections) {
    write(heading, STYLES.heading)
    for (const paragraph of paragraphs) write(paragraph, STYLES.body)
  }
  return pages.map((page, index) => page + draw(String(index + 1), WIDTH / 2, MARGIN / 2, STYLES.author))
}

export function pdf(text: Text): Buffer {
  const pages = layOut(text)
  const pageNumber = (index: number): number => 4 + 2 * index
  const fonts = FONTS.map(
    (name, index) =>
      `/F${index} << /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`,
  )
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${pageNumber(index)} 0 R`).join(' ')}]
      /MediaBox [0 0 ${WIDTH} ${HEIGHT}] /Resources << /Font << ${fonts.join(' ')} >> >> >>`,
    `<< /Title ${literal(text.title)} /Author ${literal(text.author)} /CreationDate (D:${text.year}0601) >>`,
    ...pages.flatMap((page, index) => [
      `<< /Type /Page /Parent 2 0 R /Contents ${pageNumber(index) + 1} 0 R >>`,
      `<< /Length ${page.length} >>\nstream\n${page}\nendstream`,
    ]),
  ]
  let file = '%PDF-1.4\n'
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${index + 1} 0 obj\n${object}\nendobj\n`
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 3 0 R >>\nstartxref\n${file.length}\n%%EOF\n`
  return Buffer.from(file + table + trailer, 'latin1')
}
