import type { Details } from '../../../../shared/details.ts'
import type { Db } from '../../lib/databases.ts'
import { openForReading } from '../../store/in-worker.ts'
import { ListWriter, type NewEntry } from '../file/list-writer.ts'
import { checkDetails } from './check-details.ts'

type Row = Omit<NewEntry, 'details'> & { readonly tags: string | null }

const ROWS = `SELECT number, parent, 0 AS seq, kind, lower(hex(id)) AS id, size, files, version, name, 0 AS modifiedAt,
  0 AS addedAt, 0 AS editedAt, tags FROM released_shelves WHERE circle = ? AND peer_id = ? ORDER BY number`

function detailsOf(tags: string | null): Details | undefined {
  if (tags === null) return undefined
  const { artist, genre, ...rest } = JSON.parse(tags) as Record<string, unknown>
  return checkDetails({ ...rest, creators: [artist], genres: [genre] })
}

/**
 * Stores a shelf that version 0.1.0 had cached, as a copy that has no position. It can be browsed until the next contact
 * replaces it.
 */
export function carryShelfOver(db: Db, input: { profile: string; circle: number; peerId: string }): void {
  const writer = new ListWriter(db, input.peerId)
  if (writer.list.entries > 0 || writer.list.is_copied) return
  const rows = openForReading(input.profile).prepare<[number, string], Row>(ROWS)
  for (const row of rows.iterate(input.circle, input.peerId))
    writer.put({ ...row, details: detailsOf(row.tags) })
  writer.list.is_copied = 1
  writer.finish()
}
