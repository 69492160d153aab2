import { codeOf } from '../../shared/errors.ts'

// Control characters drive a terminal, and direction overrides can disguise a name's ending.
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

/** A line of text, or the cells of a table's row. */
export type Line = string | string[]

function printable(text: string): string {
  return text.replace(UNSAFE, '\ufffd')
}

/** JSON.stringify leaves some of them as they are. Escaping those does not change the value. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** The last cell is never padded: put names there, since their width on screen is not their length. */
export function toText(lines: Line[]): string {
  const widths: number[] = []
  for (const cells of lines.filter((line) => Array.isArray(line))) {
    cells.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)))
  }
  const align = (cells: string[]): string =>
    cells
      .map((cell, column) => (column === cells.length - 1 ? cell : cell.padEnd(widths[column] ?? 0)))
      .join('  ')
  return lines.map((line) => `${printable(Array.isArray(line) ? align(line) : line)}\n`).join('')
}

/** Waits for a slow reader. Resolves to false when the reader has gone, as `head` does. */
export function write(text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (error && codeOf(error) !== 'EPIPE') reject(error)
      else resolve(!error)
    })
  })
}

/** For errors and asides, which stay out of standard output. */
export function note(line: string): void {
  process.stderr.write(toText([line]))
}
