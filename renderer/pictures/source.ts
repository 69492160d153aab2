import type { LinkedItem } from '../../shared/items.ts'
import { parseItemLink } from '../../shared/links.ts'
import type { PictureSource } from '../../shared/works.ts'

/** A file's own picture, from the holders that its link names. */
export function sourceOf({ id, size, link }: LinkedItem): PictureSource {
  return { id, size, holders: parseItemLink(link).holders }
}
