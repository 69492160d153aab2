// What is read of the few works that are about to be suggested.
import { SECTION_OF } from '../../../../../shared/works.ts'
import type { Db } from '../../../lib/databases.ts'
import { LIST_SPAN } from '../../file/schema.ts'
import { keyOf } from '../identity/spelling.ts'
import { filesOfCopy, worksByNumber, type FoundWork } from '../library/read-works.ts'
import { NO_CREATOR } from '../tables/schema.ts'

const MAX_ALBUMS_READ = 50

const OWN_NAMESAKES = `SELECT own.kind, own.year FROM works CROSS JOIN works AS own INDEXED BY works_by_title USING (title_key)
  WHERE works.number = ? AND own.number != works.number AND own.whole_lists & 1
    AND (own.creator_key = works.creator_key OR '${NO_CREATOR}' IN (own.creator_key, works.creator_key))`
const OWN_ALBUMS = `SELECT copies.number FROM works CROSS JOIN works AS own USING (creator_key) CROSS JOIN copies ON work = own.number
  WHERE works.number = ? AND own.kind = 'album' AND own.lists & 1 AND home < ${LIST_SPAN} LIMIT ${MAX_ALBUMS_READ}`

/** Joining works must be sure, but leaving out a suggestion need not be: the user's "Dune" may be either film. */
function mayBeOwned(db: Db, { number, kind, title, creator, year }: FoundWork): boolean {
  if (kind === 'photos' || kind === 'document') return false
  const namesakes = db.prepare<[number], Pick<FoundWork, 'kind' | 'year'>>(OWN_NAMESAKES).all(number)
  const isSameYear = (other: number | null): boolean =>
    year === null || other === null || Math.abs(year - other) <= 1
  if (
    namesakes.some((own) => own.kind === kind && (SECTION_OF[kind] === 'documents' || isSameYear(own.year)))
  )
    return true
  if (kind !== 'song' || creator === null) return false
  return db
    .prepare<[number], number>(OWN_ALBUMS)
    .pluck()
    .all(number)
    .flatMap((copy) => filesOfCopy(db, copy))
    .some(({ stored, entry }) => keyOf(stored.title ?? entry.details?.title ?? '') === keyOf(title))
}

/** With their partial copies. Those that are gone are left out. */
export function candidatesByNumber(
  db: Db,
  numbers: readonly number[],
): { work: FoundWork; mayBeOwned: boolean }[] {
  return worksByNumber(db, numbers, true).map((work) => ({ work, mayBeOwned: mayBeOwned(db, work) }))
}

/** The user's works of which a member has a clearly better copy, newest first, with that copy's number. */
export function betterCopies(db: Db, limit: number): [work: number, copy: number][] {
  const sql =
    'SELECT number, better_copy FROM works WHERE better_copy IS NOT NULL ORDER BY number DESC LIMIT ?'
  return db.prepare<[number], [number, number]>(sql).raw().all(limit)
}
