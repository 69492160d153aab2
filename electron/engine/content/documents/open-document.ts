import type { Style, TextShape } from '../../../../shared/reading.ts'
import { damaged, locked } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import type { Attributes } from '../html/main-text.ts'
import { authorsIn, realTitle, yearIn } from './titles.ts'
import { linked, type BlockWriter } from './writer.ts'
import { elementsOf, visitXml, type XmlVisitor } from './xml.ts'
import { pathFrom, type Zip } from './zip.ts'

/** Ruby readings, comments, deleted text, a picture's description, and the numbers of slides and notes. */
const SKIPPED = new Set([
  'ruby-text',
  'annotation',
  'tracked-changes',
  'desc',
  'page-number',
  'note-citation',
])
const INLINE = new Set(['p', 'h', 'span', 'a'])
const MAX_REPEATS = 64

interface NamedStyle {
  style: Style
  parent?: string | undefined
  startsPage?: boolean
  /** Of a list's style, by depth. */
  isNumbered: boolean[]
}

function shapeOf(styleName: string): TextShape | undefined {
  if (styleName === 'Title') return { kind: 'heading', level: 1 }
  if (styleName.startsWith('Quotations')) return { kind: 'quote' }
  return styleName.startsWith('Preformatted') ? { kind: 'code' } : undefined
}

const repeats = (count: string | undefined): number => Math.max(1, Math.min(MAX_REPEATS, Number(count) || 1))

