import type { Ranker } from '../../../../shared/api/recommend.ts'
import { SECTIONS, WORK_KINDS, type WorkKind } from '../../../../shared/works.ts'
import { highest } from '../ranking/matrix.ts'
import type { Evidence } from './evidence.ts'
import { genreTastes, type GenreTaste } from './genres.ts'
import { scoresBy, STRANGER, votesOf, type Votes } from './votes.ts'

/** By what a work's votes are multiplied. */
const FACTOR = {
  rest: 6,
  nextSeason: 8,
  creator: 5,
  sequel: 3,
  topic: 6,
  likeness: 15,
  dismissedGroup: 0.3,
  second: 0.5,
}
const OF_KIND: Partial<Record<WorkKind, number>> = { song: 0.4, document: 0.4 }
const YEAR_POWER = 0.8
/** By section. An album's year is often that of a reissue, so it takes far more of them to show a taste. */
const YEAR_PRIOR_WORKS = [150, 10, Infinity, Infinity]
const YEARS_AROUND = 12
const [FIRST_YEAR, YEARS] = [1880, 220]
const [FILM, SEASON] = (['film', 'season'] as const).map((kind) => WORK_KINDS.indexOf(kind))

/** What the user has of one artist, author or series. */
export interface GroupTaste {
  readonly liked: number[]
  dismissed: number
}

export interface Ranking extends Votes {
  /** For each section, best first. */
  readonly best: number[][]
  /** By column. */
  readonly scores: Float64Array
  /** By section: the sum of the user's taste. */
  readonly liked: number[]
  readonly groups: Map<number, GroupTaste>
  readonly genres: GenreTaste[]
}

/** By section and year from `FIRST_YEAR`: how many times likelier the user is to want a work of about that time. */
function yearLifts({ table: { years, sections }, taste }: Evidence, holders: Uint8Array): Float64Array[] {
  const [all, liked] = [0, 0].map(() => SECTIONS.map(() => new Float64Array(YEARS))) as [
    Float64Array[],
    Float64Array[],
  ]
  for (let column = 0; column < years.length; column++) {
    if (years[column]! < FIRST_YEAR || (holders[column] === 0 && taste[column] === 0)) continue
    all[sections[column]!]![years[column]! - FIRST_YEAR]!++
    liked[sections[column]!]![years[column]! - FIRST_YEAR]! += Math.max(0, taste[column]!)
  }
  const around = (counts: Float64Array, year: number): number => {
    let sum = 0
    for (let gap = -YEARS_AROUND; gap <= YEARS_AROUND; gap++)
      sum += (counts[year + gap] ?? 0) * Math.exp(-Math.abs(gap) / 2)
    return sum
  }
  return YEAR_PRIOR_WORKS.map((prior, at) => {
    const share = liked[at]!.reduce((a, b) => a + b) / all[at]!.reduce((a, b) => a + b)
    if (prior === Infinity || !(share > 0)) return new Float64Array()
    return all[at]!.map(
      (_, year) =>
        ((around(liked[at]!, year) / share + prior) / (around(all[at]!, year) + prior)) ** YEAR_POWER,
    )
  })
}

function groupTastes({ table: { groups }, taste }: Evidence): Map<number, GroupTaste> {
  const tastes = new Map<number, GroupTaste>()
  for (let column = 0; column < taste.length; column++) {
    const group = groups[column]!
    if (group < 0 || taste[column] === 0) continue
    const own = tastes.get(group) ?? tastes.set(group, { liked: [], dismissed: 0 }).get(group)!
    if (taste[column]! > 0) own.liked.push(column)
    else own.dismissed++
  }
  return tastes
}

/** The user's works that tie a work to its group. Two films with one plain title are a remake, and no series. */
export function likedInGroup({ table }: Evidence, groups: Ranking['groups'], column: number): number[] {
  const liked = groups.get(table.groups[column]!)?.liked ?? []
  const isPlainFilm = table.kinds[column] === FILM && table.positions[column] === 0
  return isPlainFilm ? liked.filter((own) => table.positions[own]! > 0) : liked
}

