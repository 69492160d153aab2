import type { Icon } from '@tabler/icons-react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { LocalCopy } from '../../shared/api/downloads.ts'
import type { SearchHit } from '../../shared/api/search.ts'
import type { BrowsedEntry } from '../../shared/api/shelf.ts'
import { formatBytes, plural } from '../../shared/format.ts'
import type { Item, LinkedItem } from '../../shared/items.ts'
import { fileTypeOf } from '../components/icons/file-types.ts'

/** An item with whatever its list knows of it. `localPath` is that of a row of the own shelf, and `copy` is from `useLocalCopy`. */
export type RowItem = LinkedItem &
  Partial<Pick<BrowsedEntry, 'details' | 'files' | 'have' | 'localPath' | 'origin' | 'path' | 'version'>> &
  Pick<SearchHit, 'page' | 'snippet'> & {
    readonly copy?: LocalCopy
  }

/** Where the item is on this disk, if it is. */
export function diskPathOf({ localPath, copy }: RowItem): string | undefined {
  return copy?.state === 'none' ? undefined : (localPath ?? copy?.localPath)
}

/** Whether a download would bring something that is neither here nor on its way. */
export function isLacking({ have, copy }: RowItem): boolean {
  return !have && copy?.state !== 'queued' && !(copy?.isFollowed && copy.state === 'outdated')
}

/** An entry in the menu of every item that it applies to. `actions/index.ts` lists them. */
export interface ItemAction {
  readonly label: string
  readonly icon: Icon
  readonly appliesTo: (item: RowItem) => boolean
  readonly run: (item: RowItem, circle: CircleInfo) => void
}

/** "Audio · 4.2 MB", or "12 files · 80 MB". */
export function describeItem(item: Item & { readonly files?: number }): string {
  const what =
    item.kind === 'folder' && item.files !== undefined ? plural(item.files, 'file') : fileTypeOf(item).label
  return `${what} · ${formatBytes(item.size)}`
}
