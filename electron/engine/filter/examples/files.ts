import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { UserError } from '../../../../shared/errors.ts'
import { extensionOf } from '../../../../shared/file-types.ts'
import { describerOf, formatOfName, MAX_BYTES, type Content } from '../../content/index.ts'
import { isHiddenName } from '../../lib/files/file-names.ts'
import { absolutePath, fs, reasonOf } from '../../lib/files/user-fs.ts'
import type { Web } from '../../web/index.ts'
import { sizeOfUserFile } from '../lists/kinds.ts'

const MAX_DOCUMENTS = 10_000

export type FileText = Pick<Content, 'title' | 'text'> & Partial<Pick<Content, 'links'>>

export async function isFolder(path: string): Promise<boolean> {
  return (await fs.promises.stat(absolutePath(path)).catch(() => undefined))?.isDirectory() === true
}

/** The documents in a folder at any depth, without what is hidden, linked, or an editor's lock file. */
export async function documentsIn(
  top: string,
  signal: AbortSignal,
  onUnreadable: (folder: string, error: UserError) => void,
): Promise<string[]> {
  const documents: string[] = []
  const folders = [top]
  for (const folder of folders) {
    signal.throwIfAborted()
    const entries = await fs.promises.readdir(folder, { withFileTypes: true }).catch((cause: unknown) => {
      const error = new UserError(`It cannot be read: ${reasonOf(cause)}.`, { cause })
      if (folder === top) throw error
      onUnreadable(folder, error)
      return []
    })
    for (const entry of entries.filter(({ name }) => !isHiddenName(name) && !name.startsWith('~$'))) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name))
      if (entry.isFile() && describerOf(entry.name) === 'document') documents.push(join(folder, entry.name))
    }
    if (documents.length > MAX_DOCUMENTS)
      throw new UserError(
        `It holds over ${MAX_DOCUMENTS.toLocaleString('en')} documents. Choose a part of it.`,
      )
  }
  if (documents.length === 0) throw new UserError('There are no documents in it.')
  return documents.toSorted()
}

/** Whether only the shelf's readers can read it. What a crawl could have fetched is read as a page is, with its links. */
export async function needsShelfReader(name: string, content?: Uint8Array): Promise<boolean> {
  const format = formatOfName(name)
  if (describerOf(name) === undefined) return false
  const size =
    content?.length ?? (await fs.promises.stat(absolutePath(name)).catch(() => undefined))?.size ?? 0
  return format === 'unknown' || size > MAX_BYTES[format]
}

/** `content` is read from the path `name` if it is left out. */
export async function readByShelfReader(
  web: Web,
  name: string,
  content: Uint8Array | undefined,
  signal: AbortSignal,
): Promise<FileText> {
  if (content === undefined) {
    const { details, text } = await web.describeFile(name, basename(name), await sizeOfUserFile(name), signal)
    const { title = '', creators = [], album, series, genres = [] } = details
    if (details.isScan) throw new UserError('It is a scan, with no text to learn from.')
    return {
      title,
      text: text?.replaceAll('\f', '\n\n') ?? [title, ...creators, album, series, ...genres].join('\n'),
    }
  }
  // The readers take a path, so that they need not hold a large file whole.
  const folder = await fs.promises.mkdtemp(join(tmpdir(), 'shelfmate-'))
  try {
    const path = join(folder, `example.${extensionOf(name)}`)
    await fs.promises.writeFile(path, content)
    return await readByShelfReader(web, path, undefined, signal)
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true })
  }
}
