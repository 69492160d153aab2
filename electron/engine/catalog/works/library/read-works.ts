// The library's questions about works, as the catalogue's thread answers them.
import type { Page } from '../../../../../shared/api/common.ts'
import type { Counted } from '../../../../../shared/api/library.ts'
import type { Item } from '../../../../../shared/items.ts'
import { SECTION_OF, type Section, type WorkKind, type WorkOrder } from '../../../../../shared/works.ts'
import type { Db } from '../../../lib/databases.ts'
import { ENTRY_COLUMNS, entryOf, type EntryRow } from '../../file/entries.ts'
import { listOf, type Entry } from '../../file/schema.ts'
import { commonest } from '../grouping/copy.ts'
import { genresIn, NO_CREATOR, type StoredAbout, type StoredFile } from '../tables/schema.ts'
import { peersOf, worksWhere, type Filters } from './filters.ts'

type FileId = Pick<Item, 'id' | 'size'>
export interface Paging {
  readonly offset: number
  readonly limit: number
}

/** One member's copy. */
export interface FoundCopy extends Pick<
  StoredAbout,
  'quality' | 'parts' | 'size' | 'isOutline' | 'isDownload'
> {
  readonly number: number
  readonly bytes: string
  /** Empty for the user's own. */
  readonly peerId: string
  readonly isWhole: boolean
  readonly item: Item
  /** Unless it is all of `item`. */
  readonly only?: string[]
  readonly lead: FileId
  readonly picture?: FileId
}

export interface FoundWork {
  readonly number: number
  readonly key: string
  readonly kind: WorkKind
  readonly title: string
  readonly creator: string | null
  readonly year: number | null
  readonly genres: string[]
  readonly addedAt: number
  readonly opening?: string
  readonly isScan?: boolean
  /** Best first, and never empty. */
  readonly copies: FoundCopy[]
}

type WorkRow = Omit<FoundWork, 'genres' | 'copies'> & Record<'genres' | 'whole' | 'partial', string>

const ORDERS: Record<WorkOrder, [index: string, columns: string]> = {
  creator: ['works_by_creator', 'creator_key, year, title_key, key'],
  title: ['works_by_title', 'title_key, key'],
  year: ['works_by_year', 'year DESC, title_key, key'],
  newest: ['works_by_age', 'added_at DESC, key'],
}

const COPY = `SELECT bytes, about, only FROM copies WHERE number = ? AND work = ?`
const ITEM = 'SELECT kind, lower(hex(id)), size, name, files FROM entries WHERE key = ?'

/** The paths of a copy's files below its folder. */
function linesOf(db: Db, copy: number, folder: number): string[] {
  const sql = `SELECT substr(above.path || '/' || entries.name, length(top.path) + 2)
               FROM copies, json_each(copies.files) AS file CROSS JOIN entries ON entries.key = file.value ->> 'key'
               CROSS JOIN entries AS above ON above.key = entries.parent CROSS JOIN entries AS top ON top.key = @folder
               WHERE number = @copy`
  return db.prepare<object, string>(sql).pluck().all({ copy, folder })
}

/** Nothing, if its entries are gone and the works have yet to follow. */
function readCopy(
  db: Db,
  peers: Map<number, string>,
  work: number,
  number: number,
  isWhole: boolean,
): [FoundCopy, number] | undefined {
  const [bytes, json, only] =
    db.prepare<number[], [string, string, string | null]>(COPY).raw().get(number, work) ?? []
  if (bytes === undefined) return undefined
  const about = JSON.parse(json!) as StoredAbout
  const entry = (key: number): [Item['kind'], string, number, string, number] | undefined =>
    db.prepare<[number], [Item['kind'], string, number, string, number]>(ITEM).raw().get(key)
  const top = entry(about.item)
  const lead = about.lead === about.item ? top : entry(about.lead)
  const peerId = peers.get(listOf(about.item))
  if (!top || !lead || peerId === undefined) return undefined
  const picture =
    about.picture === about.lead ? lead : about.picture === undefined ? undefined : entry(about.picture)
  const [kind, id, , name, files] = top
  const { quality, parts, size, isOutline, isDownload, fileCount } = about
  const copy = {
    number,
    bytes,
    peerId,
    isWhole,
    quality,
    parts,
    size,
    isOutline,
    isDownload,
    item: { kind, id, size, name },
    only:
      files === fileCount || isOutline
        ? undefined
        : only
          ? (JSON.parse(only) as string[])
          : linesOf(db, number, about.item),
    lead: { id: lead[1], size: lead[2] },
    picture: picture && { id: picture[1], size: picture[2] },
  }
  return [copy, about.lead]
}

