import { hash } from 'node:crypto'
import { itemKey, type Item } from '../../../../shared/items.ts'
import type { WorkKind } from '../../../../shared/works.ts'
import { creatorKeys, keyOf } from './identity/spelling.ts'

export const TAG_BYTES = 8

/** What an item is a copy of. */
export interface WorkName {
  readonly kind: WorkKind
  readonly title: string
  readonly creator: string | null
  readonly year: number | null
  readonly genres: string[]
  /** Unless it is all of the folder. */
  readonly only?: string[]
}

export interface NamedItem extends Item {
  readonly work?: WorkName
}

const tagOfKey = (key: string): string => hash('sha256', key).slice(0, TAG_BYTES * 2)

/** The same for every rip of a work. Nothing, where a name does not tell works apart, as with "Minutes" or "Holiday". */
export function tagOfName({ kind, title, creator, year }: Omit<WorkName, 'genres'>): string | undefined {
  if (kind === 'film') return year === null ? undefined : tagOfKey(`film ${keyOf(title)} ${year}`)
  if (creator === null || kind === 'document' || kind === 'photos') return undefined
  return tagOfKey(`${kind} ${keyOf(title)} ${creatorKeys([creator])[0]?.replaceAll(' ', '')}`)
}

/** What stands for an item on a card: the start of a hash of its work's name, or else of its identity, in hex. */
export function tagOf(item: Omit<NamedItem, 'name'>): string {
  return (item.work && tagOfName(item.work)) ?? tagOfKey(itemKey(item))
}
