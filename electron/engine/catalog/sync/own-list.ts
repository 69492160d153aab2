import { messageOf } from '../../../../shared/errors.ts'
import type { Db } from '../../lib/databases.ts'
import { ShelfReader, type ShelfSource } from '../../shelf/in-worker.ts'
import { ListWriter } from '../file/list-writer.ts'
import { LIST_SPAN, SHELF_UNREAD } from '../file/schema.ts'
import { MAX_EPOCHS, MAX_TOMBSTONES } from './bounds.ts'

export const ENTRIES_PER_STEP = 5000

export interface Step {
  readonly shelf: ShelfSource
  /** Of this run of the app. */
  readonly epoch: number
  /** What to record as the list's source if this step turns out to be the last. */
  readonly source: string
}

function fromShelf<Result>(shelf: ShelfSource, read: (reader: ShelfReader) => Result): Result {
  try {
    return read(new ShelfReader(shelf))
  } catch (cause) {
    throw new Error(`${SHELF_UNREAD}: ${messageOf(cause)}`, { cause })
  }
}

/** Ends a change of the own list, and keeps its history within bounds. */
export function finishOwnList(db: Db, writer: ListWriter, epoch: number, source: string): void {
  const { list } = writer
  if (writer.changes > 0) {
    list.epoch = epoch
    db.prepare('REPLACE INTO epochs VALUES (?, ?)').run(list.head, epoch)
    const oldest = `SELECT head FROM epochs ORDER BY head DESC LIMIT 1 OFFSET ${MAX_EPOCHS}`
    db.prepare(`DELETE FROM epochs WHERE head <= (${oldest})`).run()
    const excess = `SELECT seq FROM tombstones ORDER BY seq LIMIT max(0, (SELECT count(*) FROM tombstones) - ${MAX_TOMBSTONES})`
    const dropped = db
      .prepare<[], number>(`DELETE FROM tombstones WHERE seq IN (${excess}) RETURNING seq`)
      .pluck()
    for (const seq of dropped.all()) list.since = Math.max(list.since, seq)
  }
  list.source = source
  writer.finish()
}

/**
 * Brings some entries of the own list in line with the shelf. Returns the numbers of what lies in the folders that the
 * list has gained, since a share that comes back is named by its top alone.
 */
export function publishEntries(db: Db, step: Step & { readonly numbers: number[] }): number[] {
  const writer = new ListWriter(db, '')
  // A file that was made anew meanwhile lacks the rest.
  const source = writer.list.head === 0 && step.numbers.length > 0 ? '' : step.source
  const found = fromShelf(step.shelf, (reader) => reader.among(step.numbers))
  const present = new Set(found.map(({ number }) => number))
  for (const number of step.numbers) if (!present.has(number)) writer.remove(number)
  const gained = found.filter((entry) => writer.put({ ...entry, seq: 0 }) && entry.kind === 'folder')
  const below = fromShelf(step.shelf, (reader) => reader.numbersIn(gained.map(({ number }) => number)))
  const further = below.filter((number) => !present.has(number))
  finishOwnList(db, writer, step.epoch, further.length === 0 ? source : '')
  return further
}

/** Does the same for the next entries whose numbers are above `after`. Returns the last of them, or null at the end. */
export function compareShelf(db: Db, step: Step & { readonly after: number }): number | null {
  const writer = new ListWriter(db, '')
  const { entries, last } = fromShelf(step.shelf, (reader) => reader.after(step.after, ENTRIES_PER_STEP))
  writer.keepOnly(step.after, last ?? LIST_SPAN - 1, new Set(entries.map(({ number }) => number)))
  for (const entry of entries) writer.put({ ...entry, seq: 0 })
  finishOwnList(db, writer, step.epoch, last === null ? step.source : '')
  return last
}
