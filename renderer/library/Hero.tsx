import type { ReactNode } from 'react'
import { focusIfLost } from '../components/focus.ts'
import { Name } from '../components/text/Name.tsx'
import { Wash } from '../look/Wash.tsx'
import { BackButton } from './BackButton.tsx'
import classes from './Hero.module.css'

interface Props {
  readonly shape: 'square' | 'tall' | 'round'
  /** Over a list that scrolls by itself, and needs the room. */
  readonly isSmall?: boolean
  /** Where Back leads if there is nothing to go back to. */
  readonly back: string
  readonly picture: ReactNode
  readonly kind: string
  readonly title: string
  readonly creator?: ReactNode
  readonly facts: ReactNode
  /** Its buttons. */
  readonly children: ReactNode
}

/** The top of a work's or an artist's page, in the colours of its picture. */
export function Hero({
  shape,
  isSmall,
  back,
  picture,
  kind,
  title,
  creator,
  facts,
  children,
}: Props): ReactNode {
  return (
    <header className={classes.hero} data-small={isSmall}>
      <Wash fades>{picture}</Wash>
      <BackButton href={back} />
      <div className={classes.layout}>
        <div className={classes.cover} data-shape={shape}>
          {picture}
        </div>
        <div className={classes.text}>
          <div className={classes.kind}>{kind}</div>
          <h1 ref={focusIfLost} tabIndex={-1} data-long={title.length > 40 || undefined}>
            <Name>{title}</Name>
          </h1>
          {creator && <div className={classes.creator}>{creator}</div>}
          <div className={classes.facts}>{facts}</div>
        </div>
        <div className={classes.buttons}>{children}</div>
      </div>
    </header>
  )
}
