import { join, relative, sep } from 'node:path'
import type { ShelfParts } from '../parts.ts'
import type { EntryRow } from '../schema.ts'
import { sortKey } from '../sort-key.ts'
import type { Folder } from './file-indexer.ts'
import { MAX_NAMED } from './unsettled.ts'

/** A smaller folder is read whole, which also finds what the system did not report. */
const LARGE_FOLDER = 200

const IS_LARGE = `SELECT 1 FROM entries WHERE parent = ? LIMIT 1 OFFSET ${LARGE_FOLDER}`
const NAMESAKE = 'SELECT 1 FROM entries WHERE parent = ? AND sort_key IN (?, ?) AND name != ? LIMIT 1'

export interface Visit extends Folder {
  readonly disk_path: string
  /** Whether folders that are already known are entered too. New ones always are. */
  readonly isDeep: boolean
  readonly isNew?: boolean
  /** The names to look at, if not all. */
  readonly only?: string[]
}

type Known = Omit<Visit, 'isDeep'>

/** Many drives find a file by another case of its name, and Windows by a short one, so only a listing tells which is there. */
function canLookUp({ store }: ShelfParts, folder: number, names: string[]): boolean {
  const isPlain = (name: string): boolean =>
    !/~\d/.test(name) &&
    store.count(NAMESAKE, folder, sortKey('file', name), sortKey('folder', name), name) === 0
  const areDistinct = new Set(names.map((name) => sortKey('file', name))).size === names.length
  return names.length <= MAX_NAMED && areDistinct && store.count(IS_LARGE, folder) > 0 && names.every(isPlain)
}

/** For each changed path its nearest known folder, and the whole of it where the path is itself a folder. */
export function visitsFor(parts: ShelfParts, root: EntryRow, paths: Iterable<string>): Visit[] {
  const deep = new Map<number, Visit>()
  const parents = new Map<number, { chain: Known[]; names: Set<string> }>()
  for (const path of paths) {
    const names = relative(root.disk_path, path).split(sep).filter(Boolean)
    const chain: Known[] = [root]
    for (const name of names) {
      const { number, disk_path } = chain.at(-1)!
      const next = parts.entries.child(number, 'folder', name)
      if (!next) break
      chain.push({ ...next, disk_path: join(disk_path, name) })
    }
    const folder = chain.length > names.length ? chain.pop() : undefined
    if (folder) deep.set(folder.number, { ...folder, isDeep: true })
    const parent = chain.at(-1)?.number
    if (parent !== undefined)
      parents.set(parent, {
        chain,
        names: (parents.get(parent)?.names ?? new Set()).add(names[chain.length - 1]!),
      })
  }
  const shallow = [...parents].flatMap(([number, { chain, names }]): Visit[] => {
    if (deep.has(number)) return []
    const isNamed = !chain.some((above) => deep.has(above.number)) && canLookUp(parts, number, [...names])
    return [{ ...chain.at(-1)!, isDeep: false, only: isNamed ? [...names] : undefined }]
  })
  return [...deep.values(), ...shallow]
}
