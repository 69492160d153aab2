// What the catalogue's thread can tell of what is on this disk. None of it is stored or sent.
import type { Item } from '../../../../../shared/items.ts'
import type { Db } from '../../../lib/databases.ts'
import { shortId } from '../tables/schema.ts'
import { storedFilesOf } from './read-works.ts'

/** The ids and sizes of a copy's parts. Nothing, if one of them has left the list. */
export function partsOfCopies(
  db: Db,
  copies: readonly number[],
): (Pick<Item, 'id' | 'size'>[] | undefined)[] {
  const sql = 'SELECT lower(hex(id)) AS id, size FROM entries WHERE key = ?'
  return copies.map((copy) => {
    const keys = storedFilesOf(db, copy).filter(({ role }) => role === 'part')
    const parts = keys.flatMap(
      ({ key }) => db.prepare<[number], Pick<Item, 'id' | 'size'>>(sql).get(key) ?? [],
    )
    return parts.length > 0 && parts.length === keys.length ? parts : undefined
  })
}

/** The works with a whole copy among some files, and the photos among them. `ids` are in hex, with commas between. */
export function findAmong(db: Db, ids: string): { works: number[]; photos: number[] } {
  const known = new Set(ids.split(',').map(shortId))
  const json = JSON.stringify([...known])
  const among = 'IN (SELECT value FROM json_each(?))'
  const copies = `SELECT copies.number, work FROM copies INDEXED BY copies_by_work CROSS JOIN works ON works.number = work
                  WHERE lead_id ${among} AND NOT whole_lists & 1 AND copies.number IN (SELECT value FROM json_each(whole))`
  const whole = db
    .prepare<[string], [number, number]>(copies)
    .raw()
    .all(json)
    .filter(([copy]) => partsOfCopies(db, [copy])[0]?.every(({ id }) => known.has(shortId(id))))
  return {
    works: [...new Set(whole.map(([, work]) => work))],
    photos: db.prepare<[string], number>(`SELECT id FROM photos WHERE id ${among}`).pluck().all(json),
  }
}
