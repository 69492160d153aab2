import { hash } from 'node:crypto'
import type { Db } from '../../../lib/databases.ts'
import { listOf, OWN_LIST } from '../../file/schema.ts'
import { commonest } from '../grouping/copy.ts'
import { tidy } from '../names/common.ts'
import type { Identity } from '../identity/identity.ts'
import { joinCopies } from '../identity/join.ts'
import { keyOf, sortKeyOf } from '../identity/spelling.ts'
import { summaryOf, type Summary } from '../summary.ts'
import { DELETE_WORK, hashesOf } from './copies.ts'
import { bitsOf, genreLine, NO_CREATOR, type StoredAbout } from './schema.ts'
import type { Item } from '../../../../../shared/items.ts'
import { isClearlyBetter } from '../grouping/quality.ts'
import { tagOf, tagOfName } from '../tag.ts'

/** Only a list that was made to do harm links more copies than this. */
const MAX_JOINED_AT_ONCE = 10_000
/** Of one member, so that nobody's duplicates crowd out the others' copies. */
const MAX_COPIES_SHOWN = 8
const MAX_KEYS = 16

interface Joined {
  readonly number: number
  readonly work: number | null
  readonly bytes: string
  readonly about: StoredAbout
  readonly identity: Identity
  readonly sample: string[]
}

function readCopy(db: Db, number: number): Joined {
  const sql = 'SELECT work, bytes, about, identity FROM copies WHERE number = ?'
  const [work, bytes, json, identity] = db
    .prepare<[number], [number | null, string, string, string]>(sql)
    .raw()
    .get(number)!
  const about = JSON.parse(json) as StoredAbout
  return { number, work, bytes, about, identity: JSON.parse(identity) as Identity, sample: about.sample }
}

/** All the copies that can be reached from one, by shared keys and by the works that they were in. */
function copiesAround(db: Db, start: number): Joined[] {
  const numbers = new Set([start])
  const [hashes, works] = [new Set<number>(), new Set<number>()]
  const follow = (seen: Set<number>, value: number, sql: string): void => {
    if (seen.has(value) || numbers.size >= MAX_JOINED_AT_ONCE) return
    seen.add(value)
    for (const number of db.prepare<[number], number>(sql).pluck().all(value)) numbers.add(number)
  }
  const copies: Joined[] = []
  for (const number of numbers) {
    const copy = readCopy(db, number)
    copies.push(copy)
    for (const key of hashesOf(copy.bytes, copy.identity))
      follow(hashes, key, `SELECT copy FROM copy_keys WHERE hash = ? LIMIT ${MAX_JOINED_AT_ONCE}`)
    if (copy.work !== null)
      follow(works, copy.work, `SELECT number FROM copies WHERE work = ? LIMIT ${MAX_JOINED_AT_ONCE}`)
  }
  return copies
}

/** From its name where that is free, so that a renamed folder or a catalogue made anew mostly gives the same key. */
function newKey(db: Db, { kind, title, creator = '', year, whole }: Summary<Joined>): string {
  const { bytes, identity } = whole[0]!
  let seed = `${kind} ${keyOf(title)} ${keyOf(creator)} ${year} ${identity.isCommon || kind === 'photos' ? bytes : ''}`
  for (;;) {
    const key = hash('sha256', seed).slice(0, 16)
    if (db.prepare('SELECT 1 FROM work_keys WHERE key = ?').get(key) === undefined) return key
    seed = `${key} ${bytes} ${whole[0]!.number}`
  }
}

const SAVE = `INSERT INTO works VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET
  (kind, title, creator, year, genres, title_key, creator_key, added_at, lists, whole_lists, whole, partial,
   own_lists, better_copy) =
  (excluded.kind, excluded.title, excluded.creator, excluded.year, excluded.genres, excluded.title_key,
   excluded.creator_key, excluded.added_at, excluded.lists, excluded.whole_lists, excluded.whole, excluded.partial,
   excluded.own_lists, excluded.better_copy)`

export const creatorKeyOf = (creator: string | undefined): string =>
  creator ? sortKeyOf(creator).replaceAll(' ', '') : NO_CREATOR

const listOfCopy = ({ about }: Joined): number => listOf(about.lead)

