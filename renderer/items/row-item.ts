import type { Icon } from '@tabler/icons-react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { BrowsedEntry } from '../../shared/api/shelf.ts'
import { formatBytes, plural } from '../../shared/format.ts'
import type { Item, LinkedItem } from '../../shared/items.ts'
import { fileTypeOf } from '../components/file-types.ts'

/** An item with whatever its list knows of it. */
export type RowItem = LinkedItem &
  Partial<Pick<BrowsedEntry, 'files' | 'have' | 'localPath' | 'origin' | 'path' | 'tags'>>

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
