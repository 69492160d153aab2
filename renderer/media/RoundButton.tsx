import type { Icon } from '@tabler/icons-react'
import type { ComponentProps, ReactNode } from 'react'
import classes from './media.module.css'

interface Props extends ComponentProps<'button'> {
  readonly icon: Icon
  readonly label: string
  readonly isMain?: boolean
}

/** A control of the player or the viewer. It takes the colour of the text around it. */
export function RoundButton({ icon: Icon, label, isMain, children, ...button }: Props): ReactNode {
  return (
    <button
      type="button"
      className={classes.round}
      aria-label={label}
      title={label}
      data-main={isMain}
      {...button}
    >
      <Icon size="1em" />
      {children}
    </button>
  )
}
