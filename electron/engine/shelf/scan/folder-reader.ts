import { join } from 'node:path'
import { MAX_FILE_BYTES } from '../../../../shared/binary-fields.ts'
import { codeOf } from '../../../../shared/errors.ts'
import { readFlags, type FileFlag } from '../../lib/files/file-flags.ts'
import { fs, isWithin, reasonOf } from '../../lib/files/user-fs.ts'
import { BY_DESIGN, isClutter, namesHiddenIn, reasonByName } from './never-shared.ts'
import { stampOf, type Stamp } from '../../lib/files/stamp.ts'

const ENTRIES_PER_CALL = 2000
const FIELDS = 6

export interface ReadingRules {
  readonly root: string
  readonly profileDir: string
}

interface AskedFolder {
  readonly folder: string
  /** The names to look up, in place of all. */
  readonly only?: string[]
}

/** In columns, so that a folder of a million files crosses between threads without stalling either. */
export interface FolderContents {
  /** Each name ends with a slash. */
  readonly names: string
  readonly stats: Float64Array
  readonly leftOut: [path: string, reason: string][]
}

/** A folder's names, less those that are left out whatever is behind them. */
interface Listed {
  readonly folder: string
  readonly names: string[]
  readonly leftOut: FolderContents['leftOut']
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

function leavesRoot(link: string, root: string): boolean {
  return !fs.existsSync(link) || !isWithin(root, fs.realpathSync.native(link))
}

function listFolder({ folder, only }: AskedFolder, rules: ReadingRules): Listed {
  const listed: Listed = { folder, names: [], leftOut: [] }
  try {
    // A link may have taken the place of this folder, or of one above it, since it was found.
    // HFS+ gives the path back decomposed.
    const isInPlace = fs.realpathSync.native(folder).normalize() === folder.normalize()
    const exists = (name: string): boolean => !!fs.lstatSync(join(folder, name), { throwIfNoEntry: false })
    const names = isInPlace ? (only?.filter(exists) ?? fs.readdirSync(folder)) : []
    const hidden = namesHiddenIn(folder, only ? ['.hidden'].filter(exists) : names)
    for (const name of names) {
      const path = join(folder, name)
      if (isClutter(name) || path === rules.profileDir) continue
      const reason = hidden.has(name) ? BY_DESIGN.hidden : reasonByName(folder, name)
      if (reason) listed.leftOut.push([path, reason])
      else listed.names.push(name)
    }
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') listed.leftOut.push([folder, reasonOf(error)])
  }
  return listed
}

function readEntries(
  { folder, names, leftOut }: Listed,
  root: string,
  flagOf: (path: string) => FileFlag | undefined,
): FolderContents {
  const kept: string[] = []
  const stats = new Float64Array(names.length * FIELDS)
  for (const name of names) {
    const path = join(folder, name)
    const flag = flagOf(path)
    try {
      const found = flag === 'hidden' ? undefined : fs.lstatSync(path)
      if (!found) leftOut.push([path, BY_DESIGN.hidden])
      else if (!flag) leftOut.push([path, 'the system did not say whether it is hidden'])
      // A folder that is online only is entered: that fetches its names, and no content.
      else if (flag === 'placeholder' && found.isFile()) leftOut.push([path, BY_DESIGN.placeholder])
      // A link that stays inside is skipped in silence: its target is shared under its own name.
      else if (found.isSymbolicLink() && leavesRoot(path, root))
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
  folders: AskedFolder[]
  rules: ReadingRules
}): FolderContents[] {
  const read: Listed[] = []
  let entries = 0
  for (const folder of folders) {
    const listed = listFolder(folder, rules)
    read.push(listed)
    entries += listed.names.length + listed.leftOut.length
    if (entries >= ENTRIES_PER_CALL) break
  }
  // For all folders together, since on macOS asking starts a process.
  const paths = read.flatMap(({ folder, names }) => names.map((name) => join(folder, name)))
  const flagOf = readFlags(paths, { areWholeFolders: folders.some(({ only }) => !only) })
  return read.map((listed) => readEntries(listed, rules.root, flagOf))
}