/** `whole` are best first. */
function betterCopyAmong(whole: Joined[]): Joined | undefined {
  const own = whole.find((copy) => listOfCopy(copy) === OWN_LIST)
  const best = whole.find(({ about }) => !about.isDownload)
  return own && best && isClearlyBetter(best.about, own.about) ? best : undefined
}

function tagsOf(db: Db, { kind, title, creator, year, whole }: Summary<Joined>): string[] {
  const named =
    kind === 'roll' ? undefined : tagOfName({ kind, title, creator: creator ?? null, year: year ?? null })
  if (named !== undefined) return [named]
  const sql = 'SELECT kind, lower(hex(id)) AS id, size FROM entries WHERE key = ?'
  return whole
    .filter(({ about }) => about.isDownload)
    .flatMap(({ about }) => db.prepare<[number], Omit<Item, 'name'>>(sql).all(about.item))
    .map(tagOf)
}

function saveWork(db: Db, known: number | undefined, copies: Joined[]): number {
  const summary = summaryOf(copies)
  const { kind, title, creator, year, genres, whole, partial } = summary
  const shown = (some: Joined[]): string => {
    const kept = new Set(
      [...Map.groupBy(some, listOfCopy).values()].flatMap((own) => own.slice(0, MAX_COPIES_SHOWN)),
    )
    return JSON.stringify(some.filter((copy) => kept.has(copy)).map(({ number }) => number))
  }
  const earliest = (field: 'addedAt' | 'modifiedAt'): number =>
    copies.reduce(
      (time, { about }) => (about[field] > 0 && (time === 0 || about[field] < time) ? about[field] : time),
      0,
    )
  const key = known === undefined ? newKey(db, summary) : ''
  const { lastInsertRowid } = db.prepare(SAVE).run(
    known ?? null,
    key,
    kind,
    title,
    creator ?? null,
    year ?? null,
    genres
      .map(tidy)
      .map((genre) => genreLine(keyOf(genre), genre))
      .join(''),
    sortKeyOf(title),
    creatorKeyOf(creator),
    Math.floor(earliest('addedAt') || earliest('modifiedAt')),
    bitsOf(copies.map(listOfCopy)),
    bitsOf(whole.map(listOfCopy)),
    shown(whole),
    shown(partial),
    bitsOf(copies.filter(({ about }) => !about.isDownload).map(listOfCopy)),
    betterCopyAmong(whole)?.number ?? null,
  )
  const number = known ?? Number(lastInsertRowid)
  if (known === undefined) db.prepare('INSERT INTO work_keys VALUES (?, ?)').run(key, number)
  else db.prepare('DELETE FROM work_tags WHERE work = ?').run(number)
  for (const tag of tagsOf(db, summary))
    db.prepare('INSERT OR IGNORE INTO work_tags VALUES (?, ?)').run(tag, number)
  return number
}

/** Sorts a marked copy, and all that it could share a work with, into works again. Returns how many copies that took. */
export function rejoinAround(db: Db, start: number): number {
  const copies = copiesAround(db, start)
  const claimed = new Set<number | null>([null])
  /** By former work, the one that its copies are in now. */
  const successors = new Map<number, number>()
  for (const group of joinCopies(copies).toSorted((a, b) => b.length - a.length)) {
    const known = commonest(group.map(({ work }) => (claimed.has(work) ? undefined : work!)))
    const number = saveWork(db, known, group)
    claimed.add(number)
    for (const copy of group) {
      db.prepare('DELETE FROM marked_copies WHERE copy = ?').run(copy.number)
      if (copy.work === number) continue
      db.prepare('UPDATE copies SET work = ? WHERE number = ?').run(number, copy.number)
      if (copy.work !== null) successors.set(copy.work, number)
    }
  }
  for (const [former, number] of successors) {
    if (db.prepare('SELECT 1 FROM copies WHERE work = ?').get(former) !== undefined) continue
    const move = `UPDATE work_keys SET work = @number
                  WHERE work = @former AND (SELECT count(*) FROM work_keys WHERE work IN (@number, @former)) <= ${MAX_KEYS}`
    db.prepare(move).run({ number, former })
    for (const sql of DELETE_WORK) db.prepare(sql).run(former)
  }
  return copies.length
}
