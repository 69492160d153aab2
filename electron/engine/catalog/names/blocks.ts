import type { Details } from '../../../../shared/details.ts'
import type { ItemKind } from '../../../../shared/items.ts'
import type { Db } from '../../lib/databases.ts'
import { BLOCK_ENTRIES, buildBlock, type Block } from './block.ts'

export const NAMES_SCHEMA = `
  -- Each covers the entries from first to last. One that is built again gets a new number.
  CREATE TABLE name_blocks (
    number INTEGER PRIMARY KEY AUTOINCREMENT, first INTEGER NOT NULL UNIQUE, last INTEGER NOT NULL, count INTEGER NOT NULL,
    words TEXT NOT NULL, keys BLOB NOT NULL, lengths BLOB NOT NULL, runs BLOB NOT NULL,
    wordStarts BLOB NOT NULL, postingStarts BLOB NOT NULL, postings BLOB NOT NULL
  ) STRICT;
  -- Ranges of keys in which entries have changed since their blocks were built.
  CREATE TABLE name_marks (first INTEGER PRIMARY KEY, last INTEGER NOT NULL) STRICT`

/** A block keeps its keys in 32 bits, and so never spans two lists. */
const SPAN = 2 ** 32

type Extent = { readonly first: number; readonly last: number }
type Row = [key: number, parent: number, kind: ItemKind, name: string, size: number, details: string | null]

const MARK = 'INSERT INTO name_marks VALUES (?, ?) ON CONFLICT DO UPDATE SET last = max(last, excluded.last)'

export function markRange(db: Db, first: number, last: number): void {
  db.prepare(MARK).run(first, last)
}

/** Notes that entries were added, changed or removed. `updateNames` does the work. */
export function markNames(db: Db, keys: number[]): void {
  const sorted = Float64Array.from(keys).toSorted()
  const marking = db.prepare(MARK)
  for (let from = 0, at = 1; at <= sorted.length; at++) {
    if (sorted[at]! - sorted[at - 1]! < BLOCK_ENTRIES) continue
    marking.run(sorted[from], sorted[at - 1])
    from = at
  }
}

/** A block's worth of entries from this key on, or fewer. */
export function rowsFrom(db: Db, from: number): Row[] {
  return db
    .prepare<[number, number], Row>(
      `SELECT key, parent, kind, name, size, details FROM entries WHERE key >= ? AND key < ? ORDER BY key LIMIT ${BLOCK_ENTRIES}`,
    )
    .raw()
    .all(from, from - (from % SPAN) + SPAN)
}

export function blockOf(db: Db, rows: Row[]): Block {
  const pathOf = db.prepare<[number], { path: string }>('SELECT path FROM entries WHERE key = ?')
  const folders = new Map<number, string>()
  const keys = rows.map(([key]) => key)
  return buildBlock(keys, (place) => {
    const [, parent, kind, name, size, details] = rows[place]!
    const folder = folders.get(parent) ?? folders.set(parent, pathOf.get(parent)?.path ?? '').get(parent)!
    return {
      kind,
      name,
      size,
      folder,
      details: details === null ? undefined : (JSON.parse(details) as Details),
    }
  })
}

export function saveBlock(db: Db, block: Block, last: number): void {
  db.prepare(
    `INSERT INTO name_blocks
     VALUES (NULL, @first, @last, @count, @words, @keys, @lengths, @runs, @wordStarts, @postingStarts, @postings)`,
  ).run({ ...block, last, count: block.keys.length })
}

/** Builds the first outdated block again, with any small ones after it. Returns whether there was one. */
export function updateNames(db: Db): boolean {
  const marked = db.prepare<[], number>('SELECT min(first) FROM name_marks').pluck().get() ?? null
  if (marked === null) return false
  const blockAt = db.prepare<[number], Extent & { count: number }>(
    'SELECT first, last, count FROM name_blocks WHERE first <= ? ORDER BY first DESC LIMIT 1',
  )
  const spanStart = marked - (marked % SPAN)
  const before = blockAt.get(marked)
  const joins = before && before.first >= spanStart && (before.last >= marked || before.count < BLOCK_ENTRIES)
  const from = joins ? before.first : marked
  const rows = rowsFrom(db, from)
  let to = rows.length < BLOCK_ENTRIES ? spanStart + SPAN - 1 : rows.at(-1)![0]
  const cut = blockAt.get(to)
  if (cut && cut.last > to) {
    // A later block is left whole, or one change would shift every block after it.
    if (cut.first > marked) to = cut.first - 1
    else markRange(db, to + 1, cut.last)
  }
  db.prepare('DELETE FROM name_blocks WHERE first BETWEEN ? AND ?').run(from, to)
  const ends = db
    .prepare<[number], number>('DELETE FROM name_marks WHERE first <= ? RETURNING last')
    .pluck()
    .all(to)
  const last = ends.reduce((most, end) => Math.max(most, end), 0)
  if (last > to) markRange(db, to + 1, last)
  const covered = rows.filter(([key]) => key <= to)
  if (covered.length > 0) saveBlock(db, blockOf(db, covered), covered.at(-1)![0])
  return true
}

type Stored = Pick<Block, 'first' | 'words'> &
  Record<Exclude<keyof Block, 'first' | 'words'>, Uint8Array<ArrayBuffer>>

/** By number. They stay in memory while their thread lives, since a search reads all of them. */
const loaded = new WeakMap<Db, Map<number, Block>>()

/** In the order of their keys. */
export function readBlocks(db: Db): Block[] {
  const known = loaded.get(db)
  const read = (number: number): Block => {
    const row = db.prepare<[number], Stored>('SELECT * FROM name_blocks WHERE number = ?').get(number)!
    return {
      first: row.first,
      words: row.words,
      lengths: new Uint8Array(row.lengths.buffer),
      keys: new Uint32Array(row.keys.buffer),
      runs: new Uint16Array(row.runs.buffer),
      wordStarts: new Uint32Array(row.wordStarts.buffer),
      postingStarts: new Uint32Array(row.postingStarts.buffer),
      postings: new Uint16Array(row.postings.buffer),
    }
  }
  const numbers = db.prepare<[], number>('SELECT number FROM name_blocks ORDER BY first').pluck().all()
  const blocks = new Map(numbers.map((number) => [number, known?.get(number) ?? read(number)]))
  loaded.set(db, blocks)
  return [...blocks.values()]
}
