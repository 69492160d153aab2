import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listEntry } from '../../testing/entries.ts'
import { scratch } from '../../../testing/engines.ts'
import { ListWriter } from '../../file/list-writer.ts'
import { openCatalogue } from '../../file/tasks.ts'
import type { ListedFile } from '../grouping/copy.ts'
import { worksOn } from '../grouping/group.ts'
import { listPhotos } from '../library/read-photos.ts'
import { findWork, listWorks } from '../library/read-works.ts'
import { shelvesOf, type LabelledRow } from '../testing/labelled.ts'
import { shelfOf } from '../testing/shelves.ts'
import { updateWorks } from './update.ts'

const ALL = { online: [], offset: 0, limit: 500, sort: 'title' } as const

/** A catalogue whose lists are written by path. */
function catalogue() {
  const db = openCatalogue(join(scratch(), 'catalogue.db')).exec('PRAGMA synchronous = OFF')
  onTestFinished(() => void db.close())
  const numbers = new Map<string, number>()
  const change = db.transaction((peerId: string, write: (writer: ListWriter) => void) => {
    const writer = new ListWriter(db, peerId)
    write(writer)
    writer.finish()
    while (updateWorks(db));
  })
  const put = (writer: ListWriter, path: string, file?: ListedFile): number => {
    const names = path.split('/')
    const name = names.pop()!
    const parent = names.length === 0 ? 0 : put(writer, names.join('/'))
    const place = `${writer.list.peer_id} ${path}`
    const number = numbers.get(place) ?? numbers.set(place, numbers.size + 1).size
    const { id = '0'.repeat(64), size = 0, details } = file ?? {}
    const kind = file ? 'file' : 'folder'
    writer.put(listEntry({ number, parent, kind, id, size, files: 0, name, details }))
    return number
  }
  return {
    db,
    change,
    add: (peerId: string, files: ListedFile[]) =>
      change(peerId, (writer) => files.forEach((file) => put(writer, `${file.folder}/${file.name}`, file))),
    remove: (peerId: string, path: string) =>
      change(peerId, (writer) => writer.remove(numbers.get(`${peerId} ${path}`)!)),
    works: () => listWorks(db, ALL).rows,
    titles: () =>
      listWorks(db, ALL)
        .rows.map(({ title, year, copies }) => `${title} ${year} x${copies.length}`)
        .toSorted(),
  }
}

test('the works are the same in whatever order lists, files and details arrive, and go with their files', () => {
  const table = readFileSync(new URL('../testing/practice.json', import.meta.url), 'utf8')
  const shelves = shelvesOf(JSON.parse(table) as LabelledRow[]).map((shelf) => [...shelf.keys()])
  const [atOnce, byFile] = [catalogue(), catalogue()]
  for (const [member, files] of shelves.entries()) atOnce.add(`m${member}`, files)
  for (const [member, files] of [...shelves.entries()].toReversed()) {
    byFile.add(
      `m${member}`,
      files.map((file) => ({ ...file, details: undefined })),
    )
    for (const file of files.toReversed()) byFile.add(`m${member}`, [file])
  }
  const shown = ({ db, works }: typeof atOnce) =>
    works()
      .map(({ key }) => findWork(db, key)!)
      .map(({ kind, title, creator, year, copies }) =>
        JSON.stringify([kind, title, creator, year, copies.map(({ bytes, isWhole }) => [bytes, isWhole])]),
      )
      .toSorted()
  expect(shown(atOnce)).toHaveLength(worksOn(shelves).length)
  expect(shown(byFile)).toEqual(shown(atOnce))
  expect(listPhotos(byFile.db, ALL).total).toBe(listPhotos(atOnce.db, ALL).total)

  for (const member of shelves.keys())
    byFile.change(`m${member}`, (writer) => writer.keepOnly(0, 1e6, new Set()))
  const tables = ['copies', 'copy_keys', 'copy_entries', 'works', 'work_keys', 'photo_entries', 'photos']
  expect(tables.filter((name) => byFile.db.prepare(`SELECT 1 FROM ${name}`).get())).toEqual([])
})

test('a film with no year is the one of its name until a remake appears, and keys last', () => {
  const { db, add, remove, works, titles } = catalogue()
  add('a', shelfOf(['F/Dune (1984).mkv']))
  const [{ key } = { key: '' }] = works()
  add('b', shelfOf(['F/Dune.mkv']))
  expect(titles()).toEqual(['Dune 1984 x2'])
  add('c', shelfOf(['F/Dune (2021).mkv']))
  expect(titles()).toEqual(['Dune 1984 x1', 'Dune 2021 x1', 'Dune null x1'])
  expect(findWork(db, key)).toMatchObject({ year: 1984 })
  const keys = works()
    .filter(({ year }) => year !== 1984)
    .map((work) => work.key)
  remove('a', 'F')
  expect(titles()).toEqual(['Dune 2021 x2'])
  expect(keys.map((one) => findWork(db, one)?.year)).toEqual([2021, 2021])
})

test("a source tree's notes are documents only while it has no build file", () => {
  const { add, remove, titles } = catalogue()
  add('a', shelfOf(['Code/app/docs/Guide.md']))
  expect(titles()).toEqual(['Guide null x1'])
  add('a', shelfOf(['Code/app/Makefile']))
  expect(titles()).toEqual([])
  remove('a', 'Code/app/Makefile')
  expect(titles()).toEqual(['Guide null x1'])
})

test("of a list that is kept as works only, an album's link is its whole folder", () => {
  const { add, change, works } = catalogue()
  change('a', (writer) => (writer.list.extent = 'works'))
  add('a', shelfOf(['M/Can - Landed/01 Full Moon.mp3']))
  expect(works()[0]!.copies).toMatchObject([
    { item: { kind: 'folder', name: 'Can - Landed' }, only: undefined },
  ])
})

test('a large folder that changes by one document at a time has the works that it would have had at once', () => {
  const file = (name: string, id: number) => ({ folder: 'Desk', name, size: 9, id: `${id}`.padEnd(64, 'a') })
  const many = Array.from({ length: 1600 }, (_, n) => file(`${n}.dat`, n))
  const later = [
    file('Report.docx', 2001),
    file('Report.pdf', 2002),
    file('Notes.txt', 2003),
    file('Notes.txt', 2004),
    file('Old.pdf', 2005),
  ]
  const [atOnce, byFile] = [catalogue(), catalogue()]
  atOnce.add('ann', [...many, later[0]!, later[1]!, later[3]!])
  byFile.add('ann', many)
  for (const one of later) byFile.add('ann', [one])
  byFile.remove('ann', 'Desk/Old.pdf')
  const copies = ({ db }: typeof atOnce) =>
    db.prepare('SELECT bytes, identity FROM copies ORDER BY bytes').all()
  expect(copies(atOnce)).toHaveLength(3)
  expect([copies(byFile), byFile.titles()]).toEqual([copies(atOnce), atOnce.titles()])
})
