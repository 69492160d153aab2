import type { Counted } from '../../../shared/api/library.ts'

/** One month's heading and rows. Places are counted in lines: a heading takes one, and a row of tiles several. */
export interface MonthBlock {
  readonly month: string
  readonly count: number
  readonly firstPhoto: number
  readonly firstLine: number
}

export interface GridLayout {
  readonly blocks: MonthBlock[]
  readonly columns: number
  readonly linesPerRow: number
  readonly lines: number
  readonly photos: number
}

export type GridRow =
  | { readonly line: number; readonly heading: MonthBlock }
  | { readonly line: number; readonly firstPhoto: number; readonly count: number }

export function layOut(months: Counted<string>[], columns: number, linesPerRow: number): GridLayout {
  let [photos, lines] = [0, 0]
  const blocks = months.map(({ value: month, count }) => {
    const block = { month, count, firstPhoto: photos, firstLine: lines }
    photos += count
    lines += 1 + Math.ceil(count / columns) * linesPerRow
    return block
  })
  return { blocks, columns, linesPerRow, lines, photos }
}

export function blockAtLine({ blocks }: GridLayout, line: number): MonthBlock | undefined {
  return blocks.findLast(({ firstLine }) => firstLine <= line)
}

/** The headings and rows that reach into the lines from `from` up to `to`. */
export function rowsBetween(layout: GridLayout, from: number, to: number): GridRow[] {
  const { blocks, columns, linesPerRow } = layout
  const rows: GridRow[] = []
  for (const block of blocks.slice(blocks.indexOf(blockAtLine(layout, Math.max(0, from))!))) {
    const { firstLine, firstPhoto, count } = block
    if (firstLine >= to) break
    if (firstLine >= from) rows.push({ line: firstLine, heading: block })
    for (
      let row = Math.max(0, Math.floor((from - firstLine - 1) / linesPerRow));
      row * columns < count;
      row++
    ) {
      const line = firstLine + 1 + row * linesPerRow
      if (line >= to) break
      rows.push({
        line,
        firstPhoto: firstPhoto + row * columns,
        count: Math.min(columns, count - row * columns),
      })
    }
  }
  return rows
}

function blockOf({ blocks }: GridLayout, photo: number): MonthBlock {
  return blocks.findLast(({ firstPhoto }) => firstPhoto <= photo)!
}

/** The first line of a photo's row. */
export function lineOf(layout: GridLayout, photo: number): number {
  const { firstLine, firstPhoto } = blockOf(layout, photo)
  return firstLine + 1 + Math.floor((photo - firstPhoto) / layout.columns) * layout.linesPerRow
}

/** The photo in the row below or above, in the same column or the nearest. At either end, the same photo. */
export function stepRow(layout: GridLayout, photo: number, step: 1 | -1): number {
  const columnOf = (index: number): number => (index - blockOf(layout, index).firstPhoto) % layout.columns
  const rowEnd = (start: number): number => {
    const { firstPhoto, count } = blockOf(layout, start)
    return Math.min(start + layout.columns, firstPhoto + count)
  }
  const start = photo - columnOf(photo)
  const neighbour = step === 1 ? rowEnd(start) : start - 1
  if (neighbour < 0 || neighbour >= layout.photos) return photo
  const next = neighbour - columnOf(neighbour)
  return Math.min(next + columnOf(photo), rowEnd(next) - 1)
}
