import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { codeOf, UserError } from '../../../../shared/errors.ts'
import { nameRulesOf, numbered, safeName } from '../../lib/files/file-names.ts'
import { fs, reasonOf, writableFolder } from '../../lib/files/user-fs.ts'

async function safeNameIn(folder: string, name: string): Promise<string> {
  return safeName(name, nameRulesOf((await fs.promises.statfs(folder)).type))
}

async function claim(folder: string, name: string): Promise<string> {
  const safe = await safeNameIn(folder, name)
  for (let copy = 1; ; copy++) {
    const path = join(folder, numbered(safe, copy))
    try {
      await fs.promises.writeFile(path, '', { flag: 'wx' })
      return path
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error
    }
  }
}

/** Writes a file under a name that nothing has, and only once it is whole. Returns its path. */
export async function writeNewFile(
  to: string,
  name: string,
  content: AsyncIterable<string | Uint8Array> | Uint8Array[],
  signal: AbortSignal,
): Promise<string> {
  const folder = await writableFolder(to)
  const draft = join(folder, `.shelfmate-${randomUUID()}.part`)
  try {
    await pipeline(content, fs.createWriteStream(draft, { flags: 'wx' }), { signal })
    const path = await claim(folder, name)
    await fs.promises.rename(draft, path)
    return path
  } catch (cause) {
    await fs.promises.rm(draft, { force: true })
    throw new UserError(`Cannot save ${name}: ${reasonOf(cause).replace(/\.$/, '')}.`, { cause })
  }
}

/** As `writeNewFile`, but a file that was saved before, and still holds these bytes, is not written twice. */
export async function writeUnlessThere(
  to: string,
  name: string,
  bytes: Uint8Array,
  signal: AbortSignal,
): Promise<string> {
  const folder = await writableFolder(to)
  const safe = await safeNameIn(folder, name)
  for (let copy = 1; ; copy++) {
    const path = join(folder, numbered(safe, copy))
    const stats = await fs.promises.lstat(path).catch(() => undefined)
    if (!stats) return writeNewFile(folder, name, [bytes], signal)
    if (stats.isFile() && stats.size === bytes.length && (await fs.promises.readFile(path)).equals(bytes))
      return path
  }
}
