import type { Db } from '../../lib/databases.ts'
import { fromHex } from '../../lib/hex.ts'
import type { Listed } from '../../shelf/in-worker.ts'
import { ENTRY_COLUMNS, entryOf, pathOf, type EntryRow } from '../file/entries.ts'
import { HAS_ID, listOf, topOf, type Entry, type List } from '../file/schema.ts'
import type { Block } from './block.ts'
import { readBlocks } from './blocks.ts'
import { likeliestKeys, MAX_TRIED, type Likely } from './matching.ts'
import { Merger, type Place } from './merger.ts'
import type { NameQuery } from './query.ts'
import { namedOf, scoreOf, shareAfter } from './score.ts'
import { correctionsOf, type Correction } from './typos.ts'
import { DOWNLOADED } from '../../../../shared/items.ts'

const WITH_TEXT: NameQuery = {
  groups: [],
  excluded: [],
  types: ['document', 'book', 'html'],
  size: null,
  years: null,
}

export interface Scope {
  readonly query: NameQuery
  /** Whose lists to search, if not everyone's. The own list's peer id is empty. */
  readonly peers: string[] | null
}

export interface NameHit {
  readonly entry: Listed
  /** As its owner numbers it. */
  readonly number: number
  readonly peerId: string
  readonly score: number
  readonly place: Place
  /** Every member who lists the same bytes, under any name. */
  readonly listedBy: string[]
  readonly isDownload?: boolean
}

interface Searched {
  readonly peerId: string
  readonly blocks: Block[]
}

function listsIn(db: Db, peers: Scope['peers']): Searched[] {
  const blocks = Map.groupBy(readBlocks(db), ({ first }) => listOf(first))
  return db
    .prepare<[], Pick<List, 'list' | 'peer_id'>>('SELECT list, peer_id FROM lists ORDER BY list')
    .all()
    .filter(({ peer_id }) => peers?.includes(peer_id) ?? true)
    .map(({ list, peer_id }) => ({ peerId: peer_id, blocks: blocks.get(list) ?? [] }))
}

/** One list's matches, best first. */
interface Queue {
  readonly peerId: string
  readonly rest: Iterator<Likely, undefined>
  next: Likely | undefined
  /** How many results it has given. */
  results: number
}

function queueOf({ peerId, blocks }: Searched, query: NameQuery): Queue {
  const rest = likeliestKeys(blocks, query)
  return { peerId, rest, next: rest.next().value, results: 0 }
}

/** Weighed as the final order will be, so that no member crowds out the others. */
function bestOf(queues: Queue[]): Queue | undefined {
  let [best, most] = [undefined as Queue | undefined, -1]
  for (const queue of queues) {
    const score = queue.next ? (queue.next.score + 1) * shareAfter(queue.results) : -1
    if (score > most) [best, most] = [queue, score]
  }
  return best
}

function listedOf(entry: Entry): Listed {
  const { kind, id, size, name, files, version, details } = entry
  return {
    kind,
    id,
    size,
    name,
    path: pathOf(entry),
    files,
    ...(details && { details }),
    ...(version > 0 && { version }),
  }
}

type Listing = { readonly key: number; readonly peer_id: string; readonly isDescribed: number }

/** One from each list that has the item. */
function copiesOf(db: Db, { kind, id, size }: Listed): Listing[] {
  const sql = `SELECT key, peer_id, details IS NOT NULL AS isDescribed FROM entries JOIN lists USING (list)
               WHERE ${HAS_ID} AND kind = @kind AND (kind = 'folder' OR size = @size) GROUP BY entries.list`
  return db.prepare<object, Listing>(sql).all({ kind, id: fromHex(id), size })
}

/** A work knows who has the same files, which saves a lookup in every list. */
function listersOf(db: Db, entry: Listed, { work }: Place, peerId: string): string[] {
  const [copy, other] = work?.copies.filter((one) => one.peerId === peerId) ?? []
  if (!work || !copy || other) return copiesOf(db, entry).map((one) => one.peer_id)
  return work.copies.filter(({ bytes }) => bytes === copy.bytes).map((one) => one.peerId)
}

/** The best matches. With `merges`, all the copies of a work count as one toward `limit`. */
export function findNames(
  db: Db,
  { query, peers, limit, merges }: Scope & { readonly limit: number; readonly merges: boolean },
): { hits: NameHit[]; isCut: boolean } {
  const read = db.prepare<[number], EntryRow>(`SELECT ${ENTRY_COLUMNS} FROM entries WHERE key = ?`)
  const merger = new Merger(db, query)
  const hits: NameHit[] = []
  const results = new Set<string>()
  const queues = listsIn(db, peers).map((list) => queueOf(list, query))
  for (let tried = 0, queue = bestOf(queues); queue; queue = bestOf(queues)) {
    if (++tried > MAX_TRIED) return { hits, isCut: true }
    const [peerId, key] = [queue.peerId, queue.next!.key]
    queue.next = queue.rest.next().value
    // The index lags behind the entries while many are stored.
    const row = merger.isCovered(key) ? undefined : read.get(key)
    const found = row && entryOf(row)
    const score = found ? scoreOf(found, query) : 0
    if (!found || score === 0) continue
    const place = merges ? merger.placeOf(key, found) : { result: String(key) }
    if (place.work && place.workScore) merger.cover(place.work, peerId)
    queue.results++
    if (results.add(place.result).size > limit) return { hits, isCut: true }
    const entry = listedOf(found)
    const listedBy = merges ? listersOf(db, entry, place, peerId) : []
    const isDownload = found.addedAt === DOWNLOADED
    hits.push({ entry, number: key - topOf(listOf(key)), peerId, score, place, listedBy, isDownload })
  }
  return { hits, isCut: false }
}

/** For a member's entries that were not found through the index. `isKnown` if its list here has them as they are. */
export function placeEntries(
  db: Db,
  {
    query,
    entries,
    peerId,
  }: { readonly query: NameQuery; readonly entries: Listed[]; readonly peerId: string },
): (Pick<NameHit, 'place' | 'listedBy'> & { readonly isKnown: boolean })[] {
  const merger = new Merger(db, query)
  return entries.map((entry) => {
    const copies = copiesOf(db, entry)
    const theirs = copies.find((copy) => copy.peer_id === peerId)
    return {
      place: merger.placeOf((theirs ?? copies[0])?.key, namedOf(entry)),
      listedBy: copies.map((copy) => copy.peer_id),
      isKnown: theirs !== undefined && (theirs.isDescribed === 1 || !entry.details),
    }
  })
}

export function findCorrections(db: Db, { query, peers }: Scope): Correction[] {
  return correctionsOf(
    listsIn(db, peers).flatMap(({ blocks }) => blocks),
    query,
  )
}

/** Those of the members whose lists have a document. */
export function withDocuments(db: Db, peers: string[]): string[] {
  return listsIn(db, peers)
    .filter(({ blocks }) => !likeliestKeys(blocks, WITH_TEXT).next().done)
    .map(({ peerId }) => peerId)
}
