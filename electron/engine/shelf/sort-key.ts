import type { ItemKind } from '../../../shared/items.ts'
import { fold } from '../lib/words.ts'

/** Folders first, then by name as people count: 2 before 10. */
export function sortKey(kind: ItemKind, name: string): string {
  const counted = fold(name).replace(
    /0*(\d+)/g,
    (_all, digits: string) => `${Math.min(digits.length, 9)}${digits}`,
  )
  return (kind === 'folder' ? '0' : '1') + counted
}
