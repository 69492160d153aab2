import { useLayoutEffect, useState, type RefObject } from 'react'

/** How a grid's cells are sized. */
export interface CellShape {
  /** The narrowest that a cell may be. Left out, each has a row to itself. */
  readonly minRem?: number
  /** Its picture's height as a share of its width. */
  readonly aspect: number
  /** The rest of its height, with the gap below it. */
  readonly textRem: number
}

export interface GridLayout {
  readonly columns: number
  readonly gap: number
  readonly cellWidth: number
  readonly rowHeight: number
}

/** Below this width cells are drawn smaller, so that a phone has two or three in a row. */
const NARROW_REM = 34

function layoutOf({ minRem, aspect, textRem }: CellShape, width: number, rem: number): GridLayout {
  const isNarrow = width < NARROW_REM * rem
  const gap = isNarrow ? 14 : 22
  const least = minRem === undefined ? width : minRem * rem * (isNarrow ? 0.74 : 1)
  const columns = Math.max(1, Math.floor((width + gap) / (least + gap)))
  const cellWidth = Math.floor((width - gap * (columns - 1)) / columns)
  return { columns, gap, cellWidth, rowHeight: Math.round(cellWidth * aspect + textRem * rem) }
}

/** Fits cells to an element that is 1rem tall, so that a change of the text's size is noticed as one of width is. */
export function useGridLayout(
  ruler: RefObject<HTMLElement | null>,
  shape: CellShape,
): GridLayout | undefined {
  const [size, setSize] = useState<{ width: number; rem: number }>()
  useLayoutEffect(() => {
    const element = ruler.current!
    const measure = (): void => {
      const { width, height: rem } = element.getBoundingClientRect()
      setSize((old) => (old?.width === width && old.rem === rem ? old : { width, rem }))
    }
    measure()
    const resizes = new ResizeObserver(measure)
    resizes.observe(element)
    return () => resizes.disconnect()
  }, [ruler])
  return size && layoutOf(shape, size.width, size.rem)
}
