import type { Work } from '../../../../shared/api/library.ts'
import type { Suggested } from '../../../../shared/api/recommend.ts'
import { Presenter, type FoundCopy, type FoundWork } from '../../catalog/index.ts'
import type { Circle } from '../../network/index.ts'
import type { RecommendParts } from '../parts.ts'
import { columnOf, WEIGHT, type Evidence } from './evidence.ts'

/** A work as the members who count have it. */
export interface Offered {
  readonly column: number
  readonly found: FoundWork
  /** Just their whole copies. */
  readonly copies: FoundCopy[]
  /** In any format, or on its way. */
  readonly have: boolean
  readonly mayBeOwned: boolean
}

/** Reads works as they are now, so that nothing is shown that has left the shelves since the table was read. */
export async function readOffered(
  { catalog, works, cart }: RecommendParts,
  circle: Circle,
  { table, members }: Evidence,
  columns: readonly number[],
): Promise<Offered[]> {
  const numbers = columns.map((column) => table.numbers[column]!)
  const read = numbers.length > 0 ? await catalog.in(circle).run('candidatesByNumber', numbers) : []
  const presented = await works.present(
    circle,
    read.map(({ work }) => work),
  )
  return read.flatMap(({ work: found, mayBeOwned }, at) => {
    const column = columnOf(table, found.number)!
    // A download that is on no card must shape nothing, not even which copy is offered.
    const counts = ({ peerId, isDownload, isWhole }: FoundCopy): boolean => {
      const weight = members.find((member) => member.peerId === peerId)?.weights[column] ?? 0
      return isWhole && weight >= (isDownload ? WEIGHT.downloaded : WEIGHT.owned)
    }
    const copies = found.copies.filter(counts)
    const isQueued = copies.some(({ item, only }) => !only && cart.isQueued(circle.number, item))
    return copies.length > 0
      ? { column, found, copies, have: presented[at]!.have || isQueued, mayBeOwned }
      : []
  })
}

export type Shown = Suggested & { readonly work: Work }

export function shown(
  circle: Circle,
  { found, copies, have }: Pick<Offered, 'found' | 'copies' | 'have'>,
): Shown {
  const presenter = new Presenter(circle)
  const work = { ...presenter.work({ ...found, copies }, new Set()), have }
  const { kind, id } = presenter.bestOf(copies).item
  const { name, size, link, title, creator, year, genres, holders } = work
  const available = holders.some(({ online }) => online)
  return {
    kind,
    id,
    size,
    name,
    link,
    title,
    creator,
    year,
    genres,
    workKind: work.kind,
    takenBy: holders.length,
    available,
    work,
  }
}
