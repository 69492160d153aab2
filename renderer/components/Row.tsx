import { UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import classes from './Row.module.css'

export const ROW_HEIGHT = 60

interface Props {
  readonly icon: ReactNode
  readonly title: ReactNode
  readonly detail?: ReactNode
  /** Makes the whole row a button. */
  readonly open?: { readonly label: string; readonly run: () => void }
  /** Controls at the end of the row. */
  readonly children?: ReactNode
}

export function Row({ icon, title, detail, open, children }: Props): ReactNode {
  return (
    <div className={classes.row}>
      {icon}
      <div className={classes.text}>
        {open ? (
          <UnstyledButton className={classes.open} aria-label={open.label} onClick={open.run}>
            {title}
          </UnstyledButton>
        ) : (
          <div className={classes.title}>{title}</div>
        )}
        <div className={classes.detail}>{detail}</div>
      </div>
      <div className={classes.controls}>{children}</div>
    </div>
  )
}
