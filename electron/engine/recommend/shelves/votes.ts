import { SECTIONS } from '../../../../shared/works.ts'
import type { Ranker } from '../../../../shared/api/recommend.ts'
import { rankLinked } from '../ranking/links.ts'
import { Columns, Matrix } from '../ranking/matrix.ts'
import type { Evidence, Member } from './evidence.ts'

/** What a member counts for who has nothing in common with the user, beside a cosine. */
export const STRANGER = 0.04
/** How much a work gains from a member who has another by its artist or author. */
const SAME_CREATOR = 0.25
const FILMS = SECTIONS.indexOf('films')

export interface Votes {
  /** By column. */
  readonly votes: Float64Array
  readonly holders: Uint8Array
  /** By member and section. */
  readonly likenesses: number[][]
}

const perSection = (): Float64Array => new Float64Array(SECTIONS.length)
const sum = (values: Float64Array): number => values.reduce((a, b) => a + b)

/** The mean of two cosines: over works, and over artists, authors and series, where small shelves meet far more often. */
function likenessesOf({ table, taste, members }: Evidence): number[][] {
  const { sections, groups, groupHashes } = table
  const isLiked = new Uint8Array(groupHashes.length)
  const [works, units] = [perSection(), perSection()]
  for (let column = 0; column < taste.length; column++) {
    if (taste[column]! <= 0) continue
    works[sections[column]!]! += taste[column]! ** 2
    if (!isLiked[groups[column]!]) units[sections[column]!]!++
    isLiked[groups[column]!] = 1
  }
  return members.map(({ columns }) => {
    const isCounted = new Uint8Array(groupHashes.length)
    const [theirWorks, theirUnits, sharedWorks, sharedUnits] = [
      perSection(),
      perSection(),
      perSection(),
      perSection(),
    ]
    for (const column of columns) {
      const section = sections[column]!
      const group = groups[column]!
      theirWorks[section]!++
      sharedWorks[section]! += taste[column]!
      if (isCounted[group]) continue
      isCounted[group] = 1
      theirUnits[section]!++
      if (group < 0 ? taste[column]! > 0 : isLiked[group]) sharedUnits[section]!++
    }
    const overall = Math.max(0, sum(sharedWorks) / Math.sqrt(sum(works) * sum(theirWorks))) || 0
    return SECTIONS.map((_, at) => {
      const byWorks = sharedWorks[at]! / Math.sqrt(works[at]! * theirWorks[at]!)
      const byUnits = sharedUnits[at]! / Math.sqrt(units[at]! * theirUnits[at]!)
      // The other sections stand in for one that the user has little of.
      return (Math.max(0, (byWorks + byUnits) / 2) || 0) + overall / (2 + works[at]!)
    })
  })
}

/**
 * Sums the buddy tables of all the user's works, in which a member counts less the more it has. That sum is each member's
 * cosine with the user, added to each of its works, so no table has to be built.
 */
export function votesOf(evidence: Evidence): Votes {
  const { sections, groups, groupHashes, numbers } = evidence.table
  const likenesses = likenessesOf(evidence)
  const [votes, holders] = [new Float64Array(numbers.length), new Uint8Array(numbers.length)]
  const groupVotes = new Float64Array(groupHashes.length)
  for (const [place, { columns, weights }] of evidence.members.entries()) {
    const isCounted = new Uint8Array(groupHashes.length)
    for (const column of columns) {
      const vote = likenesses[place]![sections[column]!]! + STRANGER
      const group = sections[column] === FILMS ? -1 : groups[column]!
      holders[column]!++
      votes[column]! += vote * (weights[column]! - (group < 0 ? 0 : SAME_CREATOR))
      if (group >= 0 && !isCounted[group]) groupVotes[group]! += SAME_CREATOR * vote
      isCounted[group] = 1
    }
  }
  for (let column = 0; column < votes.length; column++)
    if (holders[column]! > 0 && groups[column]! >= 0) votes[column]! += groupVotes[groups[column]!]!
  return { votes, holders, likenesses }
}

/** By column, for comparing the rankers of cards on whole shelves. They know nothing of what a work is. */
export function scoresBy(ranker: Ranker, { members, taste }: Evidence, limit: number): Float64Array {
  const rowOf = ({ peerId, columns }: Member): { handle: string; tags: Set<string> } => ({
    handle: peerId,
    tags: new Set(Array.from(columns, String)),
  })
  const matrix = new Matrix(members.map(rowOf), new Columns())
  const query = new Map<number, number>()
  for (let column = taste.length - 1; column >= 0; column--) {
    const place = taste[column]! > 0 ? matrix.columnOf(String(column)) : undefined
    if (place !== undefined) query.set(place, taste[column]!)
  }
  const scores = new Float64Array(taste.length)
  for (const { column, strength } of rankLinked(matrix, query, ranker, limit))
    scores[Number(matrix.tagAt(column))] = strength
  return scores
}
