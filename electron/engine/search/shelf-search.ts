import type { EntryRow } from '../shelf/schema.ts'
import { listedOf } from '../shelf/view.ts'
import { scoreOf } from './ranking.ts'

export const MAX_HITS_PER_SHELF = 200

/** The best hits of one index. Ranking every match of a common word would be slow, so likelier kinds are tried first. */
export async function bestMatches<Row extends EntryRow>(
  terms: string[],
  matching: (expression: string, limit: number) => Promise<Row[]>,
): Promise<Row[]> {
  if (terms.length === 0) return []
  const [whole, starts] = [
    terms.map((term) => `"${term}"`).join(' '),
    terms.map((term) => `"${term}"*`).join(' '),
  ]
  const found = new Map<number, Row>()
  for (const expression of [`name: (${whole})`, `name: (${starts})`, starts]) {
    for (const row of await matching(expression, 2 * MAX_HITS_PER_SHELF)) found.set(row.number, row)
    if (found.size >= MAX_HITS_PER_SHELF) break
  }
  const scored = [...found.values()].map((row) => ({ row, score: scoreOf(listedOf(row), terms) }))
  return scored
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MAX_HITS_PER_SHELF)
    .map(({ row }) => row)
}
