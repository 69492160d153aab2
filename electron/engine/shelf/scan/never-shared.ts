import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { readFlags } from '../../lib/files/file-flags.ts'
import { isHiddenName } from '../../lib/files/file-names.ts'
import { fs } from '../../lib/files/user-fs.ts'

/** Why an entry is left out by design. The owner's list shows these after the entries that could not be read. */
export const BY_DESIGN = {
  dot: 'its name starts with a dot, which marks it as hidden',
  hidden: 'it is marked as hidden, or as part of the system',
  bin: 'it is where a drive keeps deleted files, old versions or its own records',
  programData: 'programs keep their settings and passwords under this name',
  temporary: 'its name is that of a temporary or unfinished file',
  backup: 'it is a Shelfmate backup, which holds your keys',
  placeholder: 'it is stored online only, and is shared once you keep it on this computer',
} as const

/** Systems put these in any folder, and Shelfmate its unfinished downloads and old versions. They are not even listed as left out. */
const CLUTTER =
  /^(?:\.ds_store|\._.*|\.localized|icon\r|\.appledouble|thumbs\.db|desktop\.ini|\.directory|@eadir|\.@__thumb|\.shelfmate-.*\.part|\.shelfmate-follow)$/is
const BINS =
  /^(?:\$recycle\.bin|system volume information|lost\+found|#recycle|#snapshot|~snapshot|@recycle|@recently-snapshot|@sharebin|network trash folder)$/i
const TEMPORARY = /^~\$|~$|^#.*#$|\.(?:tmp|temp|part|partial|crdownload|download|swp|!qb|!ut)$/i
const MAC_OR_LINUX_PROGRAM_DATA = /^(?:Library|snap)$/
const WINDOWS_PROGRAM_DATA = /^(?:appdata|ntuser\..*)$/i

export function isClutter(name: string): boolean {
  return CLUTTER.test(name)
}

/** The user's own, another user's, or one on a backup drive, where the hidden flag may have been lost. */
function isHomeFolder(folder: string): boolean {
  if (/^(?:users|home)$/i.test(basename(dirname(folder)))) return true
  return fs.existsSync(homedir()) && folder === fs.realpathSync.native(homedir())
}

function isProgramData(folder: string, name: string): boolean {
  if (WINDOWS_PROGRAM_DATA.test(name)) return process.platform === 'win32' || isHomeFolder(folder)
  return MAC_OR_LINUX_PROGRAM_DATA.test(name) && isHomeFolder(folder)
}

/** Why an entry of `folder` is never shared whatever it holds, if its name says so. */
export function reasonByName(folder: string, name: string): string | undefined {
  if (isHiddenName(name)) return BY_DESIGN.dot
  if (BINS.test(name)) return BY_DESIGN.bin
  if (TEMPORARY.test(name)) return BY_DESIGN.temporary
  if (/\.shelfmate$/i.test(name)) return BY_DESIGN.backup
  return isProgramData(folder, name) ? BY_DESIGN.programData : undefined
}

/** Linux has no hidden flag. Its file managers hide the names that a folder's `.hidden` file lists. */
export function namesHiddenIn(folder: string, names: readonly string[]): Set<string> {
  const list = join(folder, '.hidden')
  const isListed = process.platform === 'linux' && names.includes('.hidden') && fs.lstatSync(list).isFile()
  return new Set(isListed ? fs.readFileSync(list, 'utf8').split('\n') : [])
}

/** Those of these files that a read would download. Only one that takes less room than its size can be such a file. */
export function placeholdersAmong(paths: readonly string[]): Set<string> {
  if (process.platform === 'linux') return new Set()
  const suspects = paths.filter((path) => {
    try {
      const { blocks, size } = fs.lstatSync(path)
      return blocks * 512 < size
    } catch {
      return false
    }
  })
  const flagOf = readFlags(suspects)
  return new Set(suspects.filter((path) => flagOf(path) === 'placeholder'))
}
