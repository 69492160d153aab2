// Takes a circle's files through the product: in one catalogue for all members, or on real nodes.
import { hash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { SCHEMA } from '../../../electron/engine/catalog/file/indexes.ts'
import { ListWriter, type NewEntry } from '../../../electron/engine/catalog/file/list-writer.ts'
import { listEntry } from '../../../electron/engine/catalog/testing/entries.ts'
import { candidatesByNumber } from '../../../electron/engine/catalog/works/suggesting/candidates.ts'
import { readWorkTable } from '../../../electron/engine/catalog/works/suggesting/work-table.ts'
import { updateWorks } from '../../../electron/engine/catalog/works/tables/update.ts'
import { describeFile } from '../../../electron/engine/content/describe.ts'
import { createEngine } from '../../../electron/engine/index.ts'
import { memberOf, WEIGHT } from '../../../electron/engine/recommend/shelves/evidence.ts'
import { rankWorks } from '../../../electron/engine/recommend/shelves/ranking.ts'
import { rememberStatements } from '../../../electron/engine/store/in-worker.ts'
import { LIST_LENGTH } from '../metrics.ts'
import type { Ripped } from './files.ts'

export interface Shelf {
  /** The one shared folder. */
  readonly path: string
  readonly entries: NewEntry[]
  /** By a file's id in `entries`, and by its path below the folder. */
  readonly items: Map<string, string>
}

/** Writes the files, and describes each from the disk as a shelf does. */
export async function writeShelf(dir: string, files: readonly Ripped[]): Promise<Shelf> {
  const [entries, folders, items] = [[] as NewEntry[], new Map([['.', 0]]), new Map<string, string>()]
  const add = (path: string, more: Pick<NewEntry, 'kind' | 'id'> & Partial<NewEntry>): number => {
    const above = dirname(path)
    if (!folders.has(above))
      folders.set(above, add(above, { kind: 'folder', id: hash('sha256', join(dir, above)) }))
    return entries.push(
      listEntry({ number: entries.length + 1, parent: folders.get(above), name: basename(path), ...more }),
    )
  }
  for (const { item, path, bytes } of new Map(files.map((file) => [file.path, file])).values()) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), bytes)
    const { details } = await describeFile(join(dir, path), basename(path), bytes.length)
    const id = hash('sha256', bytes)
    add(path, { kind: 'file', id, size: bytes.length, details })
    items.set(id, item).set(path, item)
  }
  return { path: join(dir, entries[0]!.name), entries, items }
}

/** Each member's list of items. The members take turns at being the catalogue's own list. */
export function listsInCatalogue(shelves: readonly Shelf[]): string[][] {
  const db = rememberStatements(new Database(':memory:').exec(SCHEMA))
  const write = db.transaction((peerId: string, { entries }: Shelf) => {
    const writer = new ListWriter(db, peerId)
    writer.remove(1)
    for (const entry of entries) writer.put(entry)
    writer.finish()
    while (updateWorks(db));
  })
  shelves.forEach((shelf, member) => write(String(member), shelf))
  const lists = shelves.map((shelf, user) => {
    write('', shelf)
    const table = readWorkTable(db)
    const taste = new Float32Array(table.numbers.length)
    for (const column of table.shelves.get('')!) taste[column] = WEIGHT.owned
    const members = shelves.flatMap((_, member) => (member === user ? [] : memberOf(table, String(member))))
    const none = {
      excluded: new Set([]),
      dismissed: new Set([]),
      hiddenGroups: new Set([]),
      hiddenGenres: new Set([]),
    }
    const { best, scores } = rankWorks(
      { table, members, taste, ...none, likenesses: new Map(), topics: new Map() },
      2 * LIST_LENGTH,
    )
    const columns = best.flat().toSorted((a, b) => scores[b]! - scores[a]!)
    return candidatesByNumber(
      db,
      columns.map((column) => table.numbers[column]!),
    )
      .filter(({ mayBeOwned }) => !mayBeOwned)
      .slice(0, LIST_LENGTH)
      .map(
        ({
          work: {
            copies: [copy],
          },
        }) => shelves[Number(copy!.peerId)]!.items.get(copy!.lead.id)!,
      )
  })
  db.close()
  return lists
}

/** The same from a real engine for each member, which shares its folder and answers as for `shelfmate recommend`. */
export async function listsOnNodes(dir: string, shelves: readonly Shelf[]): Promise<string[][]> {
  const engines = await Promise.all(
    shelves.map((_, member) =>
      createEngine({
        profileDir: join(dir, `profile ${member}`),
        downloadsDir: join(dir, 'Downloads'),
        localOnly: true,
      }),
    ),
  )
  try {
    const apis = engines.map(({ api }) => api)
    await apis[0]!.circles.create({ name: 'Day one' })
    for (const api of apis.slice(1)) await api.circles.join(await apis[0]!.circles.invite({}))
    const items = new Map<string, string>()
    for (const [member, api] of apis.entries()) {
      await api.shelf.indexed(await api.shelf.share({ path: shelves[member]!.path }))
      await api.descriptions.finished({})
      for (let after: number | null = 0; after !== null;) {
        const page = await api.shelf.files({ after })
        for (const { id, path } of page.rows) items.set(id, shelves[member]!.items.get(path)!)
        after = page.next
      }
    }
    const lists: string[][] = []
    for (const api of apis) {
      await api.library.settle({})
      await api.recommend.refresh({})
      const offers = await api.recommend.list({ limit: LIST_LENGTH })
      const works = await Promise.all(offers.map(({ work }) => api.library.work({ key: work!.key })))
      lists.push(works.map(({ files }) => items.get(files[0]!.id)!))
    }
    return lists
  } finally {
    await Promise.all(engines.map((engine) => engine.stop()))
  }
}
