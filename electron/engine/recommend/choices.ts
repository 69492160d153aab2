// What the user says of an item by its link.
import { UserError } from '../../../shared/errors.ts'
import { itemKey } from '../../../shared/items.ts'
import type { ItemLink } from '../../../shared/links.ts'
import type { NamedItem } from '../catalog/index.ts'
import { tagOf } from './cards/card.ts'
import type { RecommendParts } from './parts.ts'
import type { Session } from './session.ts'

export interface Meant {
  readonly session: Session
  readonly link: ItemLink
  /** As its work, if it is one or a file of one. */
  readonly item: NamedItem
  /** The numbers of its works in the catalogue. */
  readonly works: number[]
}

export async function meantBy({ catalog }: RecommendParts, session: Session, link: ItemLink): Promise<Meant> {
  const { run, lists } = catalog.in(session.circle)
  const [found] =
    lists.file.lists.size > 0 ? await run('worksOfItems', [{ ...link.item, only: link.only }]) : []
  const works = found?.works ?? []
  const named =
    works.length === 1 ? works[0]!.item : session.recommender.names.find((item) => isLinked(item, link))
  return { session, link, item: named ?? link.item, works: works.map(({ number }) => number) }
}

function isLinked(item: NamedItem, link: ItemLink): boolean {
  const linesOf = (only: readonly string[] = []): string => only.toSorted().join('\n')
  return itemKey(item) === itemKey(link.item) && linesOf(item.work?.only) === linesOf(link.only)
}

/** Returns whether there was one. It may be from when the item was known as another work, or as none. */
function unmark({ session, item, link }: Meant, mark: 'dismissed' | 'played'): boolean {
  const { marks } = session.library
  const found = [...marks.of(mark)].filter(([tag, marked]) => tag === tagOf(item) || isLinked(marked, link))
  for (const [tag] of found) marks.set(mark, tag, undefined)
  return found.length > 0
}

export function dismiss(meant: Meant, undo: boolean): void {
  if (undo) unmark(meant, 'dismissed')
  else meant.session.library.marks.set('dismissed', tagOf(meant.item), meant.item)
}

export function forget(meant: Meant, undo: boolean): void {
  const { library } = meant.session
  const { item } = meant.link
  const downloads = library.downloadsOf(item, meant.works)
  const wasPlayed = !undo && unmark(meant, 'played')
  if (downloads.length === 0 && !wasPlayed && !library.isForgotten(tagOf(item)))
    throw new UserError(`"${item.name}" is not in your history.`)
  if (undo) library.marks.set('forgotten', tagOf(item), undefined)
  for (const taken of downloads) library.marks.set('forgotten', taken.tag, undo ? undefined : taken.item)
}

/** Only previews count. What is on this disk counts already, or was taken in private or forgotten. */
export function notePlayed({ cart }: RecommendParts, { session, item, link }: Meant): void {
  const { library, circle } = session
  if (!item.work || library.holds(link.item) || cart.has(circle.number, link.item)) return
  const plays = (library.marks.of('played').get(tagOf(item))?.plays ?? 0) + 1
  library.marks.set('played', tagOf(item), { ...item, plays, at: Date.now() })
}
