import type { Db } from '../../lib/databases.ts'
import { fromHex } from '../../lib/hex.ts'
import type { Listed } from '../../shelf/in-worker.ts'
import { ENTRY_COLUMNS, entryOf, pathOf, type EntryRow } from '../file/entries.ts'
import { HAS_ID, listOf, topOf, type Entry, type List } from '../file/schema.ts'
import type { Block } from './block.ts'
import { readBlocks } from './blocks.ts'
import { likeliestKeys } from './matching.ts'
import { Merger, type Place } from './merger.ts'
import type { NameQuery } from './query.ts'
import { namedOf, scoreOf } from './score.ts'
import { correctionsOf, type Correction } from './typos.ts'

/** Of the index's matches. Most of the excess are further tracks of an album, or have a phrase's words apart. */
const MAX_TRIED = 4000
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

/** Each list's next best in turn, so that no member crowds out the others. */
function* inTurns(lists: Searched[], query: NameQuery): Generator<[peerId: string, key: number]> {
  const waiting = new Map(lists.map(({ peerId, blocks }) => [peerId, likeliestKeys(blocks, query)]))
  while (waiting.size > 0) {
    for (const [peerId, keys] of waiting) {
      const next = keys.next()
      if (next.done) waiting.delete(peerId)
      else yield [peerId, next.value]
    }
  }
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

function copiesOf(db: Db, { kind, id, size }: Listed): { key: number; peer_id: string }[] {
  const sql = `SELECT key, peer_id FROM entries JOIN lists USING (list)
               WHERE ${HAS_ID} AND kind = @kind AND (kind = 'folder' OR size = @size) GROUP BY entries.list`
  return db.prepare<object, { key: number; peer_id: string }>(sql).all({ kind, id: fromHex(id), size })
}

/** The best matches. With `merges`, all the copies of a work count as one toward `limit`. */
export function findNames(
  db: Db,
  { query, peers, limit, merges }: Scope & { readonly limit: number; readonly merges: boolean },
): { hits: NameHit[]; isCut: boolean } {
  const read = db.prepare<[number], EntryRow>(`SELECT ${ENTRY_COLUMNS} FROM entries WHERE key = ?`)
  const merger = new Merger(db, query)
  const hits: NameHit[] = []
  const results = new Set<string | number>()
  let tried = 0
  for (const [peerId, key] of inTurns(listsIn(db, peers), query)) {
    if (++tried > MAX_TRIED) return { hits, isCut: true }
    // The index lags behind the entries while many are stored.
    const row = merges && merger.isCovered(key) ? undefined : read.get(key)
    const found = row && entryOf(row)
    const score = found ? scoreOf(found, query) : 0
    if (!found || score === 0) continue
    const place = merger.placeOf(key, found)
    if (results.add(merges ? place.result : key).size > limit) return { hits, isCut: true }
    const entry = listedOf(found)
    const listedBy = merges ? copiesOf(db, entry).map((copy) => copy.peer_id) : []
    hits.push({ entry, number: key - topOf(listOf(key)), peerId, score, place, listedBy })
  }
  return { hits, isCut: false }
}

/** For entries that were not found here, but that any list may have too. */
export function placeEntries(
  db: Db,
  { query, entries }: { readonly query: NameQuery; readonly entries: Listed[] },
): Pick<NameHit, 'place' | 'listedBy'>[] {
  const merger = new Merger(db, query)
  return entries.map((entry) => {
    const copies = copiesOf(db, entry)
    return {
      place: merger.placeOf(copies[0]?.key, namedOf(entry)),
      listedBy: copies.map((copy) => copy.peer_id),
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