export function readWork(
  db: Db,
  peers: Map<number, string>,
  number: number,
  withPartial = false,
): FoundWork | undefined {
  const sql = `SELECT number, key, kind, title, creator, year, genres, added_at AS addedAt, whole, partial
               FROM works WHERE number = ?`
  const found = db.prepare<[number], WorkRow>(sql).get(number)
  if (!found) return undefined
  const { whole, partial, genres, ...row } = found
  const read = (list: string, isWhole: boolean): [FoundCopy, number][] =>
    (JSON.parse(list) as number[])
      .map((copy) => readCopy(db, peers, number, copy, isWhole))
      .filter((copy) => copy !== undefined)
  const copies = read(whole, true)
  if (copies.length === 0) return undefined
  const text = `SELECT details ->> 'opening', details ->> 'isScan' FROM entries WHERE key = ?`
  const [opening, isScan] =
    SECTION_OF[row.kind] === 'documents'
      ? db.prepare<[number], [string | null, number | null]>(text).raw().get(copies[0]![1])!
      : []
  return {
    ...row,
    genres: genresIn(genres).map(({ name }) => name),
    ...(opening && { opening }),
    ...(isScan === 1 && { isScan: true }),
    copies: [...copies, ...(withPartial ? read(partial, false) : [])].map(([copy]) => copy),
  }
}

/** Those that are gone are left out. */
export function worksByNumber(db: Db, numbers: readonly number[], withPartial = false): FoundWork[] {
  const peers = peersOf(db)
  return numbers.flatMap((number) => readWork(db, peers, number, withPartial) ?? [])
}

export function countSections(db: Db): Record<Section, number> {
  const counts = { music: 0, films: 0, photos: 0, documents: 0 }
  const sql = 'SELECT kind, count(*) FROM works GROUP BY kind'
  for (const [kind, count] of db.prepare<[], [WorkKind, number]>(sql).raw().all())
    counts[SECTION_OF[kind]] += count
  if (counts.photos === 0 && db.prepare('SELECT 1 FROM photos').get()) counts.photos = 1
  return counts
}

export function listWorks(db: Db, input: Filters & Paging & { readonly sort: WorkOrder }): Page<FoundWork> {
  const { where, values } = worksWhere(db, input)
  const [index, order] = ORDERS[input.sort]
  const isOneCreator = input.creator !== undefined
  const page = `SELECT number FROM works INDEXED BY ${isOneCreator ? ORDERS.creator[0] : index}
                WHERE ${where} ORDER BY ${order} LIMIT ? OFFSET ?`
  const numbers = db
    .prepare<unknown[], number>(page)
    .pluck()
    .all(...values, input.limit, input.offset)
  const count = `SELECT count(*) FROM works INDEXED BY ${isOneCreator ? ORDERS.creator[0] : 'works_by_kind'} WHERE ${where}`
  const rows = worksByNumber(db, numbers)
  return {
    rows,
    total:
      db
        .prepare<unknown[], number>(count)
        .pluck()
        .get(...values)! -
      numbers.length +
      rows.length,
  }
}

