import { useQuery } from '@tanstack/react-query'
import pLimit from 'p-limit'
import type { LocalCopy } from '../../shared/api/downloads.ts'
import { MAX_COPIES_ASKED } from '../../shared/items.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import type { RowItem } from './row-item.ts'

/** Rows that appear together are asked about in one call. */
const BATCH_MS = 10
/** Nothing reports a download that the user deletes. */
export const DISK_CHECK_MS = 5000
const COPIES_KEY = queries.downloads.copies.key()

type Asked = Pick<RowItem, 'kind' | 'id' | 'size' | 'version'> & { readonly link?: string }

const oneAtATime = pLimit(1)
/** The batch that has not been sent yet. */
let open: { circle: string; items: Asked[]; copies: Promise<LocalCopy[]> } | undefined

async function copyOf(circle: string, item: Asked): Promise<LocalCopy> {
  if (open?.circle !== circle || open.items.length === MAX_COPIES_ASKED) {
    const items: Asked[] = []
    const copies = oneAtATime(async () => {
      await new Promise((resolve) => setTimeout(resolve, BATCH_MS))
      if (open?.items === items) open = undefined
      return api.downloads.copies({ circle, items })
    })
    open = { circle, items, copies }
  }
  const index = open.items.push(item) - 1
  return (await open.copies)[index]!
}

/** The item with how it stands on this disk now. Until that is known, it is as its list gave it. */
export function useLocalCopy<Item extends RowItem>(circle: string, item: Item): Item & RowItem {
  const { kind, id, size, version, link } = item
  // A folder's link may select a work in it.
  const asked = { kind, id, size, version, link: kind === 'folder' ? link : undefined }
  const { data: copy } = useQuery({
    queryKey: [...COPIES_KEY, circle, asked],
    queryFn: () => copyOf(circle, asked),
    // The previous answer is about another item or circle.
    placeholderData: undefined,
    refetchInterval: ({ state }) => state.data?.state !== 'none' && DISK_CHECK_MS,
  })
  return copy ? { ...item, copy, have: copy.state === 'whole' } : item
}
