import type { Circle, CircleService } from '../network/index.ts'
import type { Shelf } from '../shelf/index.ts'
import type { Core } from '../store/index.ts'
import { CircleLists } from './circle-lists.ts'
import { transportOf } from './holders/asker.ts'
import { Holders } from './holders/holders.ts'
import { LargeCircle } from './holders/large-circle.ts'
import { Names } from './names/names.ts'
import { ListedHolders } from './holders/listed-holders.ts'
import { Overlay } from './overlay/overlay.ts'
import { PeerShelves } from './shelves/peer-shelves.ts'

export { deleteCatalogues, type CircleLists } from './circle-lists.ts'
export type { Transport } from './holders/asker.ts'
export type { Holders, ItemHolders } from './holders/holders.ts'
export type { Wanted } from './holders/large-circle.ts'
export type { ListedHolders }
export type { ListedFolder } from './holders/selected-files.ts'
export { MAX_HOLDS_ASKED, MAX_KEYS_ASKED, type HoldsAnswer, type HoldsQuestion } from './holders/messages.ts'
export type { FoundName } from './names/names.ts'
export {
  extensionsOf,
  TAG_FILTERS,
  type NameQuery,
  type Range,
  type TagFilter,
  type Term,
} from './names/query.ts'
export { namedOf, scoreOf, shareAfter } from './names/score.ts'
export { withCorrections, type Correction } from './names/typos.ts'
export { MAX_BANDS, MAX_POSTINGS } from './overlay/format.ts'
export { referralsField, summaryBody, type Contents, type Signed } from './overlay/messages.ts'
export { Summary } from './overlay/summary.ts'
export { ANSWER_DEADLINE_MS, type Outcome } from './overlay/walk.ts'
export { createPictures } from './pictures/index.ts'
export { browseApi, type Have } from './shelves/api.ts'
export { listedField } from './shelves/messages.ts'
export { createLibrary, type Library } from './works/library/api.ts'
export { holderOf, Presenter, workLink } from './works/library/present.ts'
export type { FoundCopy, FoundWork } from './works/library/read-works.ts'
export { inBursts, type Arrival, type Burst } from './arrivals/bursts.ts'
export { creatorKeyOf } from './works/tables/works.ts'
export { keyOf } from './works/identity/spelling.ts'
export type { ItemWorks } from './works/suggesting/find-works.ts'
export type { Likeness } from './works/suggesting/similar-texts.ts'
export { groupHashOf, type Genre, type WorkTable } from './works/suggesting/work-table.ts'
export { TAG_BYTES, tagOf, tagOfName, type NamedItem } from './works/tag.ts'

export interface CircleCatalog extends Pick<
  CircleLists,
  'run' | 'current' | 'refresh' | 'listing' | 'isWhole'
> {
  readonly shelves: PeerShelves
  readonly lists: CircleLists
  readonly holders: Holders
  readonly names: Names
  readonly listed: ListedHolders
  readonly overlay: Overlay
  /** Tells of members who come or go. In a large circle it is silent, since a connection says nothing of that there. */
  readonly onPresence: (listener: (peerId: string) => void) => void
}

/** What is on the members' shelves, and who holds what. */
export interface Catalog extends CircleService {
  in(circle: Circle): CircleCatalog
}

export function createCatalog(core: Core, shelf: Shelf): Catalog {
  const { store } = core
  const circles = new WeakMap<Circle, CircleCatalog>()
  const listsOf = new Map<number, CircleLists>()
  shelf.events.on('changed', (circle, entries) => listsOf.get(circle)?.publisher.mark(entries))
  shelf.events.on('keptBack', () => listsOf.forEach(({ publisher }) => publisher.mark()))
  return {
    in: (circle) => circles.get(circle)!,
    attach(circle) {
      const overlay = new Overlay(circle, store, shelf)
      const large = new LargeCircle(circle, overlay)
      const holders = new Holders(transportOf(circle), () => (circle.isLarge ? large : undefined))
      const onPresence: CircleCatalog['onPresence'] = (listener) => {
        for (const event of ['online', 'offline'] as const)
          circle.on(event, (peerId) => circle.isLarge || listener(peerId))
      }
      onPresence((peerId) => holders.forget(peerId))
      circle.on('online', (peerId) => holders.asker.forget(peerId))
      const lists = new CircleLists(core, circle, shelf)
      listsOf.set(circle.number, lists)
      circle.lifetime.onEnd(() => listsOf.delete(circle.number))
      const { run, current, refresh, listing, isWhole } = lists
      const names = new Names(circle, shelf, lists)
      const listed = new ListedHolders(circle, lists)
      circles.set(circle, {
        holders,
        listed,
        lists,
        shelves: new PeerShelves(circle, shelf, lists),
        names,
        overlay,
        onPresence,
        run,
        current,
        refresh,
        listing,
        isWhole,
      })
    },
    async leave(circle) {
      const lists = listsOf.get(circle.number)
      if (lists) lists.isLeaving = true
    },
  }
}
