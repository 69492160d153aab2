// From items and tags to works.
import { itemKey, type Item } from '../../../../../shared/items.ts'
import { Selection } from '../../../../../shared/selection.ts'
import type { Db } from '../../../lib/databases.ts'
import { fromHex } from '../../../lib/hex.ts'
import { HAS_ID } from '../../file/schema.ts'
import { peersOf } from '../library/filters.ts'
import { readWork, worksByNumber, type FoundCopy, type FoundWork } from '../library/read-works.ts'
import { hasList, shortId } from '../tables/schema.ts'
import type { NamedItem } from '../tag.ts'

/** A folder with more is a library, and to take it is not to choose each. */
const MAX_WORKS_IN_FOLDER = 20
const MAX_ENTRIES_WALKED = 3000

export interface ItemWorks {
  /** `part`: a piece of a work that is not whole here, or a photo in no album. `other`: nothing to do with works. */
  readonly is: 'works' | 'library' | 'part' | 'other'
  /** Each is the user's own copy, if that has the same bytes. */
  readonly works: { readonly number: number; readonly item: NamedItem }[]
}

interface CopyRow {
  readonly work: number
  readonly bytes: string
  readonly size: number
  readonly lead: number
}

const COPY = `SELECT work, bytes, about ->> 'size' AS size, about ->> 'lead' AS lead FROM`
const OF_FILE = `${COPY} copy_entries JOIN copies ON number = copy WHERE entry = ? AND work IS NOT NULL`
const OF_PHOTO = `${COPY} copies WHERE home = ? AND about ->> 'kind' = 'photos' AND work IS NOT NULL`
const IN_FOLDER = `WITH RECURSIVE below (key, kind) AS (SELECT ?, 'folder' UNION ALL
    SELECT entries.key, entries.kind FROM below JOIN entries ON parent = below.key WHERE below.kind = 'folder'
    LIMIT ${MAX_ENTRIES_WALKED})
  ${COPY} below CROSS JOIN copies ON home = key WHERE kind = 'folder' AND work IS NOT NULL LIMIT ${MAX_ENTRIES_WALKED}`
const PATH = `SELECT above.path || '/' || entries.name FROM entries JOIN entries AS above ON above.key = entries.parent
              WHERE entries.key = ?`

export function isPhoto(db: Db, key: number, id: string): boolean {
  return (
    db.prepare('SELECT 1 FROM photo_entries WHERE id = ? AND entry = ?').get(shortId(id), key) !== undefined
  )
}

/** The work of the photo album that is in a folder. */
export function albumIn(db: Db, folder: number): number | undefined {
  return db.prepare<[number], CopyRow>(OF_PHOTO).get(folder)?.work
}

function namedCopy({ kind, title, creator, year, genres }: FoundWork, { item, only }: FoundCopy): NamedItem {
  return { ...item, work: { kind, title, creator, year, genres, ...(only && { only }) } }
}

type Asked = Omit<Item, 'name'> & { readonly only?: readonly string[] }

function copiesOf(db: Db, { kind, id, size, only }: Asked): CopyRow[] | ItemWorks['is'] {
  const sql = `SELECT key, parent, size, files, path FROM entries
               WHERE ${HAS_ID} AND kind = @kind AND (kind = 'folder' OR size = @size) ORDER BY list LIMIT 1`
  type Row = Record<'key' | 'parent' | 'size' | 'files', number> & { path: string }
  const entry = db.prepare<object, Row>(sql).get({ kind, id: fromHex(id), size })
  if (!entry) return 'other'
  const read = (query: string, key: number): CopyRow[] => db.prepare<[number], CopyRow>(query).all(key)
  if (kind === 'file') {
    const isOfAlbum = isPhoto(db, entry.key, id)
    const copies = isOfAlbum ? read(OF_PHOTO, entry.parent) : read(OF_FILE, entry.key)
    return copies.length > 0 ? copies : isOfAlbum ? 'part' : 'other'
  }
  const selection = only && new Selection(only)
  const pathOf = (key: number): string =>
    db
      .prepare<[number], string>(PATH)
      .pluck()
      .get(key)
      ?.slice(entry.path.length + 1) ?? ''
  const copies = read(IN_FOLDER, entry.key).filter(({ lead }) => selection?.has(pathOf(lead), 'file') ?? true)
  if (!only && entry.files >= MAX_ENTRIES_WALKED && copies.length !== 1) return 'library'
  // A program's folder is not its manuals.
  const isMostlyWorks = only ?? 2 * copies.reduce((sum, copy) => sum + copy.size, 0) >= entry.size
  if (copies.length === 0 || !isMostlyWorks) return 'other'
  return copies.length > MAX_WORKS_IN_FOLDER ? 'library' : copies
}

export function worksOfItems(db: Db, items: readonly Asked[]): ItemWorks[] {
  const peers = peersOf(db)
  return items.map((item) => {
    const copies = copiesOf(db, item)
    if (typeof copies === 'string') return { is: copies, works: [] }
    const found = copies.flatMap(({ work: number, bytes }) => {
      const work = readWork(db, peers, number, true)
      const same = work?.copies.filter((copy) => copy.bytes === bytes) ?? []
      const copy =
        same.find((one) => one.peerId === '') ??
        same.find((one) => itemKey(one.item) === itemKey(item)) ??
        same[0]
      return work && copy ? { number, item: namedCopy(work, copy), isWhole: copy.isWhole } : []
    })
    const whole = found.filter(({ isWhole }) => isWhole)
    const works = (whole.length > 0 ? whole : found).map(({ isWhole: _isWhole, ...work }) => work)
    return { is: whole.length > 0 ? 'works' : 'part', works }
  })
}

/** For each tag, the works that have it by their name or by a downloaded copy, with the members who list them. */
export function worksOfTags(db: Db, tags: readonly string[]): { number: number; holders: string[] }[][] {
  const peers = [...peersOf(db)]
  const sql = 'SELECT number, lists FROM work_tags JOIN works ON number = work WHERE tag = ?'
  const read = db.prepare<[string], [number, number]>(sql).raw()
  return tags.map((tag) =>
    read.all(tag).map(([number, lists]) => ({
      number,
      holders: peers.filter(([list]) => hasList(lists, list)).map(([, peerId]) => peerId),
    })),
  )
}

/** The newest on the own shelf that did not come by a download. */
export function ownWorks(db: Db, limit: number): NamedItem[] {
  const sql = `SELECT number FROM works INDEXED BY works_by_age WHERE whole_lists & 1 AND own_lists & 1
               AND kind NOT IN ('document', 'photos') ORDER BY added_at DESC, key LIMIT ?`
  return worksByNumber(db, db.prepare<[number], number>(sql).pluck().all(limit)).flatMap((work) => {
    const copy = work.copies.find(({ peerId, isDownload }) => peerId === '' && !isDownload)
    return copy ? namedCopy(work, copy) : []
  })
}
