import type { Block, Span, Style, TextShape } from '../../../../shared/reading.ts'
import { MAX_DOCUMENT_CHARS } from '../content.ts'
import { plainText } from '../plain-text.ts'

const MAX_BLOCKS = 200_000
const MAX_PICTURE_BYTES = 16e6
const MAX_TABLE_DEPTH = 32
const PARAGRAPH: TextShape = { kind: 'paragraph' }
const PICTURE_TYPES: [type: string, signature: RegExp][] = [
  ['jpeg', /^\xff\xd8/],
  ['png', /^\x89PNG/],
  ['gif', /^GIF8/],
  ['webp', /^RIFF.{4}WEBP/s],
]

type Cell = Block[]

const isSame = (a: Style, b: Style): boolean =>
  a === b ||
  (!a.bold === !b.bold &&
    !a.italic === !b.italic &&
    !a.code === !b.code &&
    a.shift === b.shift &&
    a.href === b.href)

/** A table that only lays a page out holds more than a few lines in a cell. */
const isLayout = (rows: Cell[][]): boolean =>
  rows.every((row) => row.length < 2) ||
  rows.some((row) =>
    row.some(
      (cell) => cell.length > 8 || cell.some((block) => !('spans' in block) || block.kind === 'heading'),
    ),
  )

const spansOf = (cell: Cell): Span[] =>
  cell.flatMap((block, index) =>
    'spans' in block ? [...(index ? [{ text: '\n' }] : []), ...block.spans] : [],
  )

/** A style that links to `href`, if that is a web address. */
export function linked(style: Style, href: string | undefined): Style {
  return href && /^https?:\/\//i.test(href) ? { ...style, href } : style
}

/** Gathers a document's blocks from the runs of text that a format's reader finds. */
export class BlockWriter {
  readonly blocks: Block[] = []
  /** What the text that is being written will become. */
  shape = PARAGRAPH
  hasPictures = false
  /** Only reading on a screen needs the pictures, and pays for them. */
  #pictureBytesLeft: number
  #charsLeft = MAX_DOCUMENT_CHARS
  #blocksLeft = MAX_BLOCKS
  #runs: { text: string; style: Style }[] = []
  readonly #tables: Cell[][][] = []
  #waitingPages = 0

  constructor({ withPictures = false } = {}) {
    this.#pictureBytesLeft = withPictures ? MAX_PICTURE_BYTES : 0
  }

  /** What is written from now on is left out. */
  get isFull(): boolean {
    return this.#charsLeft <= 0 || this.#blocksLeft <= 0
  }

  get #target(): Block[] {
    return this.#tables.at(-1)?.at(-1)?.at(-1) ?? this.blocks
  }

  write(text: string, style: Style = {}): void {
    if (this.isFull) return
    const kept = text.slice(0, this.#charsLeft)
    // An address counts with every run that it is on.
    this.#charsLeft -= kept.length + (style.href?.length ?? 0)
    const last = this.#runs.at(-1)
    if (last && isSame(last.style, style)) last.text += kept
    else this.#runs.push({ text: kept, style })
  }

  /** Ends the text so far, and tells whether there was any. What follows is a plain paragraph. */
  end(): boolean {
    const { shape } = this
    this.shape = PARAGRAPH
    if (this.#runs.length === 0) return false
    const runs = this.#runs
    this.#runs = []
    const first = runs.find(({ text }) => /\S/.test(text))
    const last = runs.findLast(({ text }) => /\S/.test(text))
    if (first && last) {
      first.text = shape.kind === 'code' ? first.text.replace(/^\s*\n/, '') : first.text.trimStart()
      last.text = last.text.trimEnd()
      const kept = runs.slice(runs.indexOf(first), runs.indexOf(last) + 1)
      this.#add({ ...shape, spans: kept.map(({ text, style }) => ({ text: plainText(text), ...style })) })
    }
    this.#turnPages()
    return first !== undefined
  }

  paragraph(text: string, shape = PARAGRAPH): void {
    this.end()
    this.shape = shape
    this.write(text)
    this.end()
  }

  #add(block: Block): void {
    if (this.#blocksLeft-- > 0) this.#target.push(block)
  }

  rule(): void {
    this.end()
    if (this.blocks.length > 0 && this.blocks.at(-1)?.kind !== 'rule') this.#add({ kind: 'rule' })
  }

  /** Within a paragraph or a table, the new page starts after it. */
  newPage(): void {
    this.#waitingPages++
    if (this.#runs.length === 0) this.#turnPages()
  }

  #turnPages(): void {
    for (; this.#waitingPages > 0 && this.#tables.length === 0; this.#waitingPages--)
      this.#add({ kind: 'page' })
  }

  /** `load` is given the most bytes that are wanted. */
  picture(load: (maxBytes: number) => Buffer | undefined, caption = ''): void {
    this.hasPictures = true
    const bytes = this.#pictureBytesLeft > 0 ? load(this.#pictureBytesLeft) : undefined
    if (!bytes) return
    this.#pictureBytesLeft -= bytes.length
    const [type] = PICTURE_TYPES.find(([, start]) => start.test(bytes.toString('latin1', 0, 12))) ?? []
    if (!type) return
    const { shape } = this
    if (!this.end() || shape.kind !== 'item') this.shape = shape
    this.#add({ kind: 'picture', url: `data:image/${type};base64,${bytes.toString('base64')}`, caption })
  }

  startTable(): void {
    this.end()
    if (this.#tables.push([]) > MAX_TABLE_DEPTH)
      throw new Error(`its tables are nested more than ${MAX_TABLE_DEPTH} deep`)
  }

  startRow(): void {
    this.end()
    if (this.#charsLeft-- > 0) this.#tables.at(-1)?.push([])
  }

  startCell(): void {
    this.end()
    // An empty cell counts too, since a few bytes can ask for millions.
    if (this.#charsLeft-- > 0) this.#tables.at(-1)?.at(-1)?.push([])
  }

  endTable(): void {
    this.end()
    const rows = (this.#tables.pop() ?? [])
      .map((row) => row.slice(0, row.findLastIndex((cell) => cell.length > 0) + 1))
      .filter((row) => row.length > 0)
    if (!isLayout(rows)) this.#target.push({ kind: 'table', rows: rows.map((row) => row.map(spansOf)) })
    else for (const block of rows.flat(2)) this.#target.push(block)
    this.#turnPages()
  }
}
