import { hash } from 'node:crypto'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import type { Db } from '../../lib/databases.ts'
import { randomFrom } from '../../lib/random.ts'
import { SCHEMA } from '../file/indexes.ts'
import { ListWriter, type NewEntry } from '../file/list-writer.ts'
import { LIST_SPAN, type List } from '../file/schema.ts'
import { rememberStatements } from '../../store/in-worker.ts'
import { pack, type Batch } from './batch.ts'
import { BOUNDS, MAX_TOMBSTONES, MAX_UNPACKED_BYTES, type Bounds } from './bounds.ts'
import { START, storeBatch } from './copies.ts'
import { emptyBatch, readBatch } from './differences.ts'
import { finishOwnList } from './own-list.ts'

const open = (bytes?: Buffer) =>
  rememberStatements(bytes ? new Database(bytes) : new Database(':memory:').exec(SCHEMA))
const listIn = (db: Db, peerId: string) =>
  db.prepare<[string], List>('SELECT * FROM lists WHERE peer_id = ?').get(peerId)

function entry(number: number, parent: number, name: string, more: Partial<NewEntry> = {}): NewEntry {
  const kind = name.includes('.') ? 'file' : 'folder'
  const fixed = {
    seq: 0,
    size: 1,
    files: 1,
    version: 0,
    modifiedAt: 0,
    addedAt: 0,
    editedAt: 0,
    details: undefined,
  }
  return { number, parent, kind, name, id: hash('sha256', name), ...fixed, ...more }
}

function publish(db: Db, change: (writer: ListWriter) => void, epoch = 1) {
  const writer = new ListWriter(db, '')
  change(writer)
  finishOwnList(db, writer, epoch, '')
  return db
}

const ownerOf = (entries: NewEntry[]) =>
  publish(open(), (writer) => entries.forEach((one) => writer.put(one)))

function rowsOf(db: Db, peerId: string) {
  const columns = `key % ${LIST_SPAN}, parent % ${LIST_SPAN}, kind, hex(id), size, name, path, details`
  const sql = `SELECT ${columns} FROM entries WHERE list = ? ORDER BY key`
  return db
    .prepare<[number], unknown[]>(sql)
    .raw()
    .all(listIn(db, peerId)?.list ?? -1)
}

const namesOf = (db: Db, peerId: string) => rowsOf(db, peerId).map((row) => row[5])

function pull(member: Db, owner: Db, { peerId = 'ann', limit = 1000, bounds = BOUNDS } = {}) {
  const from = listIn(member, peerId) ?? START
  const batch = readBatch(owner, { ...from, limit })
  storeBatch(member, { peerId, from, batch, bounds })
  return batch
}

function pullAll(member: Db, owner: Db, options: { peerId?: string; limit?: number; bounds?: Bounds } = {}) {
  const batches = [pull(member, owner, options)]
  while (listIn(member, options.peerId ?? 'ann')!.since !== batches.at(-1)!.head) {
    expect(batches.length).toBeLessThan(500)
    batches.push(pull(member, owner, options))
  }
  return batches
}

test.each([1, 2, 3, 4])(
  'a copy settles on its list, whatever changes between its batches (seed %i)',
  (seed) => {
    const random = randomFrom(seed)
    const upTo = (count: number) => Math.floor(random() * count)
    const member = open()
    let [owner, epoch] = [open(), 1]
    let shelf: NewEntry[] = []
    let image = { bytes: owner.serialize(), shelf }
    /** Whether a copy from the start is called for. Any other would hide a difference that went wrong. */
    let mayRestart = true
    const changes: ((writer: ListWriter) => void)[] = [
      (writer) => {
        const folders = shelf.filter(({ kind }) => kind === 'folder')
        const name = `${epoch} ${upTo(1e6)}${upTo(3) ? '.mp3' : ''}`
        shelf = [...shelf, entry(shelf.length + 1, folders[upTo(folders.length + 1)]?.number ?? 0, name)]
        writer.put(shelf.at(-1)!)
      },
      (writer) =>
        shelf
          .slice(upTo(shelf.length))
          .slice(0, 2)
          .forEach((one) => writer.put({ ...one, details: { year: upTo(9) } })),
      (writer) => writer.remove(1 + upTo(shelf.length)),
      // As when a drive is plugged in again: old numbers come back.
      (writer) => shelf.slice(upTo(shelf.length)).forEach((one) => writer.put(one)),
    ]
    for (let step = 1; step <= 400; step++) {
      publish(owner, changes[Math.max(0, upTo(6) - 2)]!, epoch)
      const chance = upTo(100)
      if (chance < 3) image = { bytes: owner.serialize(), shelf }
      if (chance === 3) [owner, shelf, mayRestart] = [open(image.bytes), image.shelf, true]
      if (chance < 6) epoch++
      const batches =
        step % 40 === 0
          ? pullAll(member, owner, { limit: 7 })
          : chance > 50
            ? [pull(member, owner, { limit: 3 })]
            : []
      expect(batches.filter(({ since }) => since === 0 && !mayRestart)).toEqual([])
      if (step % 40 > 0) continue
      expect(rowsOf(member, 'ann')).toEqual(rowsOf(owner, ''))
      const { entries, bytes, checksum } = listIn(owner, '')!
      expect(listIn(member, 'ann')).toMatchObject({ entries, bytes, checksum })
      mayRestart = false
    }
  },
)

