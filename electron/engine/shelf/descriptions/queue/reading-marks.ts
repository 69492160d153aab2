import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { fromHex, toHex } from '../../../lib/hex.ts'
import type { ContentId } from '../schema.ts'

/**
 * A file can end the whole process, as when V8 fails one large allocation, and would then do so at every start. So a
 * thread writes down which file it is reading, in a small file that is deleted when its batch is over.
 */
export class ReadingMark {
  readonly #fd: number

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    this.#fd = openSync(path, 'w', 0o600)
  }

  set({ id, size }: ContentId): void {
    writeSync(this.#fd, `${toHex(id)} ${size}\n`, 0)
  }

  close(): void {
    closeSync(this.#fd)
  }
}

/** What the last run was reading when it ended, if it did not stop in order. */
export function takeLeftMarks(folder: string): ContentId[] {
  if (!existsSync(folder)) return []
  const marks = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'))
  rmSync(folder, { recursive: true })
  return marks.flatMap((mark) => {
    const [, id, size] = /^([0-9a-f]{64}) (\d+)\n/.exec(mark) ?? []
    return id ? [{ id: fromHex(id), size: Number(size) }] : []
  })
}
