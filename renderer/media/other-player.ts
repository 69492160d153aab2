import { IconCopy, IconExternalLink } from '@tabler/icons-react'
import { playlistOf } from '../../shared/playlist.ts'
import { attempt, notify } from '../components/notify.ts'
import { splitExtension } from '../components/text/plain-text.ts'
import type { MenuEntry } from '../components/popup-menu.tsx'

/** A playlist opens in whichever player the system prefers, and unlike a member's file it cannot be a program. */
async function openPlaylist(address: string, name: string): Promise<void> {
  if (window.shelfmate) return window.shelfmate.openInPlayer(address, name)
  const href = `data:audio/x-mpegurl,${encodeURIComponent(playlistOf(address, name))}`
  Object.assign(document.createElement('a'), { href, download: `${splitExtension(name).stem}.m3u` }).click()
  notify('A playlist was saved', 'Open it with a player such as VLC, and leave Shelfmate running.')
}

/** The ways to play a file, whole or streamed from a member, in another program. */
export function otherPlayerEntries(url: string, name: string): MenuEntry[] {
  const address = new URL(url, location.origin).href
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(address)
    notify('Address copied', 'Paste it into a player on this computer. In VLC, choose Open Network Stream.')
  }
  return [
    {
      label: 'Open in another player',
      icon: IconExternalLink,
      run: () => attempt('No player opened', () => openPlaylist(address, name)),
    },
    { label: 'Copy address for a player', icon: IconCopy, run: () => attempt('Nothing was copied', copy) },
  ]
}