/** Each list leaves out its own filter, so that the other choices stay on offer. */
export function countFacets(
  db: Db,
  filters: Filters,
): { genres: Counted<string>[]; years: Counted<number>[] } {
  const counted = <Value>(column: string, index: string, without: Partial<Filters>): [Value, number][] => {
    const { where, values } = worksWhere(db, { ...filters, ...without })
    const grouped = column === 'genres' ? 'kind, genres' : column
    const sql = `SELECT ${column}, count(*) FROM works INDEXED BY ${index} WHERE ${where} GROUP BY ${grouped}`
    return db
      .prepare<unknown[], [Value, number]>(sql)
      .raw()
      .all(...values)
  }
  const genres = new Map<string, { spellings: string[]; count: number }>()
  for (const [lines, count] of counted<string>('genres', 'works_by_kind', { genre: undefined }))
    for (const { key, name } of genresIn(lines)) {
      const genre = genres.get(key) ?? genres.set(key, { spellings: [], count: 0 }).get(key)!
      genre.spellings.push(name)
      genre.count += count
    }
  return {
    genres: [...genres.values()]
      .map(({ spellings, count }) => ({ value: commonest(spellings)!, count }))
      .toSorted((a, b) => b.count - a.count || (a.value < b.value ? -1 : 1))
      .slice(0, 200),
    years: counted<number | null>('year', 'works_by_year', { years: undefined })
      .flatMap(([value, count]) => (value === null ? [] : { value, count }))
      .toSorted((a, b) => b.value - a.value),
  }
}

export interface FoundCreator {
  readonly name: string
  readonly works: number
  /** One of their works that has a picture, if one of the first does. */
  readonly pictured?: FoundWork
}

export function listCreators(db: Db, input: Filters & Paging): Page<FoundCreator> {
  const { where, values } = worksWhere(db, input)
  const from = `FROM works INDEXED BY works_by_creator WHERE ${where}`
  const grouped = `SELECT creator_key, count(*) ${from} AND creator_key != '${NO_CREATOR}' GROUP BY creator_key`
  const page = db.prepare<unknown[], [string, number]>(`${grouped} LIMIT ? OFFSET ?`).raw()
  const firstWorks = db
    .prepare<unknown[], [number, string]>(`SELECT number, creator ${from} AND creator_key = ? LIMIT 3`)
    .raw()
  const peers = peersOf(db)
  const rows = page.all(...values, input.limit, input.offset).map(([key, works]): FoundCreator => {
    const first = firstWorks.all(...values, key)
    const pictured = first
      .values()
      .map(([number]) => readWork(db, peers, number))
      .find((work) => work?.copies.some(({ picture }) => picture))
    return { name: commonest(first.map(([, name]) => name))!, works, pictured }
  })
  return {
    rows,
    total: db
      .prepare<unknown[], number>(`SELECT count(*) FROM (${grouped})`)
      .pluck()
      .get(...values)!,
  }
}

/** With its partial copies too. */
export function findWork(db: Db, key: string): FoundWork | undefined {
  const number = db.prepare<[string], number>('SELECT work FROM work_keys WHERE key = ?').pluck().get(key)
  return number === undefined ? undefined : readWork(db, peersOf(db), number, true)
}

export function storedFilesOf(db: Db, copy: number): StoredFile[] {
  const json = db.prepare<[number], string>('SELECT files FROM copies WHERE number = ?').pluck().get(copy)
  return JSON.parse(json ?? '[]') as StoredFile[]
}

function entryAt(db: Db, key: number): Entry | undefined {
  const row = db.prepare<[number], EntryRow>(`SELECT ${ENTRY_COLUMNS} FROM entries WHERE key = ?`).get(key)
  return row && entryOf(row)
}

export function filesOfCopy(db: Db, copy: number): { stored: StoredFile; entry: Entry }[] {
  return storedFilesOf(db, copy).flatMap((stored) => {
    const entry = entryAt(db, stored.key)
    return entry ? { stored, entry } : []
  })
}

/** Where an entry stands in its work. A folder that holds just one copy has no role. */
export interface Place {
  /** For `worksByNumber`. */
  readonly work: number
  readonly role: StoredFile['role'] | null
  /** The same for one track or episode in every copy. */
  readonly part: string | null
}

export function placeOf(db: Db, entry: number): Place | undefined {
  const sql = `SELECT work, role, part FROM copy_entries JOIN copies ON number = copy WHERE entry = ? AND work IS NOT NULL`
  return db.prepare<[number], Place>(sql).get(entry)
}
