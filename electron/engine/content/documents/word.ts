import { textOfSpans, type Style, type TextShape } from '../../../../shared/reading.ts'
import type { RawDetails } from '../details.ts'
import type { Attributes } from '../html/main-text.ts'
import { officeDetails, Part } from './office.ts'
import { realTitle } from './titles.ts'
import { linked, type BlockWriter } from './writer.ts'
import { elementsOf, visitXml } from './xml.ts'
import type { Zip } from './zip.ts'

/** Deleted text, ruby readings, an older form of what came before, earlier formatting, and tab stops. */
const SKIPPED = new Set(['del', 'moveFrom', 'rt', 'Fallback', 'pPrChange', 'rPrChange', 'tabs'])
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
])

interface NamedStyle {
  /** In English whatever Word's language, unlike the id. */
  name: string
  list?: string | undefined
}

function readStyles(bytes: Buffer | undefined): Map<string | undefined, NamedStyle> {
  const styles = new Map<string | undefined, NamedStyle>()
  let style: NamedStyle = { name: '' }
  visitXml(bytes, {
    open(name, attributes) {
      if (name === 'style') styles.set(attributes['w:styleId'], (style = { name: '' }))
      else if (name === 'name') style.name = attributes['w:val']?.toLowerCase() ?? ''
      else if (name === 'numId') style.list = attributes['w:val']
    },
  })
  return styles
}

/** Gives each next item of a list its marker. */
function readNumbering(bytes: Buffer | undefined): (list: string, depth: number) => 'bullet' | number {
  const formats = new Map<string | undefined, (string | undefined)[]>()
  const lists = new Map<string | undefined, string | undefined>()
  let levels: (string | undefined)[] = []
  let id: string | undefined
  visitXml(bytes, {
    open(name, attributes, parent) {
      if (name === 'abstractNum') formats.set(attributes['w:abstractNumId'], (levels = []))
      else if (name === 'numFmt' && parent === 'lvl') levels.push(attributes['w:val'])
      else if (name === 'num') id = attributes['w:numId']
      else if (name === 'abstractNumId') lists.set(id, attributes['w:val'])
    },
  })
  const counts = new Map<string, number[]>()
  return (list, depth) => {
    const count = counts.get(list)?.slice(0, depth + 1) ?? []
    counts.set(list, count)
    count[depth] = (count[depth] ?? 0) + 1
    return /^(bullet|none)$/.test(formats.get(lists.get(list))?.[depth] ?? 'none') ? 'bullet' : count[depth]
  }
}

function shapeOf(styleName: string): TextShape | undefined {
  const level = styleName === 'title' ? 1 : Number(/^heading (\d)$/.exec(styleName)?.[1])
  if (level) return { kind: 'heading', level: Math.min(6, level) }
  if (/quot|block text/.test(styleName)) return { kind: 'quote' }
  return /code|preformatted/.test(styleName) ? { kind: 'code' } : undefined
}

function restyled(style: Style, name: string, value: string | undefined, styleName = ''): Style {
  const isOn = value !== '0' && value !== 'false'
  if (name === 'b' || styleName === 'strong') return { ...style, bold: isOn }
  if (name === 'i' || styleName === 'emphasis') return { ...style, italic: isOn }
  if (/verbatim|code/.test(styleName)) return { ...style, code: true }
  if (name !== 'vertAlign' || value === 'baseline') return style
  return { ...style, shift: value === 'superscript' ? 'up' : 'down' }
}

export function readWord(zip: Zip, writer: BlockWriter): RawDetails {
  const main = Part.main(zip)
  const styles = readStyles(zip.read(main.pathOfType('styles')))
  let markerOf: ReturnType<typeof readNumbering> | undefined
  let title: string | undefined
  let paragraph: NamedStyle & { depth?: number } = { name: '' }
  let link: Style = {}
  let style: Style = {}
  let caption: string | undefined
  // Word notes where it began each page, also right after a break that was typed.
  let isPageEmpty = true

  const newPage = (isTyped: boolean): void => {
    if (isTyped) writer.write(' ')
    if (isTyped || !isPageEmpty) writer.newPage()
    isPageEmpty = true
  }
  const setShape = (): void => {
    const { name, list = '0', depth = 0 } = paragraph
    const shape = shapeOf(name)
    if (shape) writer.shape = shape
    else if (list !== '0') {
      markerOf ??= readNumbering(zip.read(main.pathOfType('numbering')))
      writer.shape = { kind: 'item', depth, marker: markerOf(list, depth) }
    }
  }
  const open = (part: Part, name: string, attributes: Attributes, parent?: string): 'skip' | void => {
    const value = attributes['w:val']
    if (SKIPPED.has(name)) return 'skip'
    if (parent === 'rPr')
      style = restyled(style, name, value, name === 'rStyle' ? styles.get(value)?.name : '')
    else if (name === 'r') style = link
    else if (name === 'p') {
      writer.end()
      paragraph = { name: '' }
    } else if (name === 'pStyle')
      paragraph = { ...styles.get(value), ...paragraph, name: styles.get(value)?.name ?? '' }
    else if (name === 'numId') paragraph.list = value
    else if (name === 'ilvl') paragraph.depth = Math.max(0, Math.min(8, Number.parseInt(value ?? '') || 0))
    else if (name === 'hyperlink') link = linked({}, part.target(attributes['r:id']))
    else if (name === 'lastRenderedPageBreak') newPage(false)
    else if (name === 'br' && attributes['w:type'] === 'page') newPage(true)
    else if (CHARACTERS.has(name)) writer.write(CHARACTERS.get(name) ?? '', style)
    else if (name === 'docPr') caption = attributes['descr']
    else if (name === 'blip')
      writer.picture((most) => zip.read(part.pathOf(attributes['r:embed']), most), caption)
    else if (name === 'tbl') writer.startTable()
    else if (name === 'tr') writer.startRow()
    else if (name === 'tc') writer.startCell()
  }
  const close = (name: string): void => {
    if (name === 'pPr') setShape()
    else if (name === 'hyperlink') link = {}
    else if (name === 'tbl') writer.endTable()
    else if (name === 'p' && writer.end() && paragraph.name === 'title') {
      const block = writer.blocks.findLast((each) => each.kind !== 'page')
      if (block?.kind === 'heading') title ??= realTitle(textOfSpans(block.spans))
    }
  }

  const notes = ['footnotes', 'endnotes'].map((type) => main.pathOfType(type)).filter(Boolean)
  for (const part of [main, ...notes.map((path) => new Part(zip, path))]) {
    let needsRule = part !== main
    visitXml(part.read(), {
      open: (name, attributes, parent) => open(part, name, attributes, parent),
      text(text, parent) {
        if (parent !== 't') return
        if (needsRule) writer.rule()
        needsRule = isPageEmpty = false
        writer.write(text, style)
      },
      close,
    })
  }
  const details = officeDetails(zip)
  const pages = Number(elementsOf(zip.read('docProps/app.xml'))('Pages')[0]?.text)
  // A title in the properties is often that of the file which this one was copied from.
  return { ...details, title: title ?? details.title, pages }
}
