import type { Db } from '../../lib/databases.ts'
import { LIST_SPAN, OWN_LIST, type List, type Position } from '../file/schema.ts'
import { pack, PACKED_ENTRY, type Batch } from './batch.ts'
import { BATCH_BYTES } from './bounds.ts'

export type Pull = Omit<Position, 'target'> & { readonly limit: number }

const ALL = `SELECT ${PACKED_ENTRY} FROM entries WHERE key > @after AND key < ${LIST_SPAN} ORDER BY key LIMIT @limit`
const CHANGED = `SELECT ${PACKED_ENTRY} FROM entries WHERE key IN (
    SELECT key FROM entries INDEXED BY entries_by_seq
    WHERE list = ${OWN_LIST} AND seq > @since AND key > @after ORDER BY key LIMIT @limit)
  ORDER BY key`

/** The batch for a member who has all of the own list, which may be an empty one that was never stored. */
export function emptyBatch(own: List | undefined): Batch {
  const { epoch = 0, head = 0, entries = 0, bytes = 0, checksum = 0 } = own ?? {}
  return {
    epoch,
    head,
    since: head,
    after: 0,
    last: null,
    entries,
    bytes,
    checksum,
    packed: new Uint8Array(),
  }
}

/** A copy may be of a history that was lost here since, with a power cut, a disk image or the file itself. */
function canContinue(db: Db, own: List, { epoch, head, since, after }: Pull): boolean {
  const isKnown =
    db.prepare('SELECT 1 FROM epochs WHERE epoch = ? AND head >= ?').get(epoch, head) !== undefined
  return isKnown && (after > 0 || since >= own.since)
}

/** The next part of what a member lacks of the own list. */
export function readBatch(db: Db, pull: Pull): Batch {
  const own = db.prepare<[], List>(`SELECT * FROM lists WHERE list = ${OWN_LIST}`).get()
  const { since, after } = own && canContinue(db, own, pull) ? pull : { since: 0, after: 0 }
  const tombstones = db.prepare<[number], number>('SELECT number FROM tombstones WHERE seq > ?').pluck()
  const removed = since > 0 && after === 0 ? tombstones.all(since) : []
  const rows = db.prepare<object, string>(since === 0 ? ALL : CHANGED).pluck()
  const entries: string[] = []
  let bytes = 0
  for (const entry of rows.iterate({ since, after, limit: pull.limit })) {
    entries.push(entry)
    if ((bytes += Buffer.byteLength(entry)) >= BATCH_BYTES) break
  }
  const isFull = bytes >= BATCH_BYTES || entries.length === pull.limit
  const last = isFull ? Number.parseInt(entries.at(-1)!.slice(1)) : null
  return { ...emptyBatch(own), since, after, last, packed: pack(removed, entries) }
}
