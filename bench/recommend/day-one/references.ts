// What a circle's lists would be with perfect knowledge of which files are one work.
import { shuffled } from '../data.ts'
import { LIST_LENGTH } from '../metrics.ts'

type Library = ReadonlySet<string>

/**
 * Each other library votes for its items with its squared cosine. With genres, each gets 0.002 more, and an item's votes
 * are multiplied by the user's smoothed share of its genre.
 */
export function voteList(
  libraries: readonly Library[],
  user: number,
  genres: ReadonlyMap<string, string> | undefined,
  random: () => number,
): string[] {
  const own = libraries[user]!
  const votes = new Map<string, number>()
  for (const other of libraries.filter((library) => library !== own)) {
    const lacked = [...other].filter((item) => !own.has(item))
    const weight = (other.size - lacked.length) ** 2 / (own.size * other.size) + (genres ? 0.002 : 0)
    for (const item of lacked) votes.set(item, (votes.get(item) ?? 0) + weight)
  }
  const byGenre = (items: Iterable<string>): Map<unknown, string[]> =>
    Map.groupBy(items, (item) => genres?.get(item))
  const [owned, all] = [byGenre(own), byGenre([...own, ...votes.keys()])]
  const scoreOf = (item: string): number => {
    const genre = genres?.get(item)
    return (votes.get(item)! * ((owned.get(genre)?.length ?? 0) + 0.5)) / (all.get(genre)!.length + 5)
  }
  return shuffled(votes.keys(), random)
    .toSorted((a, b) => scoreOf(b) - scoreOf(a))
    .slice(0, LIST_LENGTH)
}
