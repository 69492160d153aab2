import type { RawDetails } from '../details.ts'
import { officeDetails, Part } from './office.ts'
import type { BlockWriter } from './writer.ts'
import { elementsOf, visitXml } from './xml.ts'
import type { Zip } from './zip.ts'

const MAX_COLUMNS = 256
const DAY_MS = 86_400_000
/** Excel's own formats for dates. */
const DATE_FORMATS = ['14', '15', '16', '17', '22']

function readStrings(bytes: Buffer | undefined): string[] {
  const strings: string[] = []
  let string = ''
  visitXml(bytes, {
    // A phonetic reading.
    open: (name) => (name === 'rPh' ? 'skip' : undefined),
    text(text, parent) {
      if (parent === 't') string += text
    },
    close(name) {
      if (name !== 'si') return
      strings.push(string)
      string = ''
    },
  })
  return strings
}

/** For each of the cells' styles, whether it shows a number as a date. */
function readDateStyles(bytes: Buffer | undefined): boolean[] {
  const formats = new Set<string | undefined>(DATE_FORMATS)
  const styles: boolean[] = []
  visitXml(bytes, {
    open(name, { numFmtId, formatCode = '' }, parent) {
      if (name === 'numFmt' && /yy|dd/i.test(formatCode.replace(/"[^"]*"/g, ''))) formats.add(numFmtId)
      else if (name === 'xf' && parent === 'cellXfs') styles.push(formats.has(numFmtId))
    },
  })
  return styles
}

/** From 1, for a cell such as `AB12`. */
const columnOf = (cell: string): number =>
  (cell.match(/[A-Z]/g) ?? []).reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0)

/** Each sheet is a page, with the values that its cells had when it was saved. */
export function readSheets(zip: Zip, writer: BlockWriter): RawDetails {
  const main = Part.main(zip)
  const workbook = elementsOf(main.read())
  const strings = readStrings(zip.read(main.pathOfType('sharedStrings')))
  const isDate = readDateStyles(zip.read(main.pathOfType('styles')))
  const countsFrom1904 = /1|true/.test(workbook('workbookPr')[0]?.attributes['date1904'] ?? '')
  const dayZero = countsFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30)
  let cell = { type: 'n', style: 0 }
  let column = 0

  const shown = (value: string): string => {
    if (cell.type === 's') return strings[Number(value)] ?? ''
    if (cell.type !== 'n') return value
    const date = isDate[cell.style] && new Date(dayZero + Number(value) * DAY_MS).toJSON()
    // Excel stores 17 digits and shows 15.
    return date
      ? date.slice(0, 10)
      : value.length > 15
        ? String(Number(Number(value).toPrecision(15)))
        : value
  }
  for (const [index, { attributes: sheet }] of workbook('sheet').entries()) {
    if (writer.isFull) break
    if (index > 0) writer.newPage()
    writer.paragraph(sheet['name'] ?? '', { kind: 'heading', level: 2 })
    writer.startTable()
    visitXml(zip.read(main.pathOf(sheet['r:id'])), {
      open(name, { r = '', t = 'n', s }): 'skip' | void {
        if (name === 'rPh' || writer.isFull) return 'skip'
        if (name === 'row') {
          writer.startRow()
          column = 0
        } else if (name === 'c') {
          cell = { type: t, style: Number(s) }
          do writer.startCell()
          while (++column < Math.min(MAX_COLUMNS, columnOf(r)))
        }
      },
      text(text, parent) {
        if (parent === 'v') writer.write(shown(text))
        else if (parent === 't') writer.write(text)
      },
    })
    writer.endTable()
  }
  // It opens with its first sheet's name, which is no title.
  const details = officeDetails(zip)
  return { ...details, title: details.title ?? '', pages: workbook('sheet').length }
}
