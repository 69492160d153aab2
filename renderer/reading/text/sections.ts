import { textOfBlock, type Block } from '../../../shared/reading.ts'

const SECTION_CHARS = 12_000
const TABLE_ROWS = 100
/** What a line or a picture takes on screen, counted as characters. */
const LINE_CHARS = 80
const PICTURE_CHARS = 1000

/** A run of blocks that is drawn when it comes near the window. */
export interface Section {
  readonly blocks: Block[]
  /** From 1. */
  readonly page: number
  readonly startsPage: boolean
  /** Roughly how many lines it fills. */
  lines: number
}

function piecesOf(block: Block): Block[] {
  if (block.kind !== 'table') return [block]
  return Array.from({ length: Math.ceil(block.rows.length / TABLE_ROWS) }, (_, index) => ({
    kind: 'table',
    rows: block.rows.slice(index * TABLE_ROWS, (index + 1) * TABLE_ROWS),
  }))
}

export function sectionsOf(blocks: readonly Block[]): Section[] {
  let section: Section = { blocks: [], page: 1, startsPage: false, lines: 0 }
  const sections = [section]
  for (const block of blocks.flatMap(piecesOf)) {
    const startsPage = block.kind === 'page'
    const isWithinList = block.kind === 'item' && (block.depth > 0 || block.marker === undefined)
    if (startsPage || section.lines * LINE_CHARS > (isWithinList ? 4 : 1) * SECTION_CHARS)
      sections.push((section = { blocks: [], page: section.page + Number(startsPage), startsPage, lines: 0 }))
    if (startsPage) continue
    section.blocks.push(block)
    const chars = block.kind === 'picture' ? PICTURE_CHARS : textOfBlock(block).length
    section.lines += block.kind === 'table' ? 1.5 * block.rows.length : 1 + chars / LINE_CHARS
  }
  return sections
}
