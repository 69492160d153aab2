import type { ReactNode } from 'react'
import classes from './Wash.module.css'

/** Blurs a picture into a field of its colours, behind the content of a parent that is positioned and isolated. */
export function Wash({
  fades,
  children,
}: {
  readonly fades?: boolean
  readonly children: ReactNode
}): ReactNode {
  return (
    <div inert className={classes.wash} data-fades={fades}>
      <div>{children}</div>
    </div>
  )
}
