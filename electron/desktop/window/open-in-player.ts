import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, shell } from 'electron'
import { routes } from '../../../shared/api/host.ts'
import { playlistOf } from '../../../shared/playlist.ts'

/** Opens a playlist that is written here, and never the file itself, which may be a program. */
export async function openInPlayer(origin: string, address: string, name: string): Promise<void> {
  const url = URL.parse(address)
  if (url?.origin !== origin || !url.pathname.startsWith(`${routes.media}/`))
    throw new TypeError('Only the app’s own files can be played.')
  const path = join(app.getPath('userData'), 'Shelfmate.m3u')
  await writeFile(path, playlistOf(url.href, name), { mode: 0o600 })
  const failure = await shell.openPath(path)
  if (failure) throw new Error('No player on this computer opens playlists. Install one, such as VLC.')
}
