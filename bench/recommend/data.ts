import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { seededRandom } from '../../electron/engine/recommend/testing/simulation.ts'
import { UserError } from '../../shared/errors.ts'

const HELD_OUT_SHARE = 0.2

export type Download = readonly [user: string, item: string]

export interface TestUser {
  readonly id: string
  readonly cart: string[]
  readonly truth: ReadonlySet<string>
}

export interface DataSet {
  /** In order. */
  readonly downloads: Download[]
  readonly testUsers: TestUser[]
  readonly names: ReadonlyMap<string, string>
  /** Of a set of music. */
  readonly genres?: ReadonlyMap<string, string>
}

function readRows(dir: string, file: string, header: string[]): string[][] {
  const path = join(dir, file)
  if (!existsSync(path)) throw new UserError(`${path} is missing.`)
  const options = {
    delimiter: '\t',
    quote: false,
    bom: true,
    skip_empty_lines: true,
    relax_column_count: true,
  }
  const [first, ...rows] = parse(readFileSync(path), { ...options, record_delimiter: ['\r\n', '\n'] })
  if (first?.join() !== header.join())
    throw new UserError(`${path} must start with the columns ${header.join(', ')}.`)
  const faulty = rows.findIndex((row) => row.length !== header.length)
  if (faulty >= 0) throw new UserError(`Row ${faulty + 1} of ${path} does not have ${header.length} fields.`)
  return rows
}

export function readDataSet(dir: string): DataSet {
  const downloads = readRows(dir, 'train.tsv', ['user', 'item']) as [string, string][]
  const testRows = Map.groupBy(readRows(dir, 'test.tsv', ['user', 'item', 'part']), ([user]) => user!)
  const testUsers = [...testRows].map(([id, rows]) => {
    const part = (name: string): string[] => [
      ...new Set(rows.filter((row) => row[2] === name).map((row) => row[1]!)),
    ]
    return { id, cart: part('cart'), truth: new Set(part('truth')) }
  })
  const names = existsSync(join(dir, 'items.tsv')) ? readRows(dir, 'items.tsv', ['item', 'name']) : []
  const judged = testUsers.filter(({ truth }) => truth.size > 0)
  if (downloads.length === 0 || judged.length === 0)
    throw new UserError(`${dir} needs downloads in train.tsv and truth rows in test.tsv.`)
  return {
    downloads: [...new Map(downloads.map((row) => [row.join('\t'), row])).values()],
    testUsers: judged,
    names: new Map(names as [string, string][]),
    genres: existsSync(join(dir, 'genres.tsv'))
      ? new Map(readRows(dir, 'genres.tsv', ['item', 'genre']) as [string, string][])
      : undefined,
  }
}

export function cartsOf(downloads: readonly Download[]): Map<string, string[]> {
  const byUser = Map.groupBy(downloads, ([user]) => user)
  return new Map([...byUser].map(([user, rows]) => [user, rows.map(([, item]) => item)]))
}

export function shuffled<Entry>(entries: Iterable<Entry>, random: () => number): Entry[] {
  return [...entries]
    .map((entry) => ({ entry, lot: random() }))
    .toSorted((a, b) => a.lot - b.lot)
    .map(({ entry }) => entry)
}

/** A set for tuning, cut from the training part as the test part was cut from the whole. */
export function validationSplit({ downloads, names, genres }: DataSet, seed: number): DataSet {
  const random = seededRandom(seed)
  const carts = shuffled(cartsOf(downloads), random)
  const heldOut = new Map(
    carts.filter(([, items]) => items.length > 1).slice(0, carts.length * HELD_OUT_SHARE),
  )
  const testUsers = [...heldOut].map(([id, items]) => {
    const mixed = shuffled(items, random)
    const half = Math.floor(mixed.length / 2)
    return { id, cart: mixed.slice(0, half), truth: new Set(mixed.slice(half)) }
  })
  return { downloads: downloads.filter(([user]) => !heldOut.has(user)), testUsers, names, genres }
}
