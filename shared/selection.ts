// Which files of a folder are meant. Each line is the path of a file or folder below it, or comes from `filesIn`.

/** Past this, a link names types of file instead, so that it fits in a message. */
const MAX_NAMED_FILES = 200
const MAX_UNPACKED_LENGTH = 1_000_000

/** An episode may have a few subtitle files between it and the next. */
const LINES_COMPARED = 6

/** How many lines back the line is that this one resembles, how many characters they share at each end, and the rest. */
export type PackedLine = [back: number, start: number, end: number, middle: string]

/** The line for all files with this extension, in any case, directly in a folder. The top folder is `''`. */
export function filesIn(folder: string, extension: string): string {
  return `${folder}//${extension.toLowerCase()}`
}

/** The folder that a line's files lie in, and the name that it gives. A line from `filesIn` gives none. */
export function splitLine(line: string): { folder: string; name?: string } {
  const [folder = '', extension] = line.split('//')
  if (extension !== undefined) return { folder }
  const slash = line.lastIndexOf('/')
  return { folder: line.slice(0, Math.max(0, slash)), name: line.slice(slash + 1) }
}

export function lineForType(path: string): string {
  const { folder, name } = splitLine(path)
  const extension = /\.([^.]+)$/.exec(name ?? '')?.[1]
  return extension === undefined ? path : filesIn(folder, extension)
}

function sharedLength(a: string[], b: string[]): number {
  const differs = a.findIndex((char, index) => char !== b[index])
  return differs === -1 ? a.length : differs
}

function packLine(chars: string[], earlier: string[], back: number): PackedLine {
  const start = sharedLength(chars, earlier)
  const end = sharedLength(chars.slice(start).toReversed(), earlier.toReversed())
  return [back, start, end, chars.slice(start, chars.length - end).join('')]
}

/** Tracks and episodes differ in a few characters, so each line is written as a change to an earlier one. */
export function packLines(given: readonly string[]): PackedLine[] {
  const distinct = new Set(given.length > MAX_NAMED_FILES ? given.map(lineForType) : given)
  const lines = [...distinct].toSorted().map((line) => Array.from(line))
  return lines.map((chars, index) =>
    Array.from({ length: LINES_COMPARED }, (_, back) =>
      packLine(chars, lines[index - back - 1] ?? [], back + 1),
    ).reduce((best, next) => (next[3].length < best[3].length ? next : best)),
  )
}

export function unpackLines(packed: PackedLine[]): string[] {
  const lines: string[][] = []
  let length = 0
  for (const [back, start, end, middle] of packed) {
    const earlier = lines[lines.length - back] ?? []
    if (Math.max(start, end) > earlier.length) throw new Error('A line repeats more than the earlier one has')
    const chars = [...earlier.slice(0, start), ...Array.from(middle), ...earlier.slice(earlier.length - end)]
    if (chars.length === 0 || (length += chars.length) > MAX_UNPACKED_LENGTH)
      throw new Error('A line is empty or too long')
    lines.push(chars)
  }
  return lines.map((chars) => chars.join(''))
}

/** Tests paths below a folder against some lines. */
export class Selection {
  readonly #lines: Set<string>
  readonly #above = new Set<string>()

  constructor(lines: readonly string[]) {
    this.#lines = new Set(lines)
    for (const line of lines)
      for (const { index } of line.matchAll(/\//g)) this.#above.add(line.slice(0, index))
  }

  /** Whether all of this file or folder is meant. */
  has(path: string, kind: 'file' | 'folder'): boolean {
    if (this.#lines.has(path) || (kind === 'file' && this.#lines.has(lineForType(path)))) return true
    return [...path.matchAll(/\//g)].some(({ index }) => this.#lines.has(path.slice(0, index)))
  }

  /** Whether something below this folder is named. */
  reachesInto(folder: string): boolean {
    return this.#above.has(folder)
  }
}
