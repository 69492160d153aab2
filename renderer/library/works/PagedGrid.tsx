import { Button } from '@mantine/core'
import { IconRefresh } from '@tabler/icons-react'
import { hashKey, useQuery } from '@tanstack/react-query'
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { Answered } from '../../components/Answered.tsx'
import type { Pages } from '../../components/lists/PagedList.tsx'
import { useScrollWindow } from '../../components/lists/use-scroll-window.ts'
import { useGridLayout, type CellShape, type GridLayout } from './grid-layout.ts'
import classes from './PagedGrid.module.css'
import { useSteadyPage } from './steady-page.ts'
import { useGridKeys } from './use-grid-keys.ts'

/** One page is held, of four steps: one above the view, and at least one below it. */
const STEP_CELLS = 24
const MAX_STEP_CELLS = 120
const ROWS_BEYOND_VIEW = 1

interface Props<Row> {
  readonly label: string
  /** When its key changes, the grid starts again from its top. */
  readonly pages: Pages<Row>
  readonly shape: CellShape
  readonly keyOf: (row: Row) => string
  readonly empty: ReactNode
  /** A cell. Its first link takes the focus. */
  readonly children: (row: Row) => ReactNode
}

/** A grid of any length, which draws and loads only what is in view and keeps it current. */
export function PagedGrid<Row>(props: Props<Row>): ReactNode {
  const ruler = useRef<HTMLDivElement>(null)
  const layout = useGridLayout(ruler, props.shape)
  return (
    <div className={classes.frame}>
      <div className={classes.scroller} data-ruler>
        <div ref={ruler} />
      </div>
      {layout && <Cells {...props} layout={layout} />}
    </div>
  )
}

function Cells<Row>({
  label,
  pages,
  shape,
  keyOf,
  empty,
  layout,
  children,
}: Props<Row> & { readonly layout: GridLayout }): ReactNode {
  const { columns, gap, cellWidth, rowHeight } = layout
  const scroller = useRef<HTMLDivElement>(null)
  const [total, setTotal] = useState(0)
  const [isAimedAt, setAimedAt] = useState(false)
  const view = useScrollWindow(scroller, Math.ceil(total / columns), rowHeight)
  const inView = [view.first * columns, (view.first + view.count + 1) * columns] as const

  const listId = hashKey(pages.key)
  const cellsInView = Math.ceil(innerHeight / rowHeight + 1) * columns
  const step = Math.min(MAX_STEP_CELLS, Math.ceil(cellsInView / STEP_CELLS) * STEP_CELLS)
  const offset = Math.max(0, Math.floor(inView[0] / step) - 1) * step
  const answer = useQuery({
    queryKey: [...pages.key, offset, step],
    queryFn: async () => ({ listId, offset, ...(await pages.load({ offset, limit: 4 * step })) }),
  })
  const { page, release } = useSteadyPage(answer.data, inView, isAimedAt, keyOf)
  if (page && page.total !== total) setTotal(page.total)
  const scrolledId = useRef(listId)
  useLayoutEffect(() => {
    if (scrolledId.current !== listId) view.bringIntoView(0)
    scrolledId.current = listId
  })

  const onKeyDown = useGridKeys(scroller, {
    total,
    columns,
    rows: view.count,
    bringIntoView: view.bringIntoView,
  })
  const from = Math.max(0, inView[0] - ROWS_BEYOND_VIEW * columns)
  const end = page ? Math.min(total, inView[1] + ROWS_BEYOND_VIEW * columns) : 0
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the keys come from its cells
    <div className={classes.frame} onKeyDown={onKeyDown} onPointerLeave={() => setAimedAt(false)}>
      <div
        ref={scroller}
        role="group"
        aria-label={label}
        tabIndex={-1}
        className={classes.scroller}
        onPointerMove={() => setAimedAt(true)}
      >
        {total > 0 && !answer.error ? (
          <ul style={{ height: view.height }}>
            {Array.from({ length: Math.max(0, end - from) }, (_, at) => {
              const index = from + at
              const row = page?.rows[index - page.offset]
              const top = Math.floor(index / columns) * rowHeight - view.shift
              const left = (index % columns) * (cellWidth + gap)
              return (
                <li
                  key={row === undefined ? `loading ${index}` : keyOf(row)}
                  aria-busy={row === undefined || undefined}
                  aria-setsize={total}
                  aria-posinset={index + 1}
                  style={{ top, left, width: cellWidth, height: rowHeight }}
                >
                  {row === undefined ? (
                    <div className={classes.loading} style={{ height: cellWidth * shape.aspect || '85%' }} />
                  ) : (
                    children(row)
                  )}
                </li>
              )
            })}
          </ul>
        ) : (
          <div className={classes.instead}>
            <Answered answer={answer}>{() => empty}</Answered>
          </div>
        )}
      </div>
      {release && (
        <Button
          className={classes.changed}
          size="xs"
          radius="xl"
          leftSection={<IconRefresh size="1.2em" />}
          onClick={release}
        >
          Show what has changed
        </Button>
      )}
    </div>
  )
}
