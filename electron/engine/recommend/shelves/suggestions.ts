import type { Ranker, Recommendation } from '../../../../shared/api/recommend.ts'
import { Presenter } from '../../catalog/index.ts'
import { inBatches } from '../../lib/batches.ts'
import type { RecommendParts } from '../parts.ts'
import type { Session } from '../session.ts'
import { columnOf, WEIGHT, type Evidence } from './evidence.ts'
import { explainer, type Grounds } from './grounds.ts'
import { readOffered, shown, type Offered } from './presenting.ts'
import { rankWorks, type Ranking } from './ranking.ts'
import { reasonText } from './wording.ts'

/** How far down the ranking the search goes past what is on this disk but not on the shelf, or cannot be had now. */
const MAX_PASSED_OVER = 300
const SPARE = 8

export interface Wanted {
  /** Of each section. */
  readonly limit: number
  /** Whether a holder must be online, or none may be. */
  readonly available?: boolean
}

interface Ranked {
  readonly inputs: string
  readonly ranking: Ranking
  readonly explain: (column: number) => Grounds
}
const lastRanked = new WeakMap<Evidence, Ranked>()

/** A screen asks again whenever someone comes or goes, which changes no rank. */
function ranked(evidence: Evidence, limit: number, ranker: Ranker): Ranked {
  const inputs = `${limit} ${ranker}`
  if (lastRanked.get(evidence)?.inputs !== inputs) {
    const ranking = rankWorks(evidence, limit, ranker)
    const [explain, grounds] = [explainer(evidence, ranking), new Map<number, Grounds>()]
    const once = (column: number): Grounds =>
      grounds.get(column) ?? grounds.set(column, explain(column)).get(column)!
    lastRanked.set(evidence, { inputs, ranking, explain: once })
  }
  return lastRanked.get(evidence)!
}

/** The best works of each section. Scores favour the user's main section, and are above 1 if the user has any work. */
export async function suggestWorks(
  parts: RecommendParts,
  { circle, library }: Session,
  evidence: Evidence,
  { limit, available }: Wanted,
  offeredElsewhere: ReadonlySet<number>,
): Promise<Recommendation[]> {
  const { table, members } = evidence
  const { ranking, explain } = ranked(evidence, limit + MAX_PASSED_OVER, library.ranker())
  const isWanted = (online: boolean): boolean => available === undefined || online === available
  const online = members.filter(({ peerId }) => circle.isOnline(peerId))

  async function bestOf(columns: number[]): Promise<Offered[]> {
    const likely = columns.filter(
      (column) =>
        !offeredElsewhere.has(column) && isWanted(online.some(({ weights }) => weights[column]! > 0)),
    )
    const best: Offered[] = []
    for (const batch of inBatches(likely, limit + SPARE)) {
      for (const one of await readOffered(parts, circle, evidence, batch))
        if (
          !one.have &&
          !one.mayBeOwned &&
          isWanted(one.copies.some(({ peerId }) => circle.isOnline(peerId)))
        )
          best.push(one)
      if (best.length >= limit) break
    }
    return best.slice(0, limit)
  }
  const offered = (await Promise.all(ranking.best.map(bestOf))).flat()

  const grounds = offered.map(({ column }) => explain(column))
  const numbers = new Set(grounds.flatMap(({ because }) => because.map((own) => table.numbers[own]!)))
  const presenter = new Presenter(circle)
  const owns = numbers.size > 0 ? await parts.catalog.in(circle).run('worksByNumber', [...numbers]) : []
  const ownAt = new Map(
    owns.map((own) => {
      const column = columnOf(table, own.number)!
      const mine = own.copies.filter(({ peerId }) => peerId === '')
      const { name } = presenter.work(mine.length > 0 ? { ...own, copies: mine } : own, new Set())
      return [column, { name, title: own.title, isHeld: table.held[column]! > 0 }]
    }),
  )
  const mostLiked = Math.max(...ranking.liked)
  const scoreOf = (column: number): number =>
    ranking.scores[column]! * (1 + (ranking.liked[table.sections[column]!]! / mostLiked || 0))
  return offered.flatMap((one, at) => {
    const { column, found } = one
    const why = grounds[at]!
    const because = why.because.flatMap((own) => ownAt.get(own) ?? [])
    const holders = why.members.filter(({ peerId }) => found.copies.some((copy) => copy.peerId === peerId))
    if (because.length < why.because.length || holders.length === 0) return []
    const named = holders.map(({ peerId, weights }) => ({
      name: circle.members.nameOf(peerId),
      hasDownloaded: weights[column] === WEIGHT.downloaded,
      hasOwn: (weights[why.because[0] ?? -1] ?? 0) > 0,
    }))
    return {
      ...shown(circle, one),
      score: Number(mostLiked > 0) + 1 - 1 / (1 + scoreOf(column)),
      reason: why.reason,
      why: reasonText(why, { work: found, own: because[0], members: named }),
      because: because.map(({ name }) => name),
    }
  })
}

/** Members' copies that are clearly better than the user's own. */
export async function betterCopies(
  parts: RecommendParts,
  { circle }: Session,
  evidence: Evidence,
  limit: number,
): Promise<Recommendation[]> {
  const { table, taste, dismissed } = evidence
  const better = new Map(await parts.catalog.in(circle).run('betterCopies', limit + MAX_PASSED_OVER))
  const columns = [...better.keys()].flatMap((number) => columnOf(table, number) ?? [])
  const wanted = columns.filter((column) => taste[column]! > 0 && !dismissed.has(column)).slice(0, limit)
  return (await readOffered(parts, circle, evidence, wanted)).flatMap(({ found, copies }) => {
    const best = copies.find(({ number }) => number === better.get(found.number))
    const own = found.copies.find(({ peerId }) => peerId === '')
    if (!best || !own || parts.cart.has(circle.number, best.lead)) return []
    const same = copies.filter(({ bytes }) => bytes === best.bytes)
    const why = `${circle.members.nameOf(best.peerId)} has it in ${best.quality}. Yours is ${own.quality}`
    const facts = { score: 0, reason: 'better' as const, why, because: [], copyKey: best.bytes }
    return { ...shown(circle, { found, copies: same, have: false }), ...facts }
  })
}
