import { WhatTheySee } from '../../circles/WhatTheySee.tsx'
import { DownloadFolderField } from '../../disk/DownloadFolderField.tsx'
import type { Section } from '../section.ts'
import { About, Appearance, You } from './general.tsx'
import { Desktop } from './desktop.tsx'
import { DownloadHistory } from './history.tsx'
import { Network } from './network.tsx'
import { Profile } from './profile.tsx'
import { Sharing } from './sharing.tsx'
import { Speed } from './speed.tsx'

/** In screen order. */
export const sections: readonly Section[] = [
  { title: 'You', description: 'The name that members of all your circles see.', View: You },
  {
    title: 'Downloads',
    description: 'Where new downloads go. Nothing there is ever overwritten.',
    View: DownloadFolderField,
  },
  {
    title: 'Speed',
    description: 'Leave room on your connection for other things. An empty field means no limit.',
    View: Speed,
  },
  {
    title: 'Sharing',
    description: 'For all that you share or download. Hidden and temporary files are never shared.',
    View: Sharing,
  },
  { title: 'Appearance', description: 'Light, dark, or as your system has it.', View: Appearance },
  { title: 'Desktop', description: 'How the app behaves on this computer.', View: Desktop },
  {
    title: 'Download history',
    description: 'Members compare their histories to work out what is often taken together.',
    View: DownloadHistory,
  },
  {
    title: 'What a circle can see',
    description: 'Each circle has its own shelf and history, and learns nothing of your others.',
    View: WhatTheySee,
  },
  {
    title: 'Network',
    description: 'How members reach you. All but the first setting hold for all your circles.',
    View: Network,
  },
  {
    title: 'Backup',
    description: 'Your circles, settings, history and topics, in one file. Your shared files are not in it.',
    View: Profile,
  },
  { title: 'About', description: 'Free software under the MIT licence.', View: About },
]
