import type { TableOf } from '../buddy-graph.ts'
import { byAffinity } from '../ranking/buddy-table.ts'
import { highest } from '../ranking/matrix.ts'
import { WEIGHT, type Evidence } from './evidence.ts'

/** The buddy tables of works. A few shelves leave thousands of works tied, so what they are decides among those. */
export function workTables({ table, members }: Pick<Evidence, 'table' | 'members'>): TableOf {
  const { sections, groups, genreSetOf, genreSets, years } = table
  const holders = new Uint8Array(sections.length)
  for (const { columns } of members) for (const column of columns) holders[column]!++
  return (column, size) => {
    const [together, scores] = [new Uint8Array(sections.length), new Float64Array(sections.length)]
    const buddies: number[] = []
    for (const { columns, weights } of members.filter((member) => member.weights[column]! > 0))
      for (const other of columns) {
        // One shelf's albums say nothing of its papers, but what a member chose to download does.
        const isRelated = sections[other] === sections[column] || weights[other] === WEIGHT.downloaded
        if (other !== column && isRelated && together[other]!++ === 0) buddies.push(other)
      }
    const genres = genreSets[genreSetOf[column]!]!
    const sharesGenre = genreSets.map((set) => set.some((genre) => genres.includes(genre)))
    for (const other of buddies) {
      const ofGroup = groups[column]! >= 0 && groups[other] === groups[column] ? 1.4 : 1
      const ofYear = 1 + 1 / (4 + Math.abs(years[other]! - years[column]!))
      const affinity = byAffinity(together[other]!, holders[other]!)
      scores[other] = affinity * ofGroup * ofYear * (sharesGenre[genreSetOf[other]!] ? 1.5 : 1)
    }
    return highest(scores, size, buddies).map((buddy) => ({ column: buddy, together: together[buddy]! }))
  }
}