function scoresOf(evidence: Evidence, ranking: Omit<Ranking, 'best' | 'scores'>): Float64Array {
  const { table, likenesses, topics, taste } = evidence
  const { kinds, sections, years, groups, genreSetOf, held } = table
  const ofYear = yearLifts(evidence, ranking.holders)
  const ofKind = WORK_KINDS.map((kind) => OF_KIND[kind] ?? 1)
  const scores = ranking.votes.map((votes, column) => {
    if (votes === 0 || held[column] === 2) return 0
    const genre = ranking.genres[genreSetOf[column]!]!
    const group = ranking.groups.get(groups[column]!)
    const kind = kinds[column]!
    const score =
      votes * genre.lift * ofKind[kind]! * (ofYear[sections[column]!]![years[column]! - FIRST_YEAR] ?? 1)
    if (held[column] === 1) return taste[column]! > 0 ? score * FACTOR.rest : score
    const isTied = group && likedInGroup(evidence, ranking.groups, column).some((own) => own !== column)
    const lessened = score * FACTOR.dismissedGroup ** (group?.dismissed ?? 0)
    if (isTied)
      return lessened * (kind === FILM ? FACTOR.sequel : kind === SEASON ? FACTOR.nextSeason : FACTOR.creator)
    // What is far from all that the user likes needs several holders, and one who has something in common with the user.
    const holders = ranking.holders[column]!
    return genre.isForeign && (holders === 1 || votes < 1.01 * STRANGER * holders) ? 0 : lessened
  })
  for (const [column, { likeness }] of likenesses) scores[column]! *= 1 + FACTOR.likeness * likeness
  for (const column of topics.keys()) scores[column]! *= FACTOR.topic
  return scores
}

/** Leaves the best two of each artist, author or film series, and of a television series the season to watch next. */
function thinGroups({ table }: Evidence, tastes: Ranking['groups'], scores: Float64Array): void {
  const { groups, groupHashes, kinds, positions } = table
  const [first, second] = [0, 0].map(() => new Int32Array(groupHashes.length).fill(-1)) as [
    Int32Array,
    Int32Array,
  ]
  const orderOf = (column: number): number => {
    if (column < 0) return -Infinity
    if (kinds[column] !== SEASON) return scores[column]!
    const reached = Math.max(
      1,
      ...(tastes
        .get(groups[column]!)
        ?.liked.slice(0, 255)
        .map((own) => positions[own]!) ?? []),
    )
    return -positions[column]! - (positions[column]! < reached ? 256 : 0)
  }
  for (let column = 0; column < scores.length; column++) {
    const group = groups[column]!
    if (group < 0 || scores[column] === 0) continue
    const order = orderOf(column)
    if (order > orderOf(first[group]!)) {
      second[group] = first[group]!
      first[group] = column
    } else if (order > orderOf(second[group]!)) second[group] = column
  }
  for (let column = 0; column < scores.length; column++) {
    const group = groups[column]!
    if (group >= 0 && column !== first[group])
      scores[column]! *= column === second[group] && kinds[column] !== SEASON ? FACTOR.second : 0
  }
}

/** The `limit` best of each section among the members' works. */
export function rankWorks(evidence: Evidence, limit: number, ranker: Ranker = 'regression'): Ranking {
  const { table, taste, excluded, hiddenGroups } = evidence
  const { sections, addedAt, groups, genreSetOf, held } = table
  const votes = votesOf(evidence)
  const [liked, all] = [SECTIONS.map(() => 0), SECTIONS.map(() => 0)]
  for (let column = 0; column < taste.length; column++) {
    // What is only among downloads that are on no card must not count, even in a total.
    if (votes.holders[column]! > 0 || taste[column] !== 0) all[sections[column]!]!++
    liked[sections[column]!]! += Math.max(0, taste[column]!)
  }
  const genres = genreTastes(
    evidence,
    votes.holders,
    liked.map((sum, at) => sum / all[at]!),
  )
  const parts = { ...votes, liked, groups: groupTastes(evidence), genres }
  const scores =
    ranker === 'regression' ? scoresOf(evidence, parts) : scoresBy(ranker, evidence, limit + excluded.size)
  for (const column of excluded) scores[column] = 0
  for (let column = 0; column < scores.length; column++)
    if (held[column] === 2 || genres[genreSetOf[column]!]!.isHidden || hiddenGroups.has(groups[column]!))
      scores[column] = 0
  thinGroups(evidence, parts.groups, scores)

  const candidates = SECTIONS.map((): number[] => [])
  for (let column = 0; column < scores.length; column++)
    if (scores[column]! > 0) candidates[sections[column]!]!.push(column)
  const best = candidates.map((among) => highest(scores, limit, among, (a, b) => addedAt[a]! > addedAt[b]!))
  return { ...parts, scores, best }
}
