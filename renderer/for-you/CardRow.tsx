import { Title } from '@mantine/core'
import { IconChevronLeft, IconChevronRight } from '@tabler/icons-react'
import { useDeferredValue, useEffect, useRef, useState, type ReactNode } from 'react'
import { IconButton } from '../components/IconButton.tsx'
import { useHeldOrder } from '../components/lists/hold-order.ts'
import { Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import classes from './ForYou.module.css'

const DRAWN_AT_ONCE = 7

interface Props<Card> {
  readonly title: string
  /** Stands beside the title. */
  readonly aside?: ReactNode
  readonly cards: readonly Card[]
  /** It lies below the first screenful, so one card holds its place until the rest of the screen is painted. */
  readonly isLate?: boolean
  readonly keyOf: (card: Card) => string
  readonly children: (card: Card) => ReactNode
}

/** One line of cards that scrolls sideways. They keep their places under the pointer, and for good once one is used. */
export function CardRow<Card>({ title, aside, cards, isLate, keyOf, children }: Props<Card>): ReactNode {
  const list = useRef<HTMLUListElement>(null)
  const [held, hold, release] = useHeldOrder(cards, keyOf)
  const isUsed = useRef(false)
  // Those in view are painted before the rest are made.
  const drawn = useDeferredValue(Infinity, isLate ? 1 : DRAWN_AT_ONCE)
  const [canScroll, setCanScroll] = useState({ back: false, on: false })

  function measure(): void {
    const { scrollLeft, scrollWidth, clientWidth } = list.current!
    const [back, on] = [scrollLeft > 1, scrollLeft + clientWidth < scrollWidth - 1]
    setCanScroll((old) => (old.back === back && old.on === on ? old : { back, on }))
  }
  const count = Math.min(drawn, held.length)
  useEffect(() => {
    const resizes = new ResizeObserver(measure)
    resizes.observe(list.current!)
    return () => resizes.disconnect()
  }, [count])
  const scroll = (pages: number): void =>
    list.current!.scrollBy({ left: 0.8 * pages * list.current!.clientWidth })

  return (
    <section className={classes.row}>
      <header>
        <Title order={2}>
          <Name>{title}</Name>
        </Title>
        {aside}
        <div className={classes.arrows} data-hidden={(!canScroll.back && !canScroll.on) || undefined}>
          <IconButton
            icon={IconChevronLeft}
            label={`Back in ${plainText(title)}`}
            disabled={!canScroll.back}
            onClick={() => scroll(-1)}
          />
          <IconButton
            icon={IconChevronRight}
            label={`More in ${plainText(title)}`}
            disabled={!canScroll.on}
            onClick={() => scroll(1)}
          />
        </div>
      </header>
      <ul
        ref={list}
        data-card-row
        aria-label={plainText(title)}
        onScroll={measure}
        onPointerEnter={hold}
        onPointerLeave={() => isUsed.current || release()}
        onClickCapture={() => {
          isUsed.current = true
          hold()
        }}
      >
        {held.slice(0, drawn).map(({ row }) => (
          <li key={keyOf(row)}>{children(row)}</li>
        ))}
      </ul>
    </section>
  )
}
