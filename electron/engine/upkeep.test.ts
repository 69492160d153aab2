import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { migrate, migrations, type Upkeep } from './store/upkeep.ts'
import { UPKEEP } from './upkeep.ts'

const ELECTRON = join(import.meta.dirname, '..')
const TABLES = UPKEEP.flatMap((part) => part.tables)

test('each table belongs to one part', () => {
  const db = new Database(':memory:')
  migrate(db, migrations)
  const tables = db
    .prepare(
      `SELECT name FROM pragma_table_list WHERE type != 'shadow' AND name NOT LIKE 'sqlite%' ORDER BY name`,
    )
    .pluck()
    .all()
  db.close()
  expect(TABLES.toSorted()).toEqual(tables)
})

test('only the part that owns a table names it in SQL', async () => {
  const sources = (pattern: string) =>
    globSync(pattern, { cwd: ELECTRON, exclude: ['**/*.test.ts', '**/testing', '**/migrations'] })
  const ownerOf = new Map<string, string>()
  for (const file of sources('engine/*/upkeep.ts')) {
    const exported: Partial<Upkeep>[] = Object.values(await import(join(ELECTRON, file)))
    for (const table of exported.flatMap(({ tables }) => tables ?? [])) ownerOf.set(table, join(file, '../'))
  }
  expect(ownerOf.size).toBe(TABLES.length)

  const named = (pattern: RegExp) =>
    sources('**/*.ts').flatMap((file) =>
      [...readFileSync(join(ELECTRON, file), 'utf8').matchAll(pattern)].map(([, table]) => ({
        file,
        table: table!,
      })),
    )
  // A part's cache is a file of its own, where a table may have the name of another part's.
  const inCaches = named(/\bCREATE TABLE (\w+)/g)
  const partOf = (file: string) => file.split('/', 2).join()
  const foreign = named(/\b(?:FROM|JOIN|INTO|UPDATE(?: OR \w+)?)\s+(\w+)/g)
    .filter(({ file, table }) => !file.startsWith(ownerOf.get(table) ?? ''))
    .filter(
      ({ file, table }) => !inCaches.some((own) => own.table === table && partOf(own.file) === partOf(file)),
    )
    .map(({ file, table }) => `${file}: ${table}`)
  expect([...new Set(foreign)]).toEqual([])
})
