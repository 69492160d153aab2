import type { ReactNode } from 'react'
import type { Work } from '../../shared/api/library.ts'
import { focusIfLost } from '../components/focus.ts'
import { Name } from '../components/text/Name.tsx'
import { Picture } from '../pictures/Picture.tsx'
import { Wash } from '../pictures/Wash.tsx'
import { BackButton } from './BackButton.tsx'
import classes from './Hero.module.css'

interface Props {
  readonly shape: 'square' | 'tall' | 'round'
  /** Over a list that scrolls by itself, and needs the room. */
  readonly isSmall?: boolean
  /** Where Back leads if there is nothing to go back to. */
  readonly back: string
  /** Whose picture it shows. */
  readonly work?: Pick<Work, 'picture' | 'kind' | 'title'>
  /** A sentence beside Back, where it moves nothing when it comes. */
  readonly notice?: ReactNode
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
  work,
  notice,
  kind,
  title,
  creator,
  facts,
  children,
}: Props): ReactNode {
  return (
    <header className={classes.hero} data-small={isSmall}>
      {work && <Wash fades source={work.picture} title={work.title} />}
      <div className={classes.top}>
        <BackButton href={back} />
        <p role="status">{notice}</p>
      </div>
      <div className={classes.layout}>
        <div className={classes.cover} data-shape={shape}>
          {work && <Picture source={work.picture} kind={work.kind} title={work.title} />}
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
