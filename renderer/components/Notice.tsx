import type { Icon } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import classes from './Notice.module.css'

interface Props {
  readonly icon: Icon
  readonly isGood?: boolean
  readonly children: ReactNode
}

/** A word on how things stand, such as the network. */
export function Notice({ icon: Icon, isGood, children }: Props): ReactNode {
  return (
    <div role="status" className={classes.notice} data-good={isGood}>
      <Icon size={20} />
      <div>{children}</div>
    </div>
  )
}
