import { IconCopy, IconFolderOpen, IconLink } from '@tabler/icons-react'
import { attempt, notify } from '../../components/notify.ts'
import { diskPathOf, type ItemAction } from '../row-item.ts'

function copy(text: string, title: string, message: string): void {
  attempt('Nothing was copied', async () => {
    await navigator.clipboard.writeText(text)
    notify(title, message)
  })
}

export function copyLocation(path: string): void {
  copy(path, 'Location copied', path)
}

export const copyLink: ItemAction = {
  label: 'Copy link',
  icon: IconLink,
  appliesTo: () => true,
  run: ({ link }, circle) => copy(link, 'Link copied', `It works for members of ${circle.name}.`),
}

export const copyPath: ItemAction = {
  label: 'Copy location on disk',
  icon: IconCopy,
  appliesTo: (item) => diskPathOf(item) !== undefined,
  run: (item) => copyLocation(diskPathOf(item) ?? ''),
}

export const showInFolder: ItemAction = {
  label: 'Show in folder',
  icon: IconFolderOpen,
  appliesTo: (item) => diskPathOf(item) !== undefined && window.shelfmate !== undefined,
  run: (item) =>
    attempt('The folder did not open', async () => window.shelfmate?.showInFolder(diskPathOf(item) ?? '')),
}
