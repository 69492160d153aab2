import type { Ranker, Reason } from '../../../shared/api/recommend.ts'
import type { Tag, Tagged } from './cards/card.ts'
import { rankLinked } from './ranking/links.ts'
import type { Matrix } from './ranking/matrix.ts'

/** A shared item says less about what the user likes than a download. */
const SHELF_WEIGHT = 0.5

/** Something that may be offered, before it is known what it is and whether the user has it. */
export interface Candidate {
  readonly tag: Tag
  readonly score: number
  /** Worked out on demand, since most candidates are never shown. */
  readonly why: () => { readonly reason: Reason; readonly because: Tagged[] }
}

export interface Evidence {
  readonly matrix: Matrix
  readonly profile: readonly Tagged[]
  /** Items of the own shelf that stand in for history while there is little. */
  readonly shelf: readonly Tagged[]
  readonly ranker: Ranker
}

function linkedCandidates({ matrix, profile, shelf, ranker }: Evidence, limit: number): Candidate[] {
  const query = new Map<number, number>()
  const own = new Map<number, Tagged>()
  for (const [place, entry] of [...profile, ...shelf].entries()) {
    const column = matrix.columnOf(entry.tag)
    if (column === undefined || own.has(column)) continue
    own.set(column, entry)
    query.set(column, place < profile.length ? 1 : SHELF_WEIGHT)
  }
  return rankLinked(matrix, query, ranker, limit).map(({ column, strength, because }) => ({
    tag: matrix.tagAt(column),
    score: 1 + strength,
    why: () => {
      const columns = because()
      const weight = query.get(columns[0]!)
      return {
        reason: weight === SHELF_WEIGHT ? 'shelf' : 'downloaded',
        because: columns.filter((mine) => query.get(mine) === weight).map((mine) => own.get(mine)!),
      }
    },
  }))
}

/** Best first: what cards link to the user's items, then, if that is not enough, what is popular. */
export function* candidates(evidence: Evidence, limit: number): Generator<Candidate> {
  const { matrix } = evidence
  const linked = linkedCandidates(evidence, limit)
  yield* linked
  const listed = new Set([...evidence.profile, ...evidence.shelf, ...linked].map(({ tag }) => tag))
  let count = linked.length
  const counts = new Float64Array(matrix.counts).map((takers) => takers || -Infinity)
  for (const column of count < limit ? matrix.best(counts, limit + listed.size) : []) {
    const tag = matrix.tagAt(column)
    if (listed.has(tag)) continue
    yield { tag, score: 10 / (10 + ++count - linked.length), why: () => ({ reason: 'popular', because: [] }) }
    if (count === limit) return
  }
}
