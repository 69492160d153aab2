import { create } from 'zustand'
import { itemKey, type Item, type LinkedItem } from '../../shared/items.ts'
import { notify } from '../components/notify.ts'
import { api } from '../connection/client.ts'

// Downloads that were started on this page, so that an item shows its progress in any list.
const useStarted = create<Record<string, number>>(() => ({}))

function keyOf(circleId: string, item: Item): string {
  return `${circleId}/${itemKey(item)}`
}

export function useDownloadNumber(circleId: string, item: Item): number | undefined {
  return useStarted((started) => started[keyOf(circleId, item)])
}

export async function startDownload(circleId: string, item: LinkedItem, isPrivate = false): Promise<void> {
  const download = await api.downloads.add({ link: item.link, isPrivate })
  useStarted.setState({ [keyOf(circleId, item)]: download.number })
  notify(download.isPrivate ? 'Added to Downloads, privately' : 'Added to Downloads', item.name)
}
