import type { Page } from '../../../../../shared/api/common.ts'
import type { Counted, Photo } from '../../../../../shared/api/library.ts'
import type { Db } from '../../../lib/databases.ts'
import { listOf } from '../../file/schema.ts'
import { peersOf, photosWhere, type Condition, type Filters } from './filters.ts'
import { findWork, storedFilesOf, type Paging } from './read-works.ts'

export type PhotoFilters = Filters & { readonly album?: string }
/** The user's own peer id is empty among `holders`. */
export type FoundPhoto = Omit<Photo, 'link' | 'isVideo' | 'kind'> & { readonly folder: string | null }

const ENTRIES = `SELECT entry, lower(hex(entries.id)), size, name, details ->> 'width', details ->> 'height',
                   (SELECT name FROM entries AS folder WHERE folder.key = entries.parent)
                 FROM photo_entries JOIN entries ON key = entry WHERE photo_entries.id = ? LIMIT 100`
type EntryRow = [
  key: number,
  id: string,
  size: number,
  name: string,
  width: number | null,
  height: number | null,
  folder: string | null,
]

/** An album's photos are those of one copy, since another may hold the same shots at another size. */
function sourceOf(db: Db, filters: PhotoFilters): Condition {
  const { where, values } = photosWhere(db, filters)
  if (filters.album === undefined) return { where: `photos INDEXED BY photos_by_date WHERE ${where}`, values }
  const { copies = [] } = findWork(db, filters.album) ?? {}
  const isAtHand = (peerId: string): boolean => peerId === '' || filters.online.includes(peerId)
  const copy =
    copies.find(({ peerId }) => peerId === filters.member) ??
    copies.find(({ peerId, isWhole }) => isWhole && isAtHand(peerId)) ??
    copies[0]
  const ids = copy ? storedFilesOf(db, copy.number).map(({ photo }) => photo?.[0]) : []
  return {
    where: `photos NOT INDEXED WHERE id IN (SELECT value FROM json_each(?)) AND ${where}`,
    values: [JSON.stringify(ids), ...values],
  }
}

export function countMonths(db: Db, filters: PhotoFilters): Counted<string>[] {
  const { where, values } = sourceOf(db, filters)
  const sql = `SELECT printf('%04d-%02d', month / 100, month % 100) AS value, count(*) AS count
               FROM ${where} GROUP BY month ORDER BY month DESC`
  return db.prepare<unknown[], Counted<string>>(sql).all(...values)
}

export function listPhotos(db: Db, input: PhotoFilters & Paging): Page<FoundPhoto> {
  const { where, values } = sourceOf(db, input)
  const peers = peersOf(db)
  const page = `SELECT id, taken_at FROM ${where} ORDER BY month DESC, taken_at DESC, id DESC LIMIT ? OFFSET ?`
  const found = db
    .prepare<unknown[], [number, number]>(page)
    .raw()
    .all(...values, input.limit, input.offset)
  const rows = found.flatMap(([short, takenAt]): FoundPhoto[] => {
    const entries = db.prepare<[number], EntryRow>(ENTRIES).raw().all(short)
    const [first] = entries.toSorted(
      (a, b) => Number(a[4] === null) - Number(b[4] === null) || (a[3] < b[3] ? -1 : 1),
    )
    if (!first) return []
    const [, id, size, name, width, height, folder] = first
    const holders = new Set(
      entries.filter((entry) => entry[1] === id).flatMap(([key]) => peers.get(listOf(key)) ?? []),
    )
    const details = { takenAt, ...(width && height && { width, height }) }
    return [{ id, size, name, details, folder, holders: [...holders] }]
  })
  return {
    rows,
    total: db
      .prepare<unknown[], number>(`SELECT count(*) FROM ${where}`)
      .pluck()
      .get(...values)!,
  }
}