const album = (folder: number, tracks: number) => [
  entry(folder, 0, `Album ${folder}`),
  ...Array.from({ length: tracks }, (_, at) =>
    entry(folder + at + 1, folder, `${folder}-${at}.mp3`, { details: { track: at + 1 } }),
  ),
]
const albums = (count: number) => Array.from({ length: count }, (_, at) => album(1 + 10 * at, 9)).flat()

test('one change costs one entry, and a removed folder one number', () => {
  const [owner, member] = [ownerOf(albums(200)), open()]
  pullAll(member, owner)
  publish(owner, (writer) => writer.put(entry(5000, 11, 'new.mp3')))
  expect(pull(member, owner).packed.length).toBeLessThan(150)
  publish(owner, (writer) => writer.remove(11))
  expect(pull(member, owner).packed.length).toBeLessThan(20)
  expect(rowsOf(member, 'ann')).toEqual(rowsOf(owner, ''))
})

test('a copy that has gone wrong, or has missed too many removals, is made anew', () => {
  const [owner, member] = [ownerOf(albums(3)), open()]
  pullAll(member, owner)
  const stray = new ListWriter(member, 'ann')
  stray.put(entry(99, 1, 'stray.txt', { seq: 999 }))
  stray.finish()
  pullAll(member, owner)
  expect(rowsOf(member, 'ann')).toEqual(rowsOf(owner, ''))

  publish(owner, (writer) => {
    writer.remove(1)
    const more = `WITH RECURSIVE n (seq) AS (SELECT ? UNION ALL SELECT seq + 1 FROM n LIMIT ${MAX_TOMBSTONES})
                  INSERT INTO tombstones SELECT seq, 77 FROM n`
    owner.prepare(more).run(writer.list.head + 1)
    writer.list.head += MAX_TOMBSTONES
  })
  expect(owner.prepare('SELECT count(*) FROM tombstones').pluck().get()).toBe(MAX_TOMBSTONES)
  expect(pullAll(member, owner)).toMatchObject([{ since: 0 }])
  expect(rowsOf(member, 'ann')).toEqual(rowsOf(owner, ''))
})

const bounded = (member: number, circle = 1e9): Bounds => ({
  ...BOUNDS,
  member: { entries: member, bytes: 1e9 },
  circle: { entries: circle, bytes: 1e9 },
})

test('past its bound a list is kept as works only, then cut, and is whole again once it fits', () => {
  const [owner, member, options] = [ownerOf(albums(3)), open(), { bounds: bounded(40), limit: 25 }]
  const shelve = (count: number) => {
    publish(owner, (writer) => {
      writer.keepOnly(10 * count, LIST_SPAN - 1, new Set())
      for (const one of albums(count)) writer.put(one)
    })
    pullAll(member, owner, options)
    return listIn(member, 'ann')!
  }
  expect(shelve(3)).toMatchObject({ extent: 'whole', entries: 30 })
  expect(shelve(5)).toMatchObject({ extent: 'works', entries: 10 })
  expect(namesOf(member, 'ann').slice(0, 4)).toEqual(['Album 1', '1-0.mp3', 'Album 11', '11-0.mp3'])
  expect(shelve(100).extent).toBe('cut')
  expect(namesOf(member, 'ann').length).toBeLessThanOrEqual(40)
  publish(owner, (writer) => writer.remove(1))
  pullAll(member, owner, options)
  expect(namesOf(member, 'ann')[0]).toBe('Album 11')
  expect(shelve(2).extent).toBe('whole')
  expect(rowsOf(member, 'ann')).toEqual(rowsOf(owner, ''))
})

