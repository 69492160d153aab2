import type { Recommendation } from '../../../shared/api/recommend.ts'
import { plural } from '../../../shared/format.ts'
import { creatorKeyOf, keyOf, type NamedItem } from '../catalog/index.ts'
import type { RecommendParts } from './parts.ts'
import type { Offer } from './recommender.ts'
import type { Session } from './session.ts'
import { described } from './views.ts'

const MAX_BY_ONE_CREATOR = 2
const SPARE = 30

const membersText = (count: number): string => (count === 1 ? 'One member' : plural(count, 'member'))
const titleOf = ({ work, name }: NamedItem): string => work?.title ?? name

function reasonText({ because: [own], together, takenBy }: Offer): string {
  if (!own) return `${membersText(takenBy)} downloaded this`
  return `${membersText(together)} downloaded both this and “${titleOf(own)}”`
}

/**
 * What the cards suggest. In a small circle the catalogue speaks for every work, so these are the rest: archives,
 * programs and the like. In a large one they are works too, under the names that their takers gave them.
 */
export async function cardOffers(
  { catalog }: RecommendParts,
  session: Session,
  limit: number,
  available: boolean,
): Promise<(Recommendation & { readonly number?: number })[]> {
  const { circle, library, recommender } = session
  const { run, lists } = catalog.in(circle)
  const offers = recommender.offers(limit + SPARE, !available)
  const isListed = offers.length > 0 && lists.file.lists.size > 0
  const byTag = isListed
    ? await run(
        'worksOfTags',
        offers.map(({ tag }) => tag),
      )
    : []
  const byItem = isListed
    ? await run(
        'worksOfItems',
        offers.map(({ item }) => ({ ...item, only: item.work?.only })),
      )
    : []
  const byCreator = new Map<string, number>()
  const kept = offers.flatMap((offer, at) => {
    const { item, score, reason, takenBy, holders } = offer
    const [works, is] = [byTag[at] ?? [], byItem[at]?.is ?? 'other']
    if (is === 'library' || works.some((work) => work.holders.includes(''))) return []
    if (!circle.isLarge && (works.length > 0 || is !== 'other')) return []
    if (item.work?.genres.some((genre) => library.marks.of('genre').has(keyOf(genre)))) return []
    if (item.work?.creator) {
      const key = creatorKeyOf(item.work.creator)
      const count = byCreator.set(key, (byCreator.get(key) ?? 0) + 1).get(key)!
      if (count > MAX_BY_ONE_CREATOR || library.marks.of('creator').has(key)) return []
    }
    const because = offer.because.map(({ name }) => name)
    const number = works[0]?.number ?? byItem[at]?.works[0]?.number
    return {
      ...described(session, item, holders),
      score,
      reason,
      why: reasonText(offer),
      because,
      takenBy,
      available,
      number,
    }
  })
  return kept.slice(0, limit)
}
