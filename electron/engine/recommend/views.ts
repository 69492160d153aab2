import type {
  Buddies,
  Buddy,
  Described,
  Hidden,
  HistoryEntry,
  OwnCard,
} from '../../../shared/api/recommend.ts'
import { workLink, type NamedItem } from '../catalog/index.ts'
import { buddyGraph } from './buddy-graph.ts'
import { CARD_LIFE_DAYS, DAY_MS, tagOf } from './cards/card.ts'
import type { RecommendParts } from './parts.ts'
import type { Session } from './session.ts'
import { workTables } from './shelves/buddies.ts'
import { columnOf } from './shelves/evidence.ts'
import { readOffered, shown } from './shelves/presenting.ts'

export function described({ circle }: Session, item: NamedItem, holders: string[] = []): Described {
  const { kind, id, size, work } = item
  const { title = item.name, creator = null, year = null, genres = [], kind: workKind = null } = work ?? {}
  return { kind, id, size, ...workLink(circle.id, item, holders), title, creator, year, genres, workKind }
}

/** By the cards. */
export async function buddiesOfItem(
  { have }: RecommendParts,
  session: Session,
  item: NamedItem,
  holders: string[],
): Promise<Buddies> {
  const { recommender, circle } = session
  const { matrix } = recommender
  const { buddies, beyond, links } = recommender.graphOf(tagOf(item))
  const describe = async (tag: string): Promise<Buddy> => {
    const buddy = recommender.itemOf(tag)!
    const found = recommender.holdersOf(tag)
    return {
      ...described(session, buddy, found.holders),
      together: matrix.together(tagOf(item), tag),
      takenBy: matrix.takenBy(tag),
      available: found.available,
      have: await have(circle, buddy),
    }
  }
  const [near, far] = await Promise.all([buddies, beyond].map((tags) => Promise.all(tags.map(describe))))
  return { item: described(session, item, holders), buddies: near!, beyond: far!, links }
}

/** By the members' shelves and cards. */
export async function buddiesOfWork(
  parts: RecommendParts,
  session: Session,
  number: number,
): Promise<Omit<Buddies, 'item'>> {
  const evidence = await session.shelves.evidence()
  const centre = columnOf(evidence.table, number)
  if (centre === undefined) return { buddies: [], beyond: [], links: [] }
  const tableOf = workTables(evidence)
  const likely = buddyGraph(centre, tableOf, () => true)
  const offered = await readOffered(parts, session.circle, evidence, [...likely.buddies, ...likely.beyond])
  const byColumn = new Map(offered.map((one) => [one.column, one]))
  const isWhole = offered.length === likely.buddies.length + likely.beyond.length
  const { buddies, beyond, links } = isWhole
    ? likely
    : buddyGraph(centre, tableOf, (column) => byColumn.has(column))
  const describe = (column: number): Buddy => ({
    ...shown(session.circle, byColumn.get(column)!),
    together: evidence.members.filter(({ weights }) => weights[centre]! * weights[column]! > 0).length,
    have: byColumn.get(column)!.have,
  })
  return { buddies: buddies.map(describe), beyond: beyond.map(describe), links }
}

/** Newest first. The files of one work are one row. */
export function history(session: Session): HistoryEntry[] {
  const { library, recommender } = session
  const counted = new Set(library.counted().map(({ tag }) => tag))
  const rows = new Map<string | number, HistoryEntry>()
  for (const taken of library.history().values()) {
    const { tag, item, takenAt, isUnlisted } = taken
    const [work] = item.kind === 'file' ? library.worksOf(tag) : []
    const isPart = work?.item.kind === 'folder'
    const isListed =
      !isUnlisted && library.entriesOf(taken).some((entry) => recommender.replica.card?.tags.has(entry.tag))
    const state = counted.has(tag)
      ? isListed
        ? 'listed'
        : 'used'
      : library.isForgotten(tag)
        ? 'removed'
        : 'old'
    // Its link stays the file's, which can be forgotten even once the work is on no list.
    const row = {
      ...described(session, item),
      ...(work && { title: work.item.work!.title }),
      takenAt,
      state,
    } as const
    const key = isPart ? `${work.number} ${state}` : tag
    const first = rows.get(key)
    rows.set(key, first ? { ...first, name: first.title, size: first.size + item.size } : row)
  }
  const played = [...library.marks.of('played').values()].map((item): HistoryEntry => ({
    ...described(session, item),
    takenAt: item.at,
    state: 'played',
  }))
  return [...rows.values(), ...played].toSorted((a, b) => b.takenAt - a.takenAt)
}

/** Artists and genres, and then items, each newest first. */
export function hidden(session: Session): Hidden[] {
  const { marks } = session.library
  const names = (['creator', 'genre'] as const).flatMap((kind) =>
    [...marks.of(kind).values()].toReversed().map(({ name }) => ({ kind, name })),
  )
  return [
    ...names,
    ...[...marks.of('dismissed').values()].toReversed().map((item) => described(session, item)),
  ]
}

export function ownCard(session: Session): OwnCard {
  const { card, listed } = session.recommender.replica
  return {
    version: card?.version ?? 0,
    expiresAt: card?.tags.size ? (card.day + CARD_LIFE_DAYS) * DAY_MS : null,
    items: listed.map(({ item }) => described(session, item, [session.circle.peerId])),
  }
}
