// Keeps the tables of works in line with the entries: first each changed folder's copies, then the works that they touch.
import type { Db } from '../../../lib/databases.ts'
import type { Placed } from '../../file/schema.ts'
import { isBuildFile } from '../names/folders.ts'
import { regroupFolder, regroupNamesakes } from './copies.ts'
import { rejoinAround } from './works.ts'

const FILES_PER_STEP = 1500
const COPIES_PER_STEP = 250
/** Up to this many changes at once are worth grouping one by one. */
const FEW_CHANGES = 8
const IS_LARGE_AND_GROUPED = `SELECT 1 FROM entries WHERE parent = @parent
  AND NOT EXISTS (SELECT 1 FROM marked_folders WHERE folder = @parent) LIMIT 1 OFFSET ${FILES_PER_STEP}`

const NEXT_FOLDER = 'SELECT folder FROM marked_folders LIMIT 1'
const NEXT_SMALL_FOLDER = `SELECT folder FROM marked_folders
  WHERE NOT EXISTS (SELECT 1 FROM entries WHERE parent = folder LIMIT 1 OFFSET ${FILES_PER_STEP}) LIMIT 1`

const MARK_TREE = `WITH RECURSIVE below (key) AS (
    SELECT ? UNION ALL SELECT entries.key FROM entries JOIN below ON parent = below.key WHERE kind = 'folder')
  INSERT OR IGNORE INTO marked_folders SELECT key FROM below`

/** Notes what has changed, in the transaction that stores it. `updateWorks` does the work. */
export function markWorks(db: Db, added: readonly Placed[], removed: readonly Placed[]): void {
  const folders = new Set<number>()
  const isFew = added.length + removed.length <= FEW_CHANGES
  const wasTree = new Map<number, boolean>()
  const isTree = (folder: number): boolean =>
    db.prepare('SELECT 1 FROM build_files WHERE folder = ?').get(folder) !== undefined
  const note = (entries: readonly Placed[], sql: string): void => {
    for (const entry of entries) {
      const { key, parent, name, folder } = entry
      const mayGoAlone =
        isFew && !isBuildFile(name) && db.prepare(IS_LARGE_AND_GROUPED).get({ parent }) !== undefined
      if (!mayGoAlone || !regroupNamesakes(db, entry)) folders.add(parent)
      if (folder === '' || !isBuildFile(name)) continue
      if (!wasTree.has(parent)) wasTree.set(parent, isTree(parent))
      db.prepare(sql).run(parent, key)
    }
  }
  note(removed, 'DELETE FROM build_files WHERE folder = ? AND entry = ?')
  note(added, 'INSERT OR IGNORE INTO build_files VALUES (?, ?)')
  for (const folder of folders) db.prepare('INSERT OR IGNORE INTO marked_folders VALUES (?)').run(folder)
  for (const [folder, was] of wasTree) if (isTree(folder) !== was) db.prepare(MARK_TREE).run(folder)
}

/** Does one step, and returns whether more is left. A folder is never split, so with `isHurried` a large one waits. */
export function updateWorks(db: Db, isHurried = false): boolean {
  const next = (sql: string): number | undefined => db.prepare<[], number>(sql).pluck().get()
  const nextFolder = (): number | undefined => next(isHurried ? NEXT_SMALL_FOLDER : NEXT_FOLDER)
  const nextCopy = (): number | undefined => next('SELECT copy FROM marked_copies LIMIT 1')
  for (let files = 0, folder = nextFolder(); folder !== undefined; folder = nextFolder()) {
    if (files > FILES_PER_STEP) return true
    files += 5 + regroupFolder(db, folder)
  }
  for (let copies = 0, copy = nextCopy(); copy !== undefined; copy = nextCopy()) {
    if (copies > COPIES_PER_STEP) return true
    copies += rejoinAround(db, copy)
  }
  return next(NEXT_FOLDER) !== undefined
}
