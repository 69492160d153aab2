import { statfsSync } from 'node:fs'
import { DESCRIBER_VERSION, describerOf } from '../../content/describable.ts'
import type { Db } from '../../lib/databases.ts'
import { openForReading } from '../../store/in-worker.ts'
import { connect, type Files } from './connection.ts'
import type { ContentId, Described } from './schema.ts'

/** How long a description outlives its file on the shelves, in case that was only moved or is shared again. */
const KEPT_MS = 7 * 86_400_000
const MAX_CACHE_BYTES = 4 * 2 ** 30
/** No text is stored on a drive that has less room. */
const MIN_FREE_BYTES = 2 ** 29
const NO_ROOM = 'there is no room left for its text, so only its name and title can be searched'
const KILLS_PROCESS = 'Shelfmate closed twice while reading it'
const FORGOTTEN_AT_ONCE = 500

/** The entries of files that have no description yet. */
export interface Unread {
  readonly documents: number[]
  readonly media: number[]
  /** The shares that have more, and cannot be found now. */
  readonly offline: number[]
  /** Whether any of them is in a share that is being looked through for the first time. */
  readonly isFirstScan: boolean
}

type Room = Files & { readonly maxBytes?: number }

function roomIn(db: Db, { cache, maxBytes = MAX_CACHE_BYTES }: Room): number {
  const [pages = 0, free = 0, size = 0] = ['page_count', 'freelist_count', 'page_size'].map((name) =>
    Number(db.pragma(name, { simple: true })),
  )
  const { bavail, bsize } = statfsSync(cache)
  return Math.min(maxBytes - (pages - free) * size, bavail * bsize - MIN_FREE_BYTES)
}

export function findUnread({ after, upTo, ...files }: Files & { after: number; upTo: number }): Unread {
  const db = connect(files)
  const versionOf = db.prepare('SELECT version FROM descriptions WHERE id = ? AND size = ?').pluck()
  type Row = [
    number: number,
    id: Buffer,
    size: number,
    name: string,
    share: number,
    state: string,
    scan: string,
  ]
  const entries = openForReading(files.profile).prepare<[number, number], Row>(
    `SELECT entries.number, id, size, entries.name, share, state, scan FROM entries CROSS JOIN shares ON shares.number = share
     WHERE entries.number > ? AND entries.number <= ? AND entries.kind = 'file' AND size > 0
       AND disk_path IS NOT NULL AND state != 'removed'`,
  )
  const [documents, media, offline] = [[] as number[], [] as number[], new Set<number>()]
  let isFirstScan = false
  db.transaction(() => {
    for (const [number, id, size, name, share, state, scan] of entries.raw().iterate(after, upTo)) {
      const describer = describerOf(name)
      if (!describer || versionOf.get(id, size) === DESCRIBER_VERSION) continue
      if (state === 'offline') offline.add(share)
      else (describer === 'document' ? documents : media).push(number)
      isFirstScan ||= scan === 'first'
    }
  })()
  return { documents, media, offline: [...offline], isFirstScan }
}

function remove(db: Db, numbers: number[]): void {
  const listed = 'IN (SELECT value FROM json_each(?))'
  for (const rows of ['document_words WHERE rowid', 'chunks WHERE description', 'descriptions WHERE number'])
    if (numbers.length > 0) db.prepare(`DELETE FROM ${rows} ${listed}`).run(JSON.stringify(numbers))
}

export function store({ described, ...files }: Room & { described: Described[] }): void {
  const db = connect(files)
  const numberOf = db
    .prepare<unknown[], number>('SELECT number FROM descriptions WHERE id = ? AND size = ?')
    .pluck()
  const add = db.prepare('INSERT INTO descriptions VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)')
  const addChunk = db.prepare('INSERT INTO chunks VALUES (?, ?, ?, ?, ?)')
  const addWords = db.prepare('INSERT INTO document_words (rowid, title, body) VALUES (?, ?, ?)')
  const write = (): void => {
    const formers = described.flatMap(({ id, size }) => numberOf.get(id, size) ?? [])
    remove(db, formers)
    const hasRoom = roomIn(db, files) > 0
    const numbers = described.map(({ id, size, details, text, failure = null }) => {
      const json = details && Object.keys(details).length > 0 ? JSON.stringify(details) : null
      const outcome = text && !hasRoom ? [NO_ROOM, null] : [failure, text?.words ?? null]
      const number = add.run(id, size, DESCRIBER_VERSION, json, ...outcome).lastInsertRowid
      for (const [position, chunk] of text && hasRoom ? text.chunks.entries() : [])
        addChunk.run(number, position, chunk.page, chunk.words, chunk.text)
      return number
    })
    // In one run, since other statements in between make FTS5 flush each time.
    for (const [index, { text }] of hasRoom ? described.entries() : [])
      if (text) addWords.run(numbers[index], text.title, text.body)
  }
  db.transaction(write).immediate()
}

/** A file that is named here for the second time is not read again. */
export function noteCrash({ reading, ...files }: Files & { reading: ContentId[] }): void {
  const note = connect(files).prepare('INSERT OR IGNORE INTO crashes VALUES (?, ?)')
  // Of several, none is known to be the cause.
  const again = reading.filter(({ id, size }) => note.run(id, size).changes === 0 && reading.length === 1)
  store({ ...files, described: again.map((file) => ({ ...file, failure: KILLS_PROCESS })) })
}

export function retryFailed(files: Files): void {
  connect(files).exec('UPDATE descriptions SET version = 0 WHERE failure IS NOT NULL')
}

/** Forgets what has been on no shelf for long, or at once if room is short. With room, text that had none is read again. */
export function forgetOld({ now, ...files }: Room & { now: number }): void {
  const db = connect(files)
  const shelved = openForReading(files.profile).prepare(
    `SELECT 1 FROM entries CROSS JOIN shares ON shares.number = share
     WHERE id = ? AND +size = ? AND disk_path IS NOT NULL AND state != 'removed' LIMIT 1`,
  )
  type Row = [number: number, id: Buffer, size: number, leftAt: number | null]
  const rows = db.prepare<[], Row>('SELECT number, id, size, left_at FROM descriptions').raw()
  const before = roomIn(db, files) > 0 ? now - KEPT_MS : now
  const [old, moved] = [[] as number[], [] as [leftAt: number | null, number: number][]]
  for (const [number, id, size, leftAt] of rows.iterate()) {
    const since = shelved.get(id, size) ? null : (leftAt ?? now)
    if (since !== null && since <= before) old.push(number)
    else if (since !== leftAt) moved.push([since, number])
  }
  const setLeftAt = db.prepare('UPDATE descriptions SET left_at = ? WHERE number = ?')
  db.transaction(() => moved.forEach((row) => setLeftAt.run(row))).immediate()
  while (old.length > 0) db.transaction(remove).immediate(db, old.splice(0, FORGOTTEN_AT_ONCE))
  if (roomIn(db, files) > (files.maxBytes ?? MAX_CACHE_BYTES) / 10)
    db.prepare('UPDATE descriptions SET version = 0 WHERE failure = ?').run(NO_ROOM)
}
