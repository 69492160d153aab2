import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react'
import { holdOrder, LEFT, type Held } from './hold-order.ts'
import { ROW_HEIGHT } from './Row.tsx'
import { RowSelection, type Selection } from './selection.ts'
import { useRowHeight } from './use-row-height.ts'
import { useScrollWindow } from './use-scroll-window.ts'
import classes from './VirtualList.module.css'

const ROWS_BEYOND_VIEW = 6
const CONTROLS = 'button:enabled, input:enabled, a'

export interface ListProps<Row> {
  readonly label: string
  readonly keyOf: (row: Row) => string | number
  readonly children: (row: Row, index: number) => ReactNode
  /** In pixels, at the usual size of text. */
  readonly rowHeight?: number
  /** From `useSelection`. Each `Row` then has a checkbox. */
  readonly selection?: Selection<Row>
  /** The row to show and focus at first, such as the folder that was just left. */
  readonly startAt?: number
}

interface Props<Row> extends ListProps<Row> {
  readonly rows: readonly Row[]
  /** Where `rows` lie in a longer list, of which only they are loaded. */
  readonly offset?: number
  readonly total?: number
  /** After a click no row changes its place, until the pointer leaves, the wheel turns or a key is pressed. */
  readonly holdsStill?: boolean
  readonly onScrolledTo?: (firstVisible: number) => void
}

/** A row, and which of its controls. */
interface Cell {
  readonly index: number
  readonly column: number
}

function focusedCell(): Cell | undefined {
  const control = document.activeElement
  const row = control?.closest('li[aria-posinset]')
  if (!control || !row) return undefined
  return { index: Number(row.ariaPosInSet) - 1, column: [...row.querySelectorAll(CONTROLS)].indexOf(control) }
}

/** Draws only the rows in view. The arrow keys, the page keys, Home and End move among them, and Enter opens one. */
export function VirtualList<Row>(props: Props<Row>): ReactNode {
  const { label, keyOf, children, selection, startAt, onScrolledTo } = props
  const { offset = 0, total: trueTotal = props.rows.length } = props
  const rowHeight = useRowHeight(props.rowHeight ?? ROW_HEIGHT)
  const [clicked, setClicked] = useState<{ offset: number; rows: readonly Row[] }>()
  const release = (): void => setClicked(undefined)
  const rows: Held<Row>[] =
    clicked?.offset === offset
      ? holdOrder(clicked.rows, props.rows, keyOf)
      : props.rows.map((row, index) => ({ row, index }))
  const total = trueTotal + rows.length - props.rows.length
  const scroller = useRef<HTMLDivElement>(null)
  const { first, count, height, shift, bringIntoView } = useScrollWindow(scroller, total, rowHeight)
  // The control to focus next. That row may first have to be loaded.
  const wanted = useRef<Cell>(undefined)

  function focusWanted(): void {
    if (wanted.current === undefined) return
    const { index, column } = wanted.current
    const row = scroller.current?.querySelector(`[aria-posinset="${index + 1}"]:not([aria-busy])`)
    const controls = [...(row?.querySelectorAll<HTMLElement>(CONTROLS) ?? [])]
    ;(controls[column] ?? controls.at(-1) ?? scroller.current)?.focus({ preventScroll: true })
    if (row) wanted.current = undefined
  }

  function moveTo(index: number, column: number): void {
    wanted.current = { index, column }
    bringIntoView(index)
    focusWanted()
  }

  const start = useEffectEvent(() => startAt !== undefined && moveTo(Math.min(startAt, total - 1), 0))
  useLayoutEffect(() => void start(), [])
  useLayoutEffect(focusWanted)
  const report = useEffectEvent((index: number) => count > 0 && onScrolledTo?.(index))
  useEffect(() => void report(first), [first, count])

  function onKeyDown(event: KeyboardEvent): void {
    const target = event.target as HTMLElement
    // React also bubbles events here from a row's own pop-ups, which are elsewhere in the document.
    if (
      !event.currentTarget.contains(target) ||
      target.matches('select, textarea, input:not([type=checkbox])')
    )
      return
    if (!['Shift', 'Control', 'Meta'].includes(event.key)) release()
    // Alt with an arrow key goes up a folder, or back.
    if (event.altKey) return
    const cell = wanted.current ?? focusedCell()
    const at = cell?.index ?? first - 1
    const page = Math.max(1, count - 1)
    const moves = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: total,
    }
    const move = (moves as Record<string, number>)[event.key]
    const step = ({ ArrowLeft: -1, ArrowRight: 1 } as Record<string, number>)[event.key]
    const hasControls = event.currentTarget.querySelector(CONTROLS) !== null
    if (move !== undefined && hasControls) {
      const index = Math.max(0, Math.min(total - 1, move))
      if (event.shiftKey) selection?.extend(index, cell?.index ?? index)
      moveTo(index, cell?.column ?? 0)
    } else if (step !== undefined && cell) moveTo(cell.index, Math.max(0, cell.column + step))
    else if (event.key === 'Enter' && target instanceof HTMLInputElement)
      target.closest('li')?.querySelector<HTMLElement>('[data-opens]')?.click()
    else if (selection && event.key === 'a' && (event.ctrlKey || event.metaKey)) selection.setAll(true)
    else if (selection && event.key === 'Escape') selection.setAll(false)
    else return
    event.preventDefault()
  }

  function draw(row: Row, index: number): ReactNode {
    if (!selection) return children(row, index)
    const isChosen = selection.has(row)
    const choice = {
      name: selection.nameOf(row),
      isChosen,
      choose: (asRange: boolean) => (asRange ? selection.extend(index) : selection.toggle(row, index)),
      menu: isChosen && selection.countAmong(trueTotal) > 1 ? selection.menu : undefined,
    }
    return <RowSelection value={choice}>{children(row, index)}</RowSelection>
  }

  const from = Math.max(0, first - ROWS_BEYOND_VIEW)
  const length = Math.min(total, first + count + ROWS_BEYOND_VIEW) - from
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys come from its rows too
    <div
      ref={scroller}
      className={classes.scroller}
      role="group"
      aria-label={label}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={({ pointerType }) => {
        if (props.holdsStill && pointerType === 'mouse')
          setClicked({ offset, rows: rows.map(({ row }) => row) })
      }}
      onPointerLeave={release}
      onWheel={release}
      onBlur={({ currentTarget, relatedTarget }) => {
        if (!currentTarget.contains(relatedTarget)) wanted.current = undefined
      }}
    >
      <ul className={classes.list} style={{ height }}>
        {Array.from({ length }, (_, place) => {
          const index = from + place
          const { row, index: loadedAt } = rows[index - offset] ?? {}
          const hasLeft = row !== undefined && loadedAt === undefined
          return (
            <li
              key={row === undefined ? `loading ${index}` : keyOf(row)}
              aria-busy={row === undefined || undefined}
              {...(hasLeft && LEFT)}
              aria-setsize={total}
              aria-posinset={index + 1}
              style={{ top: index * rowHeight - shift, height: rowHeight }}
            >
              {row === undefined ? (
                <div className={classes.loading} />
              ) : (
                draw(row, loadedAt === undefined ? index : offset + loadedAt)
              )}
            </li>
          )
        })}
      </ul>
    </div>
  )
}
