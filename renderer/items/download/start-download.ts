import { plural } from '../../../shared/format.ts'
import { MAX_COPIES_ASKED, type LinkedItem } from '../../../shared/items.ts'
import { parseItemLink } from '../../../shared/links.ts'
import { notify } from '../../components/notify.ts'
import { api } from '../../connection/client.ts'
import type { RowItem } from '../row-item.ts'

function announce(what: string, isPrivate: boolean): void {
  notify(isPrivate ? 'Added to Transfers, privately' : 'Added to Transfers', what)
}

/** One click never publishes what was downloaded privately, nor shares again what the user stopped sharing. */
export function staysPrivate({ copy }: RowItem): boolean {
  return copy?.sharing === 'private' || copy?.sharing === 'unshared'
}

export async function startDownload(item: LinkedItem, isPrivate: boolean, to?: string): Promise<void> {
  // One that was under way already may be private.
  announce(item.name, (await api.downloads.add({ link: item.link, isPrivate, to })).isPrivate)
}

/** Brings an earlier download up to date in its place. What the user has not edited is replaced, and kept as a version. */
export async function updateOnce(item: RowItem): Promise<void> {
  await api.follows.add({ link: item.link, isPrivate: staysPrivate(item), isOnce: true })
  notify('Updating, under Following in Transfers', item.name)
}

/** Returns how many were not here already. */
async function addEach(items: readonly LinkedItem[], isPrivate: boolean): Promise<number> {
  let added = 0
  for (let from = 0; from < items.length; from += MAX_COPIES_ASKED) {
    const some = items.slice(from, from + MAX_COPIES_ASKED)
    const copies = await api.downloads.copies({ circle: parseItemLink(some[0]!.link).circleId, items: some })
    for (const [at, item] of some.entries()) {
      const copy = copies[at]!
      if (copy.state === 'whole') continue
      await api.downloads.add({ link: item.link, isPrivate: isPrivate || staysPrivate({ ...item, copy }) })
      added++
    }
  }
  return added
}

/** Several items of one folder arrive as one download, in a folder of that name. */
export async function startDownloads(
  items: readonly LinkedItem[],
  folder: LinkedItem | undefined,
  isPrivate: boolean,
): Promise<void> {
  let added = items.length
  if (folder && items.length > 1)
    await api.downloads.add({ link: folder.link, only: items.map(({ name }) => name), isPrivate })
  else added = await addEach(items, isPrivate)
  if (added === 0) notify('Nothing to download', 'You have all that you selected.')
  else announce(`${plural(added, 'item')}${folder ? ` of ${folder.name}` : ''}`, isPrivate)
}
