import { setTimeout as sleep } from 'node:timers/promises'
import { formatBytes } from '../../shared/format.ts'

const REDRAW_MS = 200
const BAR_CELLS = 20
const CLEAR_LINE = '\r\u001b[K'

export interface Progress {
  readonly bytesDone: number
  readonly size: number
  /** In place of `size` as bytes, for work that is counted otherwise: "100 pages". */
  readonly total?: string
  /** The program's own words only: it goes to the terminal as it is. */
  readonly detail: string
}

export function percent(bytesDone: number, size: number): string {
  return `${size === 0 ? 0 : Math.floor((100 * bytesDone) / size)}%`
}

function progressLine({ bytesDone, size, total = formatBytes(size), detail }: Progress): string {
  const filled = size === 0 ? 0 : Math.floor((BAR_CELLS * bytesDone) / size)
  const bar = '█'.repeat(filled).padEnd(BAR_CELLS, '░')
  return `${bar} ${percent(bytesDone, size).padStart(4)} of ${total}  ${detail}`
}

/** Shows a bar on `screen` until `work` ends, if `screen` is a terminal. */
export async function withProgress<Result>(
  work: Promise<Result>,
  measure: () => Promise<Progress>,
  screen: NodeJS.WriteStream = process.stderr,
): Promise<Result> {
  if (!screen.isTTY) return work
  const ended = new AbortController()
  const draw = async (): Promise<void> => {
    for (;;) {
      await sleep(REDRAW_MS, undefined, { signal: ended.signal })
      const line = progressLine(await measure())
      // A line that wraps cannot be redrawn. Some terminals report no width.
      if (!ended.signal.aborted) screen.write(CLEAR_LINE + line.slice(0, (screen.columns || Infinity) - 1))
    }
  }
  // Whatever stops the drawing either is the end of the work or will be reported by it.
  draw().catch(() => {})
  try {
    return await work
  } finally {
    ended.abort()
    screen.write(CLEAR_LINE)
  }
}
