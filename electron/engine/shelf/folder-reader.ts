import { join, relative, sep } from 'node:path'
import picomatch from 'picomatch'
import { MAX_FILE_BYTES } from '../../../shared/binary-fields.ts'
import { codeOf } from '../../../shared/errors.ts'
import { fs, isWithin, reasonOf } from '../store/user-fs.ts'
import { stampOf, type Stamp } from './stamp.ts'

const NEVER_SHARED =
  /^\.|^~\$|~$|^#.*#$|\.(?:tmp|temp|part|partial|crdownload|download|swp|!qb|!ut|shelfmate)$|^(?:thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information|lost\+found)$/i
/** Node cannot read Windows' hidden attribute. These have it in every user's folder, and hold passwords and mail. */
const HIDDEN_ON_WINDOWS = /^(?:appdata|ntuser\..*)$/i
const ENTRIES_PER_CALL = 2000
const FIELDS = 6

export interface ReadingRules {
  readonly root: string
  readonly profileDir: string
  /** The user's patterns, for a name or for a path below the root. */
  readonly excluded: readonly string[]
}

/** In columns, so that a folder of a million files crosses between threads without stalling either. */
export interface FolderContents {
  /** Each name ends with a slash. */
  readonly names: string
  readonly stats: Float64Array
  readonly leftOut: [path: string, reason: string][]
}

export interface FoundEntry extends Stamp {
  readonly name: string
  readonly isFolder: boolean
  readonly size: number
  readonly born: number
}

export function* entriesOf({ names, stats }: FolderContents, perStep: number): Generator<FoundEntry[]> {
  const step: FoundEntry[] = []
  for (let start = 0, at = 0; at < stats.length; at += FIELDS) {
    const end = names.indexOf('/', start)
    const [isFolder = 0, ino = 0, size = 0, mtimeMs = 0, birthtimeMs = 0, ctimeMs = 0] = stats.subarray(
      at,
      at + FIELDS,
    )
    const stamp = stampOf({ ino, size, mtimeMs, birthtimeMs, ctimeMs })
    step.push({ name: names.slice(start, end), isFolder: isFolder === 1, size, born: birthtimeMs, ...stamp })
    if (step.length === perStep || at + FIELDS === stats.length) yield step.splice(0)
    start = end + 1
  }
}

function exclusionTest({ root, excluded }: ReadingRules): (name: string, path: string) => boolean {
  if (excluded.length === 0) return () => false
  const patterns = excluded.map((pattern) => pattern.normalize().replace(/^\/+|\/+$/g, '')).filter(Boolean)
  const matches = picomatch(patterns, { nocase: true, dot: true, nonegate: true })
  return (name, path) =>
    matches(name.normalize()) || matches(relative(root, path).split(sep).join('/').normalize())
}

function leavesRoot(link: string, root: string): boolean {
  return !fs.existsSync(link) || !isWithin(root, fs.realpathSync.native(link))
}

function readFolder(
  folder: string,
  rules: ReadingRules,
  isExcluded: ReturnType<typeof exclusionTest>,
): FolderContents {
  const leftOut: FolderContents['leftOut'] = []
  const kept: string[] = []
  let names: string[] = []
  try {
    // A link may have taken the place of this folder, or of one above it, since it was found.
    if (fs.realpathSync.native(folder) === folder) names = fs.readdirSync(folder)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') leftOut.push([folder, reasonOf(error)])
  }
  const stats = new Float64Array(names.length * FIELDS)
  for (const name of names) {
    const path = join(folder, name)
    if (NEVER_SHARED.test(name) || path === rules.profileDir || isExcluded(name, path)) continue
    if (process.platform === 'win32' && HIDDEN_ON_WINDOWS.test(name)) continue
    try {
      const found = fs.lstatSync(path)
      // A link that stays inside is skipped in silence: its target is shared under its own name.
      if (found.isSymbolicLink() && leavesRoot(path, rules.root))
        leftOut.push([path, 'it is a link that leads out of the shared folder'])
      else if (found.size > MAX_FILE_BYTES) leftOut.push([path, 'it is larger than 1 TiB'])
      else if (found.isFile() || found.isDirectory()) {
        const { ino, size, mtimeMs, birthtimeMs, ctimeMs } = found
        stats.set(
          [Number(found.isDirectory()), ino, size, mtimeMs, birthtimeMs, ctimeMs],
          kept.length * FIELDS,
        )
        kept.push(`${name}/`)
      }
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') leftOut.push([path, reasonOf(error)])
      else if (name.includes('\ufffd')) leftOut.push([path, 'its name is not valid Unicode'])
    }
  }
  return { names: kept.join(''), stats: stats.slice(0, kept.length * FIELDS), leftOut }
}

/** Reads the first of `folders`, and as many more as make one short task. */
export function readFolders({
  folders,
  rules,
}: {
  folders: string[]
  rules: ReadingRules
}): FolderContents[] {
  const isExcluded = exclusionTest(rules)
  const read: FolderContents[] = []
  let entries = 0
  for (const folder of folders) {
    const contents = readFolder(folder, rules, isExcluded)
    read.push(contents)
    entries += contents.stats.length / FIELDS
    if (entries >= ENTRIES_PER_CALL) break
  }
  return read
}
