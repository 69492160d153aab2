import { extname } from 'node:path'
import { unescape } from 'node:querystring'
import { UserError } from '../../../../shared/errors.ts'
import { fs, writableFolder } from '../../lib/files/user-fs.ts'
import { pathOf } from '../../lib/urls.ts'
import type { Store } from '../../store/index.ts'
import { statusError } from '../../web/index.ts'
import { writeNewFile } from './new-file.ts'
import { nameAfter } from './saved-page.ts'
import type { Parts } from '../parts.ts'

export function fileNameOf(url: string): string {
  return unescape(pathOf(url).split('?', 1)[0]?.split('/').at(-1) ?? '')
}

/** A PDF that the crawl has read is named by its title. */
function nameFor(store: Store, topic: number, url: string): string {
  const sql = 'SELECT title FROM pages WHERE url = ? AND +topic = ? ORDER BY id DESC'
  const { title } = store.get<{ title: string }>(sql, url, topic) ?? {}
  return title ? nameAfter(title, extname(fileNameOf(url))) : fileNameOf(url)
}

/** Downloads a file that a kept page links to, unless it is already here. Returns its path. */
export async function saveFile(
  { core, fetcher, lifetime, quota }: Parts,
  topic: number,
  url: string,
): Promise<string> {
  const file = core.store.get<{ id: number; may_be_private: number; path: string | null }>(
    'SELECT * FROM crawl_files WHERE topic = ? AND url = ?',
    topic,
    url,
  )
  if (!file) throw new UserError('No kept page links to that file.')
  if (file.path !== null && fs.existsSync(file.path)) return file.path
  const folder = await writableFolder(core.settings.current.downloadsDir)
  const { signal } = lifetime
  const headers = { accept: '*/*', 'accept-encoding': 'identity' }
  const reply = await fetcher.follow(url, { mayBePrivate: file.may_be_private === 1, signal, headers })
  try {
    if (!reply.isOk) throw statusError(reply.status)
    if (reply.header('content-type')?.startsWith('text/html'))
      throw new UserError('The site sent a web page instead of the file.')
    const path = await writeNewFile(
      folder,
      nameFor(core.store, topic, url),
      reply.chunks(quota.roomIn(folder)),
      signal,
    )
    core.store.run('UPDATE crawl_files SET path = ? WHERE id = ?', path, file.id)
    core.changes.notify('crawl')
    return path
  } finally {
    reply.body.destroy()
  }
}
