import { IconFolderDown } from '@tabler/icons-react'
import type { BrowsedEntry } from '../../../shared/api/shelf.ts'
import { UserError } from '../../../shared/errors.ts'
import { parseItemLink } from '../../../shared/links.ts'
import { attempt } from '../../components/notify.ts'
import { api } from '../../connection/client.ts'
import { confirmDownload } from '../confirm-download.tsx'
import type { ItemAction } from '../row-item.ts'

const ROWS_PER_CALL = 500

interface Shelf {
  readonly circle: string
  readonly peer: string
}

/** Walks down a shelf by name. Two shares can have one name, so each is tried. */
async function findFolder(
  shelf: Shelf,
  [name, ...below]: string[],
  folder?: string,
): Promise<BrowsedEntry | undefined> {
  for (let offset = 0; ; offset += ROWS_PER_CALL) {
    const { rows } = await api.shelf.browse({ ...shelf, folder, offset, limit: ROWS_PER_CALL })
    const folders = rows.filter(({ kind }) => kind === 'folder')
    for (const entry of folders.filter((one) => one.name === name)) {
      const found = below.length === 0 ? entry : await findFolder(shelf, below, entry.id)
      if (found) return found
    }
    if (folders.length < ROWS_PER_CALL) return undefined
  }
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
      throw new UserError('It has moved, or its holder has gone offline. Search again.')
    }),
}
