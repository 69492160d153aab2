import type { ReactNode } from 'react'
import type { MonthBlock } from './grid-layout.ts'
import classes from './Photos.module.css'

const MONTH = new Intl.DateTimeFormat('en', { month: 'long', year: 'numeric', timeZone: 'UTC' })

const yearOf = (month: string): string => month.slice(0, 4)

export function monthName(month: string): string {
  const start = Date.parse(month)
  return Number.isNaN(start) ? 'No date' : MONTH.format(start)
}

interface Props {
  readonly blocks: MonthBlock[]
  /** The one at the top of the view. */
  readonly month: string | undefined
  readonly onChoose: (block: MonthBlock) => void
}

/** Jumps to a year, and names the month in view. */
export function Years({ blocks, month = '', onChoose }: Props): ReactNode {
  const firsts = blocks.filter((block, at) => yearOf(block.month) !== yearOf(blocks[at - 1]?.month ?? ''))
  return (
    <nav aria-label="Years" className={classes.years}>
      {firsts.map((block) => {
        const isCurrent = yearOf(block.month) === yearOf(month)
        return (
          <button key={block.month} type="button" aria-current={isCurrent} onClick={() => onChoose(block)}>
            {yearOf(block.month)}
            <small aria-hidden>{isCurrent && monthName(month).slice(0, 3)}</small>
          </button>
        )
      })}
    </nav>
  )
}
