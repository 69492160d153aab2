// Turns the library's filters into conditions on the tables.
import { SECTION_OF, WORK_KINDS, type Section, type WorkKind } from '../../../../../shared/works.ts'
import type { Db } from '../../../lib/databases.ts'
import { OWN_LIST } from '../../file/schema.ts'
import { keyOf } from '../identity/spelling.ts'
import { bitsOf, genreLine } from '../tables/schema.ts'
import { creatorKeyOf } from '../tables/works.ts'

/** Where what is on this disk differs from the own list: numbers of works, or short ids of photos. */
export interface DiskDifference {
  readonly gained: readonly number[]
  readonly lost: readonly number[]
}

/** Here the user's own peer id is the empty string, as in the table of lists. */
export interface Filters {
  readonly section?: Section
  readonly kind?: WorkKind
  readonly member?: string
  readonly creator?: string
  readonly genre?: string
  readonly years?: readonly [number, number]
  readonly have?: boolean
  readonly isAvailable?: boolean
  readonly online: readonly string[]
  /** Needed with `have` and `isAvailable`. */
  readonly disk?: DiskDifference
}

export interface Condition {
  readonly where: string
  readonly values: unknown[]
}

/** Peer ids by list. */
export function peersOf(db: Db): Map<number, string> {
  return new Map(db.prepare<[], [number, string]>('SELECT list, peer_id FROM lists').raw().all())
}

type Term = [sql: string, ...values: unknown[]] | false

function allOf(terms: Term[]): Condition {
  const given = terms.filter((term) => term !== false)
  return {
    where: given.map(([sql]) => sql).join(' AND ') || 'TRUE',
    values: given.flatMap((term) => term.slice(1)),
  }
}

/** Who has it. The plus sign keeps SQLite on the index that gives the order. */
function holdingTerms(db: Db, filters: Filters, key: string, wholeLists: string): Term[] {
  const { member, have, isAvailable = false, online, disk } = filters
  const bits = (peerIds: readonly string[]): number =>
    bitsOf([...peersOf(db)].filter(([, peerId]) => peerIds.includes(peerId)).map(([list]) => list))
  const among = `+${key} IN (SELECT value FROM json_each(?))`
  const onDisk = `((${wholeLists} & ${bitsOf([OWN_LIST])} OR ${among}) AND NOT ${among})`
  const difference = [JSON.stringify(disk?.gained ?? []), JSON.stringify(disk?.lost ?? [])]
  return [
    member !== undefined && ['lists & ?', bits([member])],
    have !== undefined && [have ? onDisk : `NOT ${onDisk}`, ...difference],
    isAvailable && [`(${wholeLists} & ? OR ${onDisk})`, bits(online), ...difference],
  ]
}

export function worksWhere(db: Db, filters: Filters): Condition {
  const { section, kind, creator, genre, years } = filters
  const kinds = WORK_KINDS.filter(
    (one) => (kind ?? one) === one && (section ?? SECTION_OF[one]) === SECTION_OF[one],
  )
  return allOf([
    kinds.length < WORK_KINDS.length && [`kind IN (${kinds.map((one) => `'${one}'`).join()})`],
    creator !== undefined && ['creator_key = ?', creatorKeyOf(creator)],
    genre !== undefined && ['instr(genres, ?)', genreLine(keyOf(genre))],
    years !== undefined && ['year BETWEEN ? AND ?', ...years],
    ...holdingTerms(db, filters, 'number', 'whole_lists'),
  ])
}

export function photosWhere(db: Db, filters: Filters): Condition {
  const { years } = filters
  return allOf([
    years !== undefined && ['+month BETWEEN ? AND ?', years[0] * 100, years[1] * 100 + 12],
    ...holdingTerms(db, filters, 'id', 'lists'),
  ])
}
