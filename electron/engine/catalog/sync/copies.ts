import { documentFormatOf, typeOfName } from '../../../../shared/file-types.ts'
import type { Db } from '../../lib/databases.ts'
import { ENTRY_COLUMNS, entryOf, type EntryRow } from '../file/entries.ts'
import { ListWriter, type NewEntry } from '../file/list-writer.ts'
import { LIST_SPAN, OWN_LIST, topOf, type Entry, type List, type Position } from '../file/schema.ts'
import { unpack, type Batch } from './batch.ts'
import { BYTES_PER_ROW, shareOf, sumOf, type Bounds } from './bounds.ts'

const NO_LAST_NUMBER = LIST_SPAN - 1
/** A list is kept whole again only once it fits with room to spare, or it would be copied again and again. */
const ROOMY = 0.8
/** What a cut leaves of a list. */
const CUT_TO = 0.9

export const START: Position = { epoch: 0, head: 0, since: 0, target: 0, after: 0 }

/** Where a copy stands once it has stored a batch. */
export function positionAfter(before: Position, { epoch, head, since, after, last }: Batch): Position {
  const target = after === 0 ? head : before.target
  return { epoch, head, target, since: last === null ? target : since, after: last ?? 0 }
}

function standsForWork({ kind, name, details }: Pick<Entry, 'kind' | 'name' | 'details'>): boolean {
  if (kind === 'folder' || details?.track === 1 || documentFormatOf(name)) return true
  return ['video', 'book', 'document'].includes(typeOfName(name) ?? '')
}

function memberLists(db: Db): List[] {
  return db.prepare<[], List>(`SELECT * FROM lists WHERE list != ${OWN_LIST}`).all()
}

/** Leaves a whole list as works only, and cuts the end off one that is so already. */
function shrink(db: Db, peerId: string): number {
  const writer = new ListWriter(db, peerId)
  const { list } = writer
  const top = topOf(list.list)
  const sql = `SELECT ${ENTRY_COLUMNS} FROM entries WHERE key > ? AND key < ? ORDER BY key DESC LIMIT 1000`
  const lastBefore = (key: number): EntryRow[] => db.prepare<number[], EntryRow>(sql).all(top, key)
  const isCut = list.extent !== 'whole'
  const kept = isCut ? Math.floor(list.entries * CUT_TO) : 0
  list.extent = isCut ? 'cut' : 'works'
  for (
    let rows = lastBefore(top + LIST_SPAN);
    rows.length > 0 && list.entries > kept;
    rows = lastBefore(rows.at(-1)!.key)
  ) {
    for (const row of rows) {
      if (list.entries <= kept || (!isCut && standsForWork(entryOf(row)))) continue
      writer.remove(row.key - top)
      if (isCut) list.last_number = row.key - top - 1
    }
  }
  writer.finish()
  return writer.changes
}

/** The largest list gives way, so a member who sends without end takes no room from one with less. */
function keepWithin(db: Db, bounds: Bounds): number {
  for (let changes = 0; ;) {
    const lists = memberLists(db)
    const total = sumOf(lists)
    const field = total.bytes > bounds.circle.bytes ? 'bytes' : 'entries'
    const largest =
      shareOf(total, bounds.circle) > 1 ? lists.toSorted((a, b) => b[field] - a[field])[0] : undefined
    const excessive = lists.find((list) => shareOf(list, bounds.member) > 1) ?? largest
    if (!excessive) return changes
    changes += shrink(db, excessive.peer_id)
  }
}

/** Whether a list that is kept in part could be kept whole, by what its owner says of its size. */
export function hasRoom(lists: Iterable<List>, peerId: string, batch: Batch, bounds: Bounds): boolean {
  const others = [...lists].filter((list) => list.list !== OWN_LIST && list.peer_id !== peerId)
  return shareOf(batch, bounds.member) < ROOMY && shareOf(sumOf([...others, batch]), bounds.circle) < ROOMY
}

interface Arrival {
  readonly peerId: string
  /** Where the copy stood when the batch was asked for. */
  readonly from: Position
  readonly batch: Batch
  readonly bounds: Bounds
}

/** Applies a member's batch to the copy of its list, and returns what that cost, in rows. */
export function storeBatch(db: Db, { peerId, from, batch, bounds }: Arrival): number {
  const { removed, entries, count, bytes } = unpack(batch)
  const writer = new ListWriter(db, peerId)
  const { list } = writer
  // The file was made anew meanwhile.
  if (list.since !== from.since || list.after !== from.after) return 0
  if (list.extent === 'whole' && shareOf(batch, bounds.member) > 1 && list.entries === 0)
    list.extent = 'works'
  const last = batch.last !== null && batch.last < list.last_number ? batch.last : null
  const isKept = (entry: NewEntry): boolean =>
    list.extent === 'whole' || (entry.number <= list.last_number && standsForWork(entry))

  for (const number of removed) writer.remove(number)
  // A copy from the start replaces the old one range by range, so the shelf never shows as empty meanwhile.
  const stale = batch.since === 0 ? writer.numbersIn(batch.after, last ?? NO_LAST_NUMBER) : new Set<number>()
  for (const entry of entries) {
    stale.delete(entry.number)
    if (isKept(entry)) writer.put(entry)
    else if (list.is_copied) writer.remove(entry.number)
  }
  for (const number of stale) writer.remove(number)
  Object.assign(list, positionAfter(from, { ...batch, last }))
  if (last === null) list.is_copied = 1

  if (list.since === list.head && last === null) {
    const differs = list.checksum !== batch.checksum || list.entries !== batch.entries
    if (list.extent === 'whole' && differs && batch.since > 0) Object.assign(list, START)
    if (list.extent !== 'whole' && batch.since > 0 && hasRoom(memberLists(db), peerId, batch, bounds))
      Object.assign(list, START, { extent: 'whole', last_number: NO_LAST_NUMBER, is_copied: 0 })
  }
  writer.finish()
  const read = Math.max(removed.length + count, bytes / BYTES_PER_ROW)
  return Math.max(read, writer.changes) + keepWithin(db, bounds)
}

export function dropList(db: Db, { peerId }: { readonly peerId: string }): number {
  const writer = new ListWriter(db, peerId)
  writer.keepOnly(0, NO_LAST_NUMBER, new Set())
  writer.finish()
  db.prepare('DELETE FROM lists WHERE peer_id = ?').run(peerId)
  return writer.changes
}

export function markUsed(db: Db, { peerId }: { readonly peerId: string }): void {
  const writer = new ListWriter(db, peerId)
  writer.list.used_at = Date.now()
  writer.finish()
}