/** Text, slides and sheets share one vocabulary. */
class ContentVisitor implements XmlVisitor {
  readonly #zip: Zip
  readonly #writer: BlockWriter
  readonly #named = new Map<string | undefined, NamedStyle>([
    ['Emphasis', { style: { italic: true }, isNumbered: [] }],
    ['Strong_20_Emphasis', { style: { bold: true }, isNumbered: [] }],
    ['Source_20_Text', { style: { code: true }, isNumbered: [] }],
  ])
  #defining: NamedStyle = { style: {}, isNumbered: [] }
  readonly #styles: Style[] = []
  readonly #lists: { name: string | undefined; count: number }[] = []
  #marker: 'bullet' | number | undefined
  #isInTitle = false
  #emptyCells = 0
  /** Slides or sheets so far. */
  pages = 0
  isWorkbook = false

  constructor(zip: Zip, writer: BlockWriter) {
    this.#zip = zip
    this.#writer = writer
  }

  open(name: string, attributes: Attributes, parent: string | undefined): 'skip' | void {
    const writer = this.#writer
    if (SKIPPED.has(name) || writer.isFull) return 'skip'
    const named = this.#named.get(attributes['text:style-name'])
    if (name === 'p' || name === 'h') this.#startParagraph(name, attributes, named)
    if (INLINE.has(name))
      this.#styles.push(linked({ ...this.#styles.at(-1), ...named?.style }, attributes['xlink:href']))
    else if (name === 's') this.#write(' '.repeat(repeats(attributes['text:c'])))
    else if (name === 'tab') this.#write('\t')
    else if (name === 'line-break') this.#write('\n')
    else if (name === 'soft-page-break') writer.newPage()
    else if (name === 'list')
      this.#lists.push({ name: attributes['text:style-name'] ?? this.#lists[0]?.name, count: 0 })
    else if (name === 'list-item') this.#nextItem()
    else if (name === 'frame') this.#isInTitle = attributes['presentation:class'] === 'title'
    else if (name === 'image')
      writer.picture((most) => this.#zip.read(pathFrom('', attributes['xlink:href'] ?? ''), most))
    else if (name === 'page') this.#startPage()
    else if (name === 'table') this.#startTable(parent === 'spreadsheet', attributes)
    else if (name === 'table-row') writer.startRow()
    else if (name.endsWith('table-cell')) this.#startCell(attributes)
    else this.#define(name, attributes)
  }

  #define(name: string, attributes: Attributes): void {
    const defining = this.#defining
    if (name === 'style' || name === 'list-style') {
      const startsPage = !!attributes['style:master-page-name']
      this.#defining = {
        style: {},
        parent: attributes['style:parent-style-name'],
        startsPage,
        isNumbered: [],
      }
      this.#named.set(attributes['style:name'], this.#defining)
    } else if (name === 'text-properties') {
      const position = attributes['style:text-position'] ?? ''
      defining.style = {
        ...(attributes['fo:font-weight'] === 'bold' && { bold: true }),
        ...(attributes['fo:font-style'] === 'italic' && { italic: true }),
        ...(/^(su|-?[1-9])/.test(position) && { shift: /^(sub|-)/.test(position) ? 'down' : 'up' }),
      }
    } else if (name === 'paragraph-properties')
      defining.startsPage ||= attributes['fo:break-before'] === 'page'
    else if (name.startsWith('list-level-style-')) defining.isNumbered.push(name.endsWith('number'))
  }

  #startPage(): void {
    if (this.pages++ > 0) this.#writer.newPage()
  }

  #startTable(isSheet: boolean, attributes: Attributes): void {
    if (isSheet) {
      this.isWorkbook = true
      this.#startPage()
      this.#writer.paragraph(attributes['table:name'] ?? '', { kind: 'heading', level: 2 })
    }
    this.#writer.startTable()
  }

  /** A run of like cells is written once, and the rest of it left empty. */
  #startCell(attributes: Attributes): void {
    for (let cell = 0; cell <= this.#emptyCells; cell++) this.#writer.startCell()
    this.#emptyCells = repeats(attributes['table:number-columns-repeated']) - 1
  }

  #nextItem(): void {
    const list = this.#lists.at(-1)
    if (list)
      this.#marker = this.#named.get(list.name)?.isNumbered[this.#lists.length - 1] ? ++list.count : 'bullet'
  }

  #startParagraph(name: string, attributes: Attributes, named: NamedStyle | undefined): void {
    const writer = this.#writer
    writer.end()
    if (named?.startsPage && writer.blocks.length > 0) writer.newPage()
    const level =
      name === 'h' ? Number.parseInt(attributes['text:outline-level'] ?? '') || 1 : this.#isInTitle && 2
    const shape = shapeOf(named?.parent ?? attributes['text:style-name'] ?? '')
    if (level) writer.shape = { kind: 'heading', level: Math.max(1, Math.min(6, level)) }
    else if (shape) writer.shape = shape
    else if (this.#lists.length > 0)
      writer.shape = { kind: 'item', depth: this.#lists.length - 1, marker: this.#marker }
    this.#marker = undefined
  }

  #write(text: string): void {
    const style = this.#styles.at(-1)
    if (style) this.#writer.write(text, style)
  }

  text(text: string, parent: string | undefined): void {
    if (parent !== 'binary-data') this.#write(text.replace(/[ \t\r\n]{2,}|[\t\r\n]/g, ' '))
  }

  close(name: string): void {
    if (INLINE.has(name)) this.#styles.pop()
    if (name === 'p' || name === 'h') this.#writer.end()
    else if (name === 'list') this.#lists.pop()
    else if (name === 'frame') this.#isInTitle = false
    else if (name === 'table-row') this.#emptyCells = 0
    else if (name === 'table') this.#writer.endTable()
  }
}

export function readOpenDocument(zip: Zip, writer: BlockWriter): RawDetails {
  if (zip.read('META-INF/manifest.xml')?.includes('encryption-data')) throw locked()
  if (!zip.has('content.xml')) throw damaged()
  const content = new ContentVisitor(zip, writer)
  visitXml(zip.read('content.xml'), content)
  const meta = elementsOf(zip.read('meta.xml'))
  const text = (name: string): string | undefined => meta(name)[0]?.text
  return {
    // A workbook opens with its first sheet's name, which is no title.
    title: realTitle(text('title')) ?? (content.isWorkbook ? '' : undefined),
    creators: authorsIn(text('initial-creator') ?? text('creator')),
    year: yearIn(text('creation-date')),
    pages: content.pages || Number(meta('document-statistic')[0]?.attributes['meta:page-count']),
  }
}
