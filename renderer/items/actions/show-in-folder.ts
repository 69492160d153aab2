import { IconFolderOpen } from '@tabler/icons-react'
import { attempt } from '../../components/notify.ts'
import type { ItemAction } from '../row-item.ts'

export const showInFolder: ItemAction = {
  label: 'Show in folder',
  icon: IconFolderOpen,
  appliesTo: ({ localPath }) => localPath !== undefined && window.shelfmate !== undefined,
  run: ({ localPath = '' }) =>
    attempt('The folder did not open', async () => window.shelfmate?.showInFolder(localPath)),
}
