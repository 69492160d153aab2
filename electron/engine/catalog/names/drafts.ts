// While a large list is being stored, another thread builds its blocks, and the writer only has to keep them.
import type { Db } from '../../lib/databases.ts'
import { BLOCK_ENTRIES, type Block } from './block.ts'
import { blockOf, markRange, rowsFrom, saveBlock } from './blocks.ts'

export interface Draft {
  readonly block: Block
  readonly last: number
  /** Of the entries that it was built from. */
  readonly state: string
}

/** Every change to an entry gives it another sequence number. */
function stateOf(db: Db, first: number, last: number): string {
  const sql = `SELECT count(*) || ' ' || total(seq) FROM entries WHERE key BETWEEN ? AND ?`
  return db.prepare<number[], string>(sql).pluck().get(first, last)!
}

function hasBlock(db: Db, first: number, last: number): boolean {
  const sql = 'SELECT last FROM name_blocks WHERE first <= ? ORDER BY first DESC LIMIT 1'
  return (db.prepare<[number], { last: number }>(sql).get(last)?.last ?? -1) >= first
}

/** The next full block of marked entries whose keys are above `after`, if none covers any of them yet. */
export function draftNames(db: Db, { after }: { readonly after: number }): Draft | undefined {
  const sql = 'SELECT max(first, @after + 1) AS first FROM name_marks WHERE last > @after ORDER BY 1 LIMIT 1'
  const from = db.prepare<object, { first: number }>(sql).get({ after })?.first
  if (from === undefined || hasBlock(db, from, from)) return undefined
  const rows = rowsFrom(db, from)
  const last = rows[BLOCK_ENTRIES - 1]?.[0]
  if (last === undefined || hasBlock(db, from, last)) return undefined
  return { block: blockOf(db, rows), last, state: stateOf(db, rows[0]![0], last) }
}

/** A draft that has been overtaken is dropped, and its entries stay marked. */
export function keepDraft(db: Db, { block, last, state }: Draft): void {
  const { first } = block
  if (hasBlock(db, first, last) || stateOf(db, first, last) !== state) return
  saveBlock(db, block, last)
  const sql = 'DELETE FROM name_marks WHERE first <= ? AND last >= ? RETURNING first, last'
  for (const mark of db.prepare<number[], { first: number; last: number }>(sql).all(last, first)) {
    if (mark.first < first) markRange(db, mark.first, first - 1)
    if (mark.last > last) markRange(db, last + 1, mark.last)
  }
}
