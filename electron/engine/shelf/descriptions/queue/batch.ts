import { threadId } from 'node:worker_threads'
import { messageOf } from '../../../../../shared/errors.ts'
import type { describeFile } from '../../../content/in-worker.ts'
import { readingUnchanged } from '../../../lib/files/stamp.ts'
import { placeholdersAmong } from '../../scan/never-shared.ts'
import type { EntryRow } from '../../schema.ts'
import { indexText } from '../passages.ts'
import { ReadingMark } from './reading-marks.ts'
import type { Description } from '../schema.ts'

/** A batch ends early after this, so that a new file need not wait for it. */
const BATCH_MS = 250
const MAX_FAILURE_CHARS = 200

export type UnreadFile = Pick<EntryRow, 'id' | 'size' | 'name' | 'disk_path' | 'stamp' | 'changed'>
/** Null for a file that cannot be opened now, or is no longer the one that was hashed. */
export type Outcome = Description | null

export interface Batch {
  readonly files: UnreadFile[]
  /** The path of its `ReadingMark`. */
  readonly mark: string
  /** Shared memory, which outlasts the thread: the place of the file being read, from 1, and the thread's id. */
  readonly progress: Int32Array
}

function isAsHashed(file: UnreadFile): boolean {
  try {
    return readingUnchanged(file.disk_path, file, () => true)
  } catch {
    return false
  }
}

/** It says nothing of the file's bytes. */
function isSystemError(error: unknown): boolean {
  return error instanceof Error && ('syscall' in error || isSystemError(error.cause))
}

async function describe({ disk_path, name, size }: UnreadFile, read: typeof describeFile): Promise<Outcome> {
  try {
    const { details, text } = await read(disk_path, name, size)
    return text ? { details, text: indexText(text, details) } : { details }
  } catch (error) {
    return isSystemError(error)
      ? null
      : { failure: messageOf(error).slice(0, MAX_FAILURE_CHARS).toWellFormed() }
  }
}

/** On a worker. Gives the outcomes of the first files, and of one at least. */
export async function describeBatch(
  { files, mark: markPath, progress }: Batch,
  read: typeof describeFile,
): Promise<Outcome[]> {
  const online = placeholdersAmong(files.map(({ disk_path }) => disk_path))
  const outcomes: Outcome[] = []
  const mark = new ReadingMark(markPath)
  const end = performance.now() + BATCH_MS
  Atomics.store(progress, 1, threadId)
  try {
    for (const file of files) {
      mark.set(file)
      Atomics.add(progress, 0, 1)
      const outcome = !online.has(file.disk_path) && isAsHashed(file) ? await describe(file, read) : null
      outcomes.push(outcome && isAsHashed(file) ? outcome : null)
      if (performance.now() > end) break
    }
    return outcomes
  } finally {
    mark.close()
  }
}
