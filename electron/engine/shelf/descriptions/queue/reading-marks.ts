import { dirname, join } from 'node:path'
import { fs } from '../../../lib/files/user-fs.ts'
import { fromHex, toHex } from '../../../lib/hex.ts'
import type { ContentId } from '../schema.ts'

/**
 * A file can end the whole process, as when V8 fails one large allocation, and would then do so at every start. So a
 * thread writes down which file it is reading, in a small file that is deleted when its batch is over.
 */
export class ReadingMark {
  readonly #fd: number

  constructor(path: string) {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    this.#fd = fs.openSync(path, 'w', 0o600)
  }

  set({ id, size }: ContentId): void {
    fs.writeSync(this.#fd, `${toHex(id)} ${size}\n`, 0)
  }

  close(): void {
    fs.closeSync(this.#fd)
  }
}

/** What the last run was reading when it ended, if it did not stop in order. */
export function takeLeftMarks(folder: string): ContentId[] {
  if (!fs.existsSync(folder)) return []
  const marks = fs.readdirSync(folder).map((name) => fs.readFileSync(join(folder, name), 'latin1'))
  fs.rmSync(folder, { recursive: true })
  return marks.flatMap((mark) => {
    const [, id, size] = /^([0-9a-f]{64}) (\d+)\n/.exec(mark) ?? []
    return id ? [{ id: fromHex(id), size: Number(size) }] : []
  })
}
