import { create } from 'zustand'
import { plural } from '../../shared/format.ts'
import { itemKey, type Item, type LinkedItem } from '../../shared/items.ts'
import { notify } from '../components/notify.ts'
import { api } from '../connection/client.ts'

// Downloads that were started on this page, so that an item shows its progress in any list.
const numbers = new Map<string, number>()
const useStarted = create(() => ({ numbers }))

function keyOf(circleId: string, item: Item): string {
  return `${circleId}/${itemKey(item)}`
}

export function useDownloadNumber(circleId: string, item: Item): number | undefined {
  return useStarted((started) => started.numbers.get(keyOf(circleId, item)))
}

export function rememberDownload(circleId: string, items: readonly Item[], number: number): void {
  for (const item of items) numbers.set(keyOf(circleId, item), number)
  useStarted.setState({ numbers })
}

function announce(what: string, isPrivate: boolean): void {
  notify(isPrivate ? 'Added to Downloads, privately' : 'Added to Downloads', what)
}

/** Resolves to whether the download is private, as one that was already under way may be. */
export async function queueDownload(
  circleId: string,
  item: LinkedItem,
  isPrivate = false,
  to?: string,
): Promise<boolean> {
  const download = await api.downloads.add({ link: item.link, isPrivate, to })
  rememberDownload(circleId, [item], download.number)
  return download.isPrivate
}

export async function startDownload(
  circleId: string,
  item: LinkedItem,
  isPrivate = false,
  to?: string,
): Promise<void> {
  announce(item.name, await queueDownload(circleId, item, isPrivate, to))
}

/** Several items of one folder arrive as one download, in a folder of that name. */
export async function startDownloads(
  circleId: string,
  items: readonly LinkedItem[],
  folder: LinkedItem | undefined,
  isPrivate = false,
): Promise<void> {
  if (folder && items.length > 1) {
    const only = items.map(({ name }) => name)
    rememberDownload(
      circleId,
      items,
      (await api.downloads.add({ link: folder.link, only, isPrivate })).number,
    )
  } else {
    for (const item of items) await queueDownload(circleId, item, isPrivate)
  }
  announce(`${plural(items.length, 'item')}${folder ? ` of ${folder.name}` : ''}`, isPrivate)
}
