// All works as columns of numbers, which cross to the main thread cheaply and are ranked there.
import { crc32 } from 'node:zlib'
import { SECTION_OF, SECTIONS, WORK_KINDS, type WorkKind } from '../../../../../shared/works.ts'
import type { Db } from '../../../lib/databases.ts'
import { OWN_LIST } from '../../file/schema.ts'
import { keyOf, withArticleFirst } from '../identity/spelling.ts'
import { peersOf } from '../library/filters.ts'
import { bitsOf, genresIn, hasList, NO_CREATOR } from '../tables/schema.ts'
import { creatorKeyOf } from '../tables/works.ts'

const VARIOUS = new Set(['Various', 'Various Artists', 'VA', 'Unknown', 'Unknown Artist'].map(creatorKeyOf))
const SUBTITLE = /(?::| -| and the) .*/i
const SEQUEL_NUMBER = /,? (?:(?:part|vol\.?|volume|episode) )?(?:[1-9]|i{2,3}|iv|vi{0,3})$/i

export interface Genre {
  readonly section: number
  readonly key: string
  readonly name: string
}

export interface WorkTable {
  /** Ascending. A work's place here is its column. */
  readonly numbers: Int32Array
  /** Places in `WORK_KINDS` and `SECTIONS`. */
  readonly kinds: Uint8Array
  readonly sections: Uint8Array
  /** 0 if unknown. */
  readonly years: Uint16Array
  readonly addedAt: Float64Array
  /** Works of one artist, author or series have one place in `groupHashes`. -1 if there is none. */
  readonly groups: Int32Array
  readonly groupHashes: Uint32Array
  /** A season's number. For a film, 1 if its title has a number or a subtitle. */
  readonly positions: Uint8Array
  /** Places in `genreSets`, whose numbers are places in `genres`. */
  readonly genreSetOf: Int32Array
  readonly genreSets: number[][]
  readonly genres: Genre[]
  /** 1 if the own list has a part of it, and 2 if all. */
  readonly held: Uint8Array
  /** By peer id, which is empty for the user: what is on that shelf and did not come by a download. */
  readonly shelves: Map<string, Int32Array>
}

type Row = [
  number: number,
  kind: WorkKind,
  year: number | null,
  addedAt: number,
  name: string,
  genres: string,
  held: number,
  ownLists: number,
]

const ROWS = `SELECT number, kind, year, added_at,
  CASE kind WHEN 'film' THEN title WHEN 'season' THEN creator_key || char(10) || title ELSE creator_key END,
  genres, (lists & ${bitsOf([OWN_LIST])}) + (whole_lists & ${bitsOf([OWN_LIST])}), own_lists FROM works`

const hashOfGroup = (kind: WorkKind, key: string): number => crc32(`${SECTION_OF[kind]} ${key}`)

/** As in `groupHashes`. */
export function groupHashOf(kind: WorkKind, creator: string): number {
  return hashOfGroup(kind, creatorKeyOf(creator))
}

/** A plain document's author is often the name of an account or a program. */
function groupOf(kind: WorkKind, name: string): [hash: number | undefined, position: number] {
  if (kind === 'film') {
    const title = withArticleFirst(name)
    const stem = title.replace(SUBTITLE, '').replace(SEQUEL_NUMBER, '')
    return [crc32(`film ${keyOf(stem)}`), Number(stem !== title)]
  }
  const [key = NO_CREATOR, title = ''] = kind === 'season' ? name.split('\n') : [name]
  if (key === NO_CREATOR || VARIOUS.has(key) || kind === 'document' || kind === 'photos')
    return [undefined, 0]
  return [hashOfGroup(kind, key), Math.min(255, Number(/\d+$/.exec(title)?.[0] ?? 0))]
}

function placeIn<Key>(places: Map<Key, number>, key: Key): number {
  return places.get(key) ?? places.set(key, places.size).size - 1
}

export function readWorkTable(db: Db): WorkTable {
  const rows = db.prepare<[], Row>(ROWS).raw().all()
  const { length } = rows
  const [numbers, groups, genreSetOf] = [
    new Int32Array(length),
    new Int32Array(length),
    new Int32Array(length),
  ]
  const [kinds, sections] = [new Uint8Array(length), new Uint8Array(length)]
  const [positions, held] = [new Uint8Array(length), new Uint8Array(length)]
  const [years, addedAt] = [new Uint16Array(length), new Float64Array(length)]
  const [groupPlaces, setPlaces] = [new Map<number, number>(), new Map<string, number>()]
  for (const [column, [number, kind, year, added, name, genres, holding]] of rows.entries()) {
    const [group, position] = groupOf(kind, name)
    numbers[column] = number
    kinds[column] = WORK_KINDS.indexOf(kind)
    sections[column] = SECTIONS.indexOf(SECTION_OF[kind])
    years[column] = year ?? 0
    addedAt[column] = added
    groups[column] = group === undefined ? -1 : placeIn(groupPlaces, group)
    positions[column] = position
    genreSetOf[column] = placeIn(setPlaces, `${sections[column]}${genres}`)
    held[column] = holding
  }

  const genres: Genre[] = []
  const genrePlaces = new Map<string, number>()
  const genreSets = [...setPlaces.keys()].map((lines) =>
    genresIn(lines).map((genre) => {
      const place = placeIn(genrePlaces, lines[0] + genre.key)
      genres[place] ??= { ...genre, section: Number(lines[0]) }
      return place
    }),
  )
  const shelves = new Map<string, Int32Array>()
  for (const [list, peerId] of peersOf(db)) {
    const columns: number[] = []
    for (let column = 0; column < length; column++) if (hasList(rows[column]![7], list)) columns.push(column)
    shelves.set(peerId, Int32Array.from(columns))
  }
  const groupHashes = Uint32Array.from(groupPlaces.keys())
  const ofEach = { numbers, kinds, sections, years, addedAt, groups, positions, genreSetOf, held }
  return { ...ofEach, groupHashes, genreSets, genres, shelves }
}
