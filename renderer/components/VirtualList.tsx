import { useVirtualizer } from '@tanstack/react-virtual'
import { useRef, type KeyboardEvent, type ReactNode } from 'react'
import { ROW_HEIGHT } from './Row.tsx'
import classes from './VirtualList.module.css'

export interface ListProps<Row> {
  readonly label: string
  readonly keyOf: (row: Row) => string | number
  readonly children: (row: Row) => ReactNode
  readonly rowHeight?: number
}

interface Props<Row> extends ListProps<Row> {
  readonly rows: readonly Row[]
  /** Where `rows` lie in a longer list, of which only they are loaded. */
  readonly offset?: number
  readonly total?: number
  readonly onScrolledTo?: (firstVisible: number) => void
}

function moveFocusByArrow(event: KeyboardEvent<HTMLElement>): void {
  const row = event.currentTarget
  // React also bubbles events here from a row's open menu, which is elsewhere in the document.
  if (!row.contains(document.activeElement)) return
  const neighbours: Record<string, Element | null> = {
    ArrowDown: row.nextElementSibling,
    ArrowUp: row.previousElementSibling,
  }
  const control = neighbours[event.key]?.querySelector<HTMLElement>('button, input, a')
  if (!control) return
  event.preventDefault()
  control.focus()
}

/** Draws only the rows in view. */
export function VirtualList<Row>(props: Props<Row>): ReactNode {
  const {
    label,
    keyOf,
    children,
    rows,
    rowHeight = ROW_HEIGHT,
    offset = 0,
    total = rows.length,
    onScrolledTo,
  } = props
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoized
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    onChange: ({ range }) => onScrolledTo?.(range?.startIndex ?? 0),
  })

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- Home, End and the page keys scroll it
    <div ref={scroller} className={classes.scroller} role="group" aria-label={label} tabIndex={0}>
      <ul className={classes.list} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index - offset]
          return (
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys come from its controls
            <li
              key={row === undefined ? `loading ${index}` : keyOf(row)}
              aria-setsize={total}
              aria-posinset={index + 1}
              style={{ top: start, height: rowHeight }}
              onKeyDown={moveFocusByArrow}
            >
              {row === undefined ? <div className={classes.loading} /> : children(row)}
            </li>
          )
        })}
      </ul>
    </div>
  )
}
