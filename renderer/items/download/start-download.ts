import { plural } from '../../../shared/format.ts'
import type { LinkedItem } from '../../../shared/items.ts'
import { notify } from '../../components/notify.ts'
import { api } from '../../connection/client.ts'
import type { RowItem } from '../row-item.ts'

function announce(what: string, isPrivate: boolean): void {
  notify(isPrivate ? 'Added to Downloads, privately' : 'Added to Downloads', what)
}

/** One click never publishes what was downloaded privately, nor shares again what the user stopped sharing. */
export function staysPrivate({ copy }: RowItem): boolean {
  return copy?.sharing === 'private' || copy?.sharing === 'unshared'
}

export async function startDownload(item: LinkedItem, isPrivate: boolean, to?: string): Promise<void> {
  // One that was under way already may be private.
  announce(item.name, (await api.downloads.add({ link: item.link, isPrivate, to })).isPrivate)
}

/** Several items of one folder arrive as one download, in a folder of that name. */
export async function startDownloads(
  items: readonly LinkedItem[],
  folder: LinkedItem | undefined,
  isPrivate: boolean,
): Promise<void> {
  if (folder && items.length > 1)
    await api.downloads.add({ link: folder.link, only: items.map(({ name }) => name), isPrivate })
  else for (const { link } of items) await api.downloads.add({ link, isPrivate })
  announce(`${plural(items.length, 'item')}${folder ? ` of ${folder.name}` : ''}`, isPrivate)
}
