import { hashKey, useQuery, type QueryKey } from '@tanstack/react-query'
import { use, useState, type ReactNode } from 'react'
import type { Page } from '../../../shared/api/common.ts'
import { ScreenScroll } from '../../app/address.ts'
import { Answered } from '../Answered.tsx'
import { Panel } from '../Page.tsx'
import { ListBar } from './ListBar.tsx'
import { ROW_HEIGHT } from './Row.tsx'
import type { Load } from './selection.ts'
import { useRowHeight } from './use-row-height.ts'
import { VirtualList, type ListProps } from './VirtualList.tsx'

// One page is held at a time. It moves in steps, and always reaches well past both ends of the view.
const PAGE_ROWS = 200
const STEP_ROWS = 80
const ROWS_ABOVE_VIEW = 40

/** A list that is loaded a page at a time, and the query key that names it. */
export interface Pages<Row> {
  readonly key: QueryKey
  readonly load: Load<Row>
}

export function pagesOf<Input, Row>(
  procedure: { key: () => QueryKey; call: (input: Input) => Promise<Page<Row>> },
  input: NoInfer<Input>,
): Pages<Row> {
  return { key: [...procedure.key(), input], load: (page) => procedure.call({ ...input, ...page }) }
}

interface Props<Row> extends ListProps<Row> {
  /** When its key changes, the list starts again from its top. */
  readonly pages: Pages<Row>
  readonly empty: ReactNode
  /** What the strip above the list holds. */
  readonly bar?: ReactNode
  /** Stands at the top of the panel as it is. */
  readonly header?: ReactNode
  /** The panel's. */
  readonly height?: string
}

function pageAround(firstVisible: number): number {
  return Math.floor(Math.max(0, firstVisible - ROWS_ABOVE_VIEW) / STEP_ROWS) * STEP_ROWS
}

/** A panel with a list of any length, which loads what is in view and keeps it current. */
export function PagedList<Row>({
  pages,
  empty,
  bar,
  header,
  height,
  startAt,
  ...list
}: Props<Row>): ReactNode {
  const listId = hashKey(pages.key)
  const keptRow = (use(ScreenScroll)?.top ?? 0) / useRowHeight(list.rowHeight ?? ROW_HEIGHT)
  const [view, setView] = useState({ listId, startAt, offset: pageAround(startAt ?? keptRow) })
  if (view.listId !== listId) setView({ listId, startAt: undefined, offset: 0 })
  const { offset } = view
  const answer = useQuery({
    queryKey: [...pages.key, offset],
    queryFn: async () => ({ view, ...(await pages.load({ offset, limit: PAGE_ROWS })) }),
  })

  function follow(firstVisible: number): void {
    if (pageAround(firstVisible) !== offset) setView({ ...view, offset: pageAround(firstVisible) })
  }

  return (
    <Panel height={height}>
      {header}
      {bar && (
        <ListBar selection={list.selection} total={answer.data?.total ?? 0}>
          {bar}
        </ListBar>
      )}
      <Answered answer={answer}>
        {({ view: { listId: shownId, ...place }, ...page }) =>
          page.total === 0 ? (
            empty
          ) : (
            <VirtualList key={shownId} {...list} {...place} {...page} holdsStill onScrolledTo={follow} />
          )
        }
      </Answered>
    </Panel>
  )
}