const row = (number: number, parent: number, name: string, details: unknown = null) =>
  [
    number,
    parent,
    number,
    name.includes('.') ? 0 : 1,
    'a'.repeat(64),
    1,
    1,
    0,
    name,
    0,
    0,
    0,
    details,
  ] as unknown[]

function send(member: Db, rows: unknown[], more: Partial<Batch> = {}, bounds = BOUNDS) {
  const from = listIn(member, 'eve') ?? START
  const batch = {
    ...emptyBatch(undefined),
    after: from.after,
    packed: pack(
      [],
      rows.map((one) => JSON.stringify(one)),
    ),
    ...more,
  }
  return member.transaction(storeBatch)(member, { peerId: 'eve', from, batch, bounds })
}

test.each([
  ['entries', { member: { entries: 300, bytes: 1e9 }, circle: { entries: 250, bytes: 1e9 } }],
  ['bytes', { member: { entries: 1e9, bytes: 60_000 }, circle: { entries: 1e9, bytes: 90_000 } }],
])(
  'a member who sends without end stays within the bounds on %s, and takes no room from another',
  (_, sizes) => {
    const bounds = { ...BOUNDS, ...sizes }
    const member = open()
    pullAll(member, ownerOf(albums(10)), { bounds })
    for (let first = 1; first < 3000; first += 100) {
      const rows = Array.from({ length: 100 }, (__, at) =>
        row(first + at, 0, `${first + at}.pdf`, { opening: 'x'.repeat(400) }),
      )
      expect(send(member, rows, { after: first - 1, last: first + 99 }, bounds)).toBeGreaterThanOrEqual(100)
      const [ann, eve] = [listIn(member, 'ann')!, listIn(member, 'eve')!]
      for (const measure of ['entries', 'bytes'] as const) {
        expect(eve[measure]).toBeLessThanOrEqual(bounds.member[measure])
        expect(ann[measure] + eve[measure]).toBeLessThanOrEqual(bounds.circle[measure])
      }
      expect(rowsOf(member, 'eve')).toHaveLength(eve.entries)
    }
    expect(listIn(member, 'ann')).toMatchObject({ extent: 'whole', entries: 100 })
  },
)

test('what has no folder, lies too deep or has too long a path is left out, and so are details that are malformed', () => {
  const member = open()
  const chain = (first: number, length: number, name: string) =>
    Array.from({ length }, (_, at) => row(first + at, at && first + at - 1, name))
  const details = {
    title: 'Kept',
    year: '1999',
    creators: [1],
    takenAt: 1e300,
    location: 'Paris',
    album: 'x'.repeat(301),
  }
  send(member, [
    row(1, 0, 'a.txt', details),
    row(2, 1, 'in a file.txt'),
    row(4, 3, 'orphan.txt'),
    ...chain(10, 500, 'deep'),
    ...chain(1000, 20, 'l'.repeat(1000)),
  ])
  expect(Object.values(Object.groupBy(namesOf(member, 'eve'), String)).map((same) => same!.length)).toEqual([
    1, 128, 4,
  ])
  expect(rowsOf(member, 'eve')[0]!.at(-1)).toBe('{"title":"Kept"}')
})

test.each<[string, unknown[], Partial<Batch>?]>([
  ['a name with a slash', [row(1, 0, '../a.txt')]],
  ['an empty name', [row(1, 0, '')]],
  ['a folder inside itself', [row(1, 1, 'loop')]],
  ["a number in another's list", [row(LIST_SPAN + 1, 0, 'a.txt')]],
  ['a short id', [row(1, 0, 'a.txt').with(4, 'aa')]],
  ['a negative size', [row(1, 0, 'a.txt').with(5, -1)]],
  ['entries out of order', [row(2, 0, 'a.txt'), row(1, 0, 'b.txt')]],
  ['an entry past its end', [row(9, 0, 'a.txt')], { last: 5 }],
  ['no progress', [], { after: 5, last: 5 }],
  ['no JSON', [], { packed: pack([], ['[[']) }],
  ['bytes that do not unpack', [], { packed: Uint8Array.of(1, 2, 3) }],
  [
    'too much once unpacked',
    [],
    { packed: pack([], [JSON.stringify(row(1, 0, 'a.txt')).padEnd(MAX_UNPACKED_BYTES)]) },
  ],
])('a batch with %s is refused whole', (_, rows, more) => {
  const member = open()
  expect(() => send(member, rows, more)).toThrow('malformed')
  expect(listIn(member, 'eve')).toBeUndefined()
})
