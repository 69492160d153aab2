import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createEngine } from '../index.ts'
import { Peer, scratch } from '../testing/engines.ts'
import { LOG_FILES, openLog } from './log.ts'
import { Store } from './store.ts'

const FIRST = 'CREATE TABLE notes (text TEXT)'
const SECOND = `ALTER TABLE notes ADD COLUMN pinned INTEGER DEFAULT 7`

async function storeWithNote(migrations: string[]) {
  const file = join(scratch(), 'test.db')
  const store = new Store(file, migrations)
  store.run(`INSERT INTO notes (text) VALUES ('kept')`)
  await store.close()
  return file
}

test('a migration keeps the rows', async () => {
  const store = new Store(await storeWithNote([FIRST]), [FIRST, SECOND])
  expect(await store.query('SELECT * FROM notes')).toEqual([{ text: 'kept', pinned: 7 }])
  await store.close()
})

test('parameters and text that looks like them keep their meaning', async () => {
  const store = new Store(await storeWithNote([FIRST]), [FIRST])
  expect(
    store.all(`SELECT 'a = ?' AS quoted FROM notes WHERE text = ? AND rowid >= ? LIMIT ?`, 'kept', 1, 5),
  ).toEqual([{ quoted: 'a = ?' }])
  await store.close()
})

test('a write that returns a row fails if its commit does', async () => {
  const tags =
    'CREATE TABLE tags (id INTEGER PRIMARY KEY, parent REFERENCES tags DEFERRABLE INITIALLY DEFERRED)'
  const store = new Store(join(scratch(), 'test.db'), [tags])
  expect(() => store.get('INSERT INTO tags VALUES (1, 2) RETURNING *')).toThrow('FOREIGN KEY')
  await store.close()
})

test('a migration that fails leaves the version before it', async () => {
  const file = await storeWithNote([FIRST])
  expect(() => new Store(file, [FIRST, `${SECOND}; SELECT nothing FROM nowhere`])).toThrow()
  const store = new Store(file, [FIRST])
  expect(store.all('SELECT * FROM notes')).toEqual([{ text: 'kept' }])
  await store.close()
})

test('a database from a newer version is refused untouched', async () => {
  const file = await storeWithNote([FIRST, SECOND])
  const before = readFileSync(file)
  expect(() => new Store(file, [FIRST])).toThrow('newer version of Shelfmate')
  expect(readFileSync(file).equals(before)).toBe(true)
})

test('a profile opens in one engine at a time, and only its user can read it', async () => {
  const peer = await Peer.start('first')
  await peer.api.circles.create({ name: 'Club' })
  await expect(createEngine({ profileDir: peer.profileDir, localOnly: true })).rejects.toThrow(
    'already running',
  )
  for (const name of ['', 'shelfmate.db', 'shelfmate.db-wal', LOG_FILES[0]]) {
    expect(statSync(join(peer.profileDir, name)).mode & 0o077, name).toBe(0)
  }
  await peer.restart()
  expect((await peer.api.settings.get()).name).toBe('first')
})

test('a full log replaces the one before', () => {
  const dir = scratch()
  const { log, close } = openLog(dir)
  for (let line = 0; line < 120; line++) log.info({ line }, 'x'.repeat(100_000))
  close()
  const [current, previous] = LOG_FILES.map((name) => readFileSync(join(dir, name), 'utf8')) as [
    string,
    string,
  ]
  expect(current).toContain('"line":119')
  expect(previous).not.toContain('"line":0,')
  expect(current.length + previous.length).toBeLessThan(10 * 2 ** 20)
})
