import type { Snippet } from '../../shared/api/crawl.ts'
import { openMedia, type Opened } from '../media/open-media.ts'

/** Opens a document where a search found it: at the page, from 1, with the snippet's marked words highlighted. */
export function openDocument(opened: Opened, { page, snippet }: { page?: number; snippet?: Snippet }): void {
  const { text = '', marks = [] } = snippet ?? {}
  const words = [...new Set(marks.map(([start, end]) => text.slice(start, end).toLowerCase()))]
  const passage = text.slice(marks[0]?.[0]).replace(/…$/, '').slice(0, 60)
  openMedia({ ...opened, found: { page, words, passage } })
}
