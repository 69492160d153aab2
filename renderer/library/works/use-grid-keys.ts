import { useLayoutEffect, useRef, type KeyboardEvent, type RefObject } from 'react'

interface Extent {
  readonly total: number
  readonly columns: number
  /** How many are in view. */
  readonly rows: number
  readonly bringIntoView: (row: number) => void
}

/** Tab goes through one cell's controls and then leaves the grid, which would otherwise take thousands of presses. */
function prepareToLeave(grid: HTMLElement, { target, shiftKey }: KeyboardEvent): void {
  const edgeOf = (part: Element | null): HTMLElement | undefined =>
    [...(part?.querySelectorAll<HTMLElement>('a, button') ?? [])].at(shiftKey ? 0 : -1)
  // The browser then moves on from there.
  if (target === edgeOf((target as Element).closest('li'))) edgeOf(grid)?.focus({ preventScroll: true })
}

/** The arrow keys, the page keys, Home and End move the focus among the cells. */
export function useGridKeys(
  scroller: RefObject<HTMLElement | null>,
  { total, columns, rows, bringIntoView }: Extent,
): (event: KeyboardEvent) => void {
  // The cell to focus next. It may first have to be loaded.
  const wanted = useRef<number>(undefined)
  function focusWanted(): void {
    const grid = scroller.current!
    if (wanted.current === undefined) return
    const link = grid.querySelector<HTMLElement>(`[aria-posinset="${wanted.current + 1}"] a`)
    ;(link ?? grid).focus({ preventScroll: true })
    if (link) wanted.current = undefined
  }
  useLayoutEffect(focusWanted)

  return (event) => {
    if (event.key === 'Tab') prepareToLeave(scroller.current!, event)
    const at = wanted.current ?? Number((event.target as Element).closest('li')?.ariaPosInSet ?? 1) - 1
    const page = columns * Math.max(1, rows - 1)
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: at < columns ? at : at - columns,
      ArrowDown: at + columns,
      PageUp: at - page,
      PageDown: at + page,
      Home: 0,
      End: total,
    }
    const move = moves[event.key]
    if (move === undefined || event.altKey || total === 0) return
    event.preventDefault()
    wanted.current = Math.max(0, Math.min(total - 1, move))
    bringIntoView(Math.floor(wanted.current / columns))
    focusWanted()
  }
}
