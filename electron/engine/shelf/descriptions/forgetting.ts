import { openForReading } from '../../store/in-worker.ts'
import { connect } from './connection.ts'
import { NO_ROOM, remove, roomIn, type Room } from './writing.ts'

/** How long a description outlives its file on the shelves, in case that was only moved or is shared again. */
const KEPT_MS = 7 * 86_400_000
/** With less, nothing is kept that is on no shelf. With more, documents that found no room are read again. */
const AMPLE_ROOM = 2 ** 28
// Steps are short, since new files and quitting wait for one to end.
const ROWS_PER_STEP = 1000
const PAGES_PER_STEP = 2000

/** Forgets what has been on no shelf for long, or at once if room is short. Returns the next `after`, or null at the end. */
export function forgetSome({ now, after, ...files }: Room & { now: number; after: number }): number | null {
  const db = connect(files)
  const shelved = openForReading(files.profile).prepare(
    `SELECT 1 FROM entries CROSS JOIN shares ON shares.number = share
     WHERE id = +? AND +size = ? AND disk_path IS NOT NULL AND state != 'removed' LIMIT 1`,
  )
  const rows = db
    .prepare<[number], [number: number, id: Buffer, size: number, leftAt: number | null]>(
      `SELECT number, id, size, left_at FROM descriptions WHERE number > ? ORDER BY number LIMIT ${ROWS_PER_STEP}`,
    )
    .raw()
    .all(after)
  const setLeftAt = db.prepare('UPDATE descriptions SET left_at = ? WHERE number = ?')
  const before = roomIn(db, files) > AMPLE_ROOM ? now - KEPT_MS : now
  const forget = (): void => {
    const old: number[] = []
    for (const [number, id, size, leftAt] of rows) {
      const since = shelved.get(id, size) ? null : (leftAt ?? now)
      if (since !== null && since <= before) old.push(number)
      else if (since !== leftAt) setLeftAt.run(since, number)
    }
    remove(db, old)
  }
  db.transaction(forget).immediate()
  return rows[ROWS_PER_STEP - 1]?.[0] ?? null
}

/** Gives the drive back the room of what was forgotten. Returns whether there is more to do. */
export function shrinkSome(files: Room): boolean {
  const db = connect(files)
  const changes = db.prepare<[], number>('SELECT total_changes()').pluck()
  const before = changes.get()!
  // FTS5 only marks a deleted row, until a merge. One that finds no work counts as a single change.
  db.exec(`INSERT INTO document_words (document_words, rank) VALUES ('merge', ${PAGES_PER_STEP})`)
  if (changes.get()! - before > 1) return true
  const freePages = (): number => Number(db.pragma('freelist_count', { simple: true }))
  const wereFree = freePages()
  db.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`)
  if (freePages() < wereFree) return true
  if (roomIn(db, files) > AMPLE_ROOM)
    db.prepare('UPDATE descriptions SET version = 0 WHERE failure = ?').run(NO_ROOM)
  return false
}
