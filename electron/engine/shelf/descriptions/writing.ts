import { fs } from '../../lib/files/user-fs.ts'
import { DESCRIBER_VERSION, describerOf } from '../../content/describable.ts'
import type { Db } from '../../lib/databases.ts'
import { openForReading } from '../../store/in-worker.ts'
import { connect, type Files } from './connection.ts'
import type { ContentId, Described } from './schema.ts'

const MAX_CACHE_BYTES = 4 * 2 ** 30
/** No text is stored on a drive that has less room. */
const MIN_FREE_BYTES = 2 ** 29
export const NO_ROOM = 'there is no room left for its text, so only its name and title can be searched'
const KILLS_PROCESS = 'Shelfmate closed twice while reading it'

/** The entries of files that have no description yet. */
export interface Unread {
  readonly documents: number[]
  readonly media: number[]
  /** The shares that have more, and cannot be found now. */
  readonly offline: number[]
  /** Whether any of them is in a share that is being looked through for the first time. */
  readonly isFirstScan: boolean
}

export type Room = Files & { readonly maxBytes?: number }

export function roomIn(db: Db, { cache, maxBytes = MAX_CACHE_BYTES }: Room): number {
  const [pages = 0, free = 0, size = 0] = ['page_count', 'freelist_count', 'page_size'].map((name) =>
    Number(db.pragma(name, { simple: true })),
  )
  const { bavail, bsize } = fs.statfsSync(cache)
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

export function remove(db: Db, numbers: number[]): void {
  const listed = 'IN (SELECT value FROM json_each(?))'
  for (const rows of [
    'document_words WHERE rowid',
    'title_words WHERE rowid',
    'chunks WHERE description',
    'descriptions WHERE number',
  ])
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
  const addTitle = db.prepare('INSERT INTO title_words (rowid, title) VALUES (?, ?)')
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
    for (const [index, { text }] of hasRoom ? described.entries() : []) {
      if (text) addWords.run(numbers[index], text.title, text.body)
      if (text?.title) addTitle.run(numbers[index], text.title)
    }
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
