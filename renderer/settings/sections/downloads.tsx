import { DownloadFolderField } from '../../disk/DownloadFolderField.tsx'
import type { Section } from '../section.ts'

export const downloads: Section = {
  title: 'Downloads',
  description: 'Where new downloads go. Nothing there is ever overwritten.',
  View: ({ settings }) => <DownloadFolderField path={settings.downloadsDir} />,
}
