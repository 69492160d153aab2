import { join } from 'node:path'
import type { Store } from '../../store/index.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { sortKey } from '../sort-key.ts'
import type { FoundEntry } from './folder-reader.ts'
import type { EntryRow } from '../schema.ts'

function inodeOf(path: string): number | undefined {
  try {
    return fs.lstatSync(path).ino
  } catch {
    return undefined
  }
}

/**
 * What a scan found, under the name that the shelf has for it. HFS+ lists a file that was saved as "é" as "e" and an
 * accent, and opens it by either. Elsewhere those are two files, so the stored name must lead to this very one.
 */
export function underStoredName(
  store: Store,
  folder: Pick<EntryRow, 'number' | 'disk_path'>,
  found: FoundEntry,
): FoundEntry {
  const composed = found.name.normalize()
  if (composed === found.name) return found
  const key = sortKey(found.isFolder ? 'folder' : 'file', found.name)
  const names = store
    .all<{ name: string }>('SELECT name FROM entries WHERE parent = ? AND sort_key = ?', folder.number, key)
    .map(({ name }) => name)
  const name = names.includes(found.name)
    ? undefined
    : names.find(
        (one) => one.normalize() === composed && inodeOf(join(folder.disk_path, one)) === found.inode,
      )
  return name === undefined ? found : { ...found, name }
}
