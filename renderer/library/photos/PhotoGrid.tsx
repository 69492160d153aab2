import { useLayoutEffect, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react'
import type { Photo } from '../../../shared/api/library.ts'
import { plural } from '../../../shared/format.ts'
import type { Pages } from '../../components/lists/PagedList.tsx'
import type { Selection } from '../../components/lists/selection.ts'
import { useScrollWindow } from '../../components/lists/use-scroll-window.ts'
import { blockAtLine, lineOf, rowsBetween, stepRow, type GridLayout } from './grid-layout.ts'
import { monthName, Years } from './months.tsx'
import classes from './Photos.module.css'
import { PhotoTile } from './PhotoTile.tsx'
import { usePhotoPages } from './use-photo-pages.ts'
import { useSettled } from './use-settled.ts'

interface Props {
  readonly layout: GridLayout
  readonly lineHeight: number
  readonly pages: Pages<Photo>
  readonly selection: Selection<Photo>
  readonly onOpen: (photo: Photo, index: number) => void
}

function indexAt(target: EventTarget): number | undefined {
  const index = (target as Element).closest<HTMLElement>('[data-index]')?.dataset['index']
  return index === undefined ? undefined : Number(index)
}

/** Any number of photos under their months, of which only those in view are loaded and drawn. */
export function PhotoGrid({ layout, lineHeight, pages, selection, onOpen }: Props): ReactNode {
  const { columns, linesPerRow, photos } = layout
  const scroller = useRef<HTMLDivElement>(null)
  const { first, count, height, shift, bringIntoView } = useScrollWindow(scroller, layout.lines, lineHeight)
  const isSettled = useSettled(first, count)
  const rows = rowsBetween(layout, first - linesPerRow, first + count + linesPerRow + 1)
  const tileRows = rows.filter((row) => 'firstPhoto' in row)
  const [from, to] = [tileRows[0]?.firstPhoto ?? 0, (tileRows.at(-1)?.firstPhoto ?? 0) + columns]
  const photoAt = usePhotoPages(pages, [from, to], isSettled)
  const isChoosing = selection.countAmong(photos) > 0
  const [last, setLast] = useState(0)
  const current =
    last >= from && last < to ? last : (tileRows.find(({ line }) => line >= first)?.firstPhoto ?? from)
  // The tile to focus next. Its page may first have to be loaded.
  const wanted = useRef<number>(undefined)

  useLayoutEffect(() => {
    if (wanted.current === undefined) return
    const tile = scroller.current?.querySelector<HTMLElement>(`[data-index="${wanted.current}"] button`)
    ;(tile ?? scroller.current)?.focus({ preventScroll: true })
    if (tile) wanted.current = undefined
  })

  function onClick({ target, shiftKey, ctrlKey, metaKey }: MouseEvent): void {
    const index = indexAt(target)
    const photo = index === undefined ? undefined : photoAt(index)
    if (index === undefined || !photo) return
    setLast(index)
    if (shiftKey) selection.extend(index)
    else if (target instanceof HTMLInputElement || isChoosing || ctrlKey || metaKey)
      selection.toggle(photo, index)
    else onOpen(photo, index)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const at = wanted.current ?? indexAt(event.target) ?? current
    const page = columns * Math.max(1, Math.floor(count / linesPerRow) - 1)
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: stepRow(layout, at, -1),
      ArrowDown: stepRow(layout, at, 1),
      PageUp: at - page,
      PageDown: at + page,
      Home: 0,
      End: photos,
    }
    const move = event.altKey ? undefined : moves[event.key]
    if (move !== undefined) {
      const index = (wanted.current = Math.max(0, Math.min(photos - 1, move)))
      if (event.shiftKey) selection.extend(index, at)
      for (const line of [linesPerRow - 1, -1]) bringIntoView(lineOf(layout, index) + line)
      if (index === last) wanted.current = undefined
      setLast(index)
    } else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) selection.setAll(true)
    else if (event.key === 'Escape') selection.setAll(false)
    else return
    event.preventDefault()
  }

  function tile(index: number): ReactNode {
    const photo = photoAt(index)
    if (!photo) return <div key={index} className={classes.loading} />
    const state = { isChosen: selection.has(photo), isCurrent: index === current, isSettled }
    return <PhotoTile key={photo.id} photo={photo} index={index} {...state} />
  }

  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- they come from its tiles */}
      <div
        ref={scroller}
        role="group"
        aria-label="Photos"
        tabIndex={-1}
        className={classes.scroller}
        data-choosing={isChoosing || undefined}
        onClick={onClick}
        onKeyDown={onKeyDown}
      >
        <div className={classes.sheet} style={{ height }}>
          {rows.map((row) => {
            const top = row.line * lineHeight - shift
            if ('heading' in row) {
              const { month, count: inMonth } = row.heading
              return (
                <h2 key={month} className={classes.month} style={{ top, height: lineHeight }}>
                  {monthName(month)} <small>{plural(inMonth, 'photo')}</small>
                </h2>
              )
            }
            const style = {
              top,
              height: linesPerRow * lineHeight,
              gridTemplateColumns: `repeat(${columns}, 1fr)`,
            }
            return (
              <div key={row.firstPhoto} className={classes.row} style={style}>
                {Array.from({ length: row.count }, (_, at) => tile(row.firstPhoto + at))}
              </div>
            )
          })}
        </div>
      </div>
      <Years
        blocks={layout.blocks}
        month={blockAtLine(layout, first + 1)?.month}
        onChoose={({ firstLine }) => [layout.lines - 1, firstLine].forEach(bringIntoView)}
      />
    </>
  )
}
