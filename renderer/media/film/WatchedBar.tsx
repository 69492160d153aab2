import type { ReactNode } from 'react'
import type { Position } from '../../../shared/api/media.ts'
import classes from '../media.module.css'
import { isWatched } from './positions.ts'

/** How much of a film has been watched, along the foot of a positioned parent. */
export function WatchedBar({ position }: { readonly position: Position }): ReactNode {
  const percent = isWatched(position) ? 100 : Math.ceil((100 * position.seconds) / position.length)
  return (
    <span role="img" aria-label={`${percent}% watched`} className={classes.watched}>
      <span style={{ width: `${percent}%` }} />
    </span>
  )
}
