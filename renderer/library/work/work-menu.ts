import { IconPlaylistAdd, IconPlayerTrackNext } from '@tabler/icons-react'
import type { Work } from '../../../shared/api/library.ts'
import type { MenuEntry } from '../../components/popup-menu.tsx'
import { enqueueWork } from '../play.ts'

export function entriesToQueue(add: (where: 'next' | 'last') => void): MenuEntry[] {
  return [
    { label: 'Play next', icon: IconPlayerTrackNext, run: () => add('next') },
    { label: 'Add to the queue', icon: IconPlaylistAdd, run: () => add('last') },
  ]
}

export function queueEntries(circle: string, work: Work): MenuEntry[] {
  return entriesToQueue((where) => enqueueWork(circle, work, where))
}
