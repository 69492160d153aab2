import { IconDownload, IconEyeOff, IconFolderDown, IconFolderShare } from '@tabler/icons-react'
import type { BrowsedEntry } from '../../../shared/api/shelf.ts'
import { UserError } from '../../../shared/errors.ts'
import { parseItemLink } from '../../../shared/links.ts'
import { attempt } from '../../components/notify.ts'
import { pickPaths } from '../../disk/pick-paths.tsx'
import { confirmDownload } from '../download/confirm-download.tsx'
import { startDownload, staysPrivate } from '../download/start-download.ts'
import { foldersIn, type Listing } from '../folders.ts'
import { isLacking, type ItemAction } from '../row-item.ts'

const FAILURE = 'The download did not start'

export const download: ItemAction = {
  label: 'Download',
  icon: IconDownload,
  appliesTo: isLacking,
  run: (item) => attempt(FAILURE, () => startDownload(item, staysPrivate(item))),
}

export const downloadTo: ItemAction = {
  label: 'Download to…',
  icon: IconFolderShare,
  appliesTo: isLacking,
  run: (item) =>
    attempt(FAILURE, async () => {
      const [to] = await pickPaths('folder', 'Choose where to put it')
      if (to !== undefined) await startDownload(item, staysPrivate(item), to)
    }),
}

export const downloadPrivately: ItemAction = {
  label: 'Download privately…',
  icon: IconEyeOff,
  appliesTo: isLacking,
  run: (item, circle) => confirmDownload({ item, circle, privately: true }),
}

/** Walks down a shelf by name. Two shares can have one name, so each is tried. */
async function findFolder(top: Listing, [name, ...below]: string[]): Promise<BrowsedEntry | undefined> {
  for (const entry of (await foldersIn(top)).filter((one) => one.name === name)) {
    const found = below.length === 0 ? entry : await findFolder({ ...top, folder: entry.id }, below)
    if (found) return found
  }
  return undefined
}

export const downloadFolder: ItemAction = {
  label: 'Download its folder…',
  icon: IconFolderDown,
  appliesTo: ({ path = '', localPath }) => path.includes('/') && localPath === undefined,
  run: ({ link, path = '' }, circle) =>
    attempt('The folder was not found', async () => {
      for (const peer of parseItemLink(link).holders) {
        const item = await findFolder({ circle: circle.id, peer }, path.split('/').slice(0, -1)).catch(
          () => undefined,
        )
        if (item) return confirmDownload({ item, circle, privately: false })
      }
      throw new UserError('It has moved, or the member who has it has gone offline. Search again.')
    }),
}
