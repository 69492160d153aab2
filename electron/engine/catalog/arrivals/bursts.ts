// What members have added or edited lately, from the times in their lists.
import type { Item } from '../../../../shared/items.ts'
import { SECTION_OF, type WorkKind } from '../../../../shared/works.ts'
import type { Db } from '../../lib/databases.ts'
import { OWN_LIST } from '../file/schema.ts'
import { peersOf } from '../works/library/filters.ts'
import { albumIn, isPhoto } from '../works/suggesting/find-works.ts'

/** Changes with less time between them are one burst. */
const BURST_GAP_MS = 3_600_000
const MAX_FILES_READ = 10_000

export interface Arrival {
  readonly kind: WorkKind | 'photo' | 'file'
  readonly at: number
  /** Its newest file. */
  readonly file: Item
  readonly work?: number
  /** How many files of the work came. */
  readonly files: number
}

export interface Burst {
  readonly peerId: string
  readonly event: 'added' | 'changed'
  readonly at: number
  readonly startedAt: number
  readonly counts: Partial<Record<Arrival['kind'], number>>
  /** There were more than were counted. */
  readonly isCut: boolean
  /** The newest few. */
  readonly arrivals: Arrival[]
}

interface Row extends Omit<Item, 'kind'> {
  readonly key: number
  readonly parent: number
  readonly addedAt: number
  readonly editedAt: number
  readonly role: string | null
  readonly work: number | null
  readonly workKind: WorkKind | null
}

const LATEST = 'max(entries.added_at, edited_at)'
/** For `lookUp`, so that a circle with no news needs no thread. */
export const HAS_ARRIVALS = `SELECT 1 FROM lists CROSS JOIN entries INDEXED BY entries_by_arrival USING (list)
  WHERE list != ${OWN_LIST} AND ${LATEST} > 0 AND ${LATEST} >= @since LIMIT 1`
const RECENT = `SELECT entries.key, parent, lower(hex(id)) AS id, size, name, entries.added_at AS addedAt, edited_at AS editedAt,
    role, work, works.kind AS workKind
  FROM entries INDEXED BY entries_by_arrival LEFT JOIN copy_entries ON entry = entries.key
    LEFT JOIN copies ON copies.number = copy LEFT JOIN works ON works.number = work
  WHERE list = ? AND ${LATEST} > 0 AND ${LATEST} BETWEEN ? AND ? AND entries.kind = 'file' AND size > 0
  ORDER BY ${LATEST} DESC LIMIT ${MAX_FILES_READ}`

/** Newest first, in runs with no long gap. */
export function inBursts<Timed extends { readonly at: number }>(all: readonly Timed[]): Timed[][] {
  const bursts: Timed[][] = []
  for (const one of all.toSorted((a, b) => b.at - a.at)) {
    const burst = bursts.at(-1)
    if (burst && burst.at(-1)!.at - one.at <= BURST_GAP_MS) burst.push(one)
    else bursts.push([one])
  }
  return bursts
}

function eachWorkOnce(arrivals: Arrival[]): Arrival[] {
  const same = Map.groupBy(arrivals, ({ work, file }) => work ?? file.id)
  return [...same.values()].map((files) => ({ ...files[0]!, files: files.length }))
}

function arrivalsOf(db: Db, rows: Row[], since: number): Record<Burst['event'], Arrival[]> {
  const arrivals: Record<Burst['event'], Arrival[]> = { added: [], changed: [] }
  const albums = new Map<number, number | undefined>()
  for (const { key, parent, addedAt, editedAt, role, work, workKind, ...item } of rows) {
    if (role !== null && role !== 'part') continue
    let what: Pick<Arrival, 'kind' | 'work'> = { kind: workKind ?? 'file', work: work ?? undefined }
    if (role === null && isPhoto(db, key, item.id)) {
      if (!albums.has(parent)) albums.set(parent, albumIn(db, parent))
      what = { kind: albums.get(parent) === undefined ? 'photo' : 'photos', work: albums.get(parent) }
    }
    const arrival = { ...what, file: { ...item, kind: 'file' as const }, files: 1 }
    if (addedAt >= since) arrivals.added.push({ ...arrival, at: addedAt })
    // New tags on a song are no news, nor is the saving of a document that has only just come.
    const isRevised =
      workKind !== null && SECTION_OF[workKind] === 'documents' && editedAt - addedAt > BURST_GAP_MS
    if (isRevised) arrivals.changed.push({ ...arrival, at: editedAt })
  }
  return arrivals
}

/** Of every member's list, between two times on that member's clock. */
export function recentBursts(
  db: Db,
  { since, until, listed }: Record<'since' | 'until' | 'listed', number>,
): Burst[] {
  return [...peersOf(db)].flatMap(([list, peerId]) => {
    if (list === OWN_LIST) return []
    const rows = db.prepare<number[], Row>(RECENT).all(list, since, until)
    const arrivals = arrivalsOf(db, rows, since)
    return (['added', 'changed'] as const).flatMap((event) =>
      inBursts(arrivals[event]).map((files, place, all): Burst => {
        const burst = eachWorkOnce(files)
        const counts: Burst['counts'] = {}
        for (const { kind } of burst) counts[kind] = (counts[kind] ?? 0) + 1
        const isCut = rows.length === MAX_FILES_READ && place === all.length - 1
        return {
          peerId,
          event,
          at: files[0]!.at,
          startedAt: files.at(-1)!.at,
          counts,
          isCut,
          arrivals: burst.slice(0, listed),
        }
      }),
    )
  })
}
