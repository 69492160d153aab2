import { WORK_KINDS } from '../../../../shared/works.ts'
import { WEIGHT, type Evidence, type Member } from './evidence.ts'
import { likedInGroup, type Ranking } from './ranking.ts'

const MAX_BECAUSE = 3
const MAX_COMPARED = 2000
/** A genre is given as the reason from this lift, and this many of the user's works. */
const LIKED_GENRE = { lift: 1.3, owned: 3 }

/** Why a work is suggested. `because` are columns of the user's works, and `members` have the work. */
export type Grounds = { readonly because: number[]; readonly members: Member[] } & (
  | { readonly reason: 'rest' | 'text' | 'shelf' | 'downloaded' | 'held' }
  | { readonly reason: 'series' | 'creator'; readonly count: number }
  | { readonly reason: 'genre'; readonly count: number; readonly name: string }
  | { readonly reason: 'topic'; readonly name: string }
)

/** Returns a function that gives the strongest true reason for a work. */
export function explainer(evidence: Evidence, ranking: Ranking): (column: number) => Grounds {
  const { table, taste, members } = evidence
  const { sections, genreSetOf, years, held, positions } = table
  const shared = new Map<Member, Int32Array>()
  const sharedWith = (member: Member): Int32Array =>
    shared.get(member) ??
    shared
      .set(
        member,
        member.columns.filter((own) => taste[own]! > 0),
      )
      .get(member)!

  /** The user's work that most of the holders have too, and that is nearest in genre and time. */
  function commonWork(column: number, holders: Member[]): number | undefined {
    let [best, most] = [undefined as number | undefined, 0]
    // One shelf's albums say nothing of its films, but what a member chose to download does.
    const isAnySection =
      ranking.liked[sections[column]!] === 0 && holders[0]!.weights[column] === WEIGHT.downloaded
    let room = MAX_COMPARED
    for (const own of holders.slice(0, 2).values().flatMap(sharedWith)) {
      if (own === column || (!isAnySection && sections[own] !== sections[column])) continue
      let fit = 1 / (2 + Math.abs(years[own]! - years[column]!)) + taste[own]! - 0.02 * ranking.holders[own]!
      for (const { weights } of holders) if (weights[own]! > 0) fit++
      if (genreSetOf[own] === genreSetOf[column]) fit += 2
      if (fit > most) [best, most] = [own, fit]
      if (--room === 0) break
    }
    return best
  }

  return (column) => {
    const likenessOf = (member: Member): number =>
      member.weights[column]! * (0.01 + ranking.likenesses[members.indexOf(member)]![sections[column]!]!)
    const holders = members
      .filter(({ weights }) => weights[column]! > 0)
      .toSorted((a, b) => likenessOf(b) - likenessOf(a))
    const base = { because: [], members: holders }
    if (held[column] === 1 && taste[column]! > 0) return { ...base, reason: 'rest' }
    const topic = evidence.topics.get(column)
    if (topic !== undefined) return { ...base, reason: 'topic', name: topic }

    const tied = likedInGroup(evidence, ranking.groups, column).filter((own) => own !== column)
    if (tied.length > 0) {
      const kind = WORK_KINDS[table.kinds[column]!]
      const owned = tied.filter((own) => held[own]! > 0)
      const because = (owned.length > 0 ? owned : tied)
        .toSorted((a, b) => positions[b]! - positions[a]! || taste[b]! - taste[a]!)
        .slice(0, MAX_BECAUSE)
      return {
        ...base,
        reason: kind === 'film' || kind === 'season' ? 'series' : 'creator',
        because,
        count: owned.length,
      }
    }
    const like = evidence.likenesses.get(column)
    if (like) return { ...base, reason: 'text', because: [like.own] }

    const { lift, owned, genre } = ranking.genres[genreSetOf[column]!]!
    const own = commonWork(column, holders)
    const both = own === undefined ? [] : holders.filter(({ weights }) => weights[own]! > 0)
    const isDownloaded = own !== undefined && taste[own]! >= WEIGHT.downloaded
    if (genre && lift >= LIKED_GENRE.lift && owned >= LIKED_GENRE.owned && both.length < 2 && !isDownloaded)
      return { ...base, reason: 'genre', name: genre.name, count: owned }
    if (own === undefined) return { ...base, reason: 'held' }
    return { ...base, reason: isDownloaded ? 'downloaded' : 'shelf', because: [own] }
  }
}
