// Reads the entries that are grouped together.
import type { Details } from '../../../../../shared/details.ts'
import type { Db } from '../../../lib/databases.ts'
import { listOf, topOf } from '../../file/schema.ts'
import type { ListedFile } from '../grouping/copy.ts'
import { levelsToHome } from '../names/folders.ts'

export interface HomeFile extends ListedFile {
  readonly key: number
  readonly modifiedAt: number
  readonly addedAt: number
}

export interface Folder {
  readonly key: number
  readonly parent: number
  readonly path: string
  readonly size: number
  readonly files: number
}

export interface StoredHome {
  readonly top: Folder
  /** By path: the home, and the folders that serve it. */
  readonly folders: Map<string, Folder>
  readonly files: HomeFile[]
  readonly isInSourceTree: boolean
}

const CHILDREN = `SELECT key, lower(hex(id)), size, files, name, path, modified_at, added_at, details
                  FROM entries WHERE parent = @parent`
type Child = [number, string, number, number, string, string | null, number, number, string | null]

/** Some files by which a large folder's style of naming is judged. */
const SAMPLE = 50
const NAMESAKES = `${CHILDREN} AND kind = 'file' AND name > @stem || '.' AND name < @stem || '/'
  UNION SELECT * FROM (${CHILDREN} AND kind = 'file' LIMIT ${SAMPLE})`

const IN_TREE = `WITH RECURSIVE above (key) AS (SELECT ? UNION ALL SELECT parent FROM entries JOIN above USING (key))
                 SELECT 1 FROM above JOIN build_files ON folder = key LIMIT 1`

const levelsOf = ({ path }: Folder): number => levelsToHome(path.split('/').toReversed())

function folderAt(db: Db, key: number): Folder | undefined {
  if (key === topOf(listOf(key))) return { key, parent: key, path: '', size: 0, files: 0 }
  const sql = `SELECT key, parent, path, size, files FROM entries WHERE key = ? AND kind = 'folder'`
  return db.prepare<[number], Folder>(sql).get(key)
}

/** The home that a folder belongs to. Nothing, if the folder is gone. With a `stem`, only its files of that name, and a sample. */
export function readHome(db: Db, key: number, stem?: string): StoredHome | undefined {
  let top = folderAt(db, key)
  for (let levels = top ? levelsOf(top) : 0; top && levels > 0; levels--) top = folderAt(db, top.parent)
  if (!top) return undefined

  const folders = new Map<string, Folder>()
  const found: HomeFile[] = []
  const read = (folder: Folder, level: number): void => {
    folders.set(folder.path, folder)
    for (const row of db
      .prepare<object, Child>(stem === undefined ? CHILDREN : NAMESAKES)
      .raw()
      .all({ parent: folder.key, stem })) {
      const [key, id, size, files, name, path, modifiedAt, addedAt, json] = row
      if (path === null) {
        const details = json === null ? undefined : (JSON.parse(json) as Details)
        found.push({ key, id, size, name, folder: folder.path, modifiedAt, addedAt, details })
        continue
      }
      const below = { key, parent: folder.key, path, size, files }
      if (levelsOf(below) === level + 1) read(below, level + 1)
    }
  }
  read(top, 0)
  return { top, folders, files: found, isInSourceTree: db.prepare(IN_TREE).get(top.key) !== undefined }
}
