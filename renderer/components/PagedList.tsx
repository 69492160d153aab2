import { useState, type ReactNode } from 'react'
import type { Page, Subject } from '../../shared/api/common.ts'
import { useAsk } from '../connection/use-ask.ts'
import { Answered } from './Answered.tsx'
import { VirtualList, type ListProps } from './VirtualList.tsx'

// One page is held at a time. It moves in steps, and always reaches well past both ends of the view.
const PAGE_ROWS = 200
const STEP_ROWS = 80
const ROWS_ABOVE_VIEW = 40

interface Props<Row> extends ListProps<Row> {
  readonly load: (page: { offset: number; limit: number }) => Promise<Page<Row>>
  readonly subjects: readonly Subject[]
  readonly empty: ReactNode
}

/** A list of any length that loads what is in view and keeps it current. Give it a new `key` for another list. */
export function PagedList<Row>({ load, subjects, empty, ...list }: Props<Row>): ReactNode {
  const [offset, setOffset] = useState(0)
  const answer = useAsk(
    async () => ({ offset, ...(await load({ offset, limit: PAGE_ROWS })) }),
    subjects,
    offset,
  )

  function follow(firstVisible: number): void {
    setOffset(Math.floor(Math.max(0, firstVisible - ROWS_ABOVE_VIEW) / STEP_ROWS) * STEP_ROWS)
  }

  return (
    <Answered answer={answer}>
      {(page) => (page.total === 0 ? empty : <VirtualList {...list} {...page} onScrolledTo={follow} />)}
    </Answered>
  )
}
