import { Modal } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import { IconArrowLeft, IconChevronLeft, IconChevronRight } from '@tabler/icons-react'
import { useEffect, useState, type ReactNode } from 'react'
import { RoundButton } from '../RoundButton.tsx'
import classes from './Viewer.module.css'

interface Props {
  readonly title: ReactNode
  /** A line under the title. */
  readonly facts?: ReactNode
  /** Controls at the top right. */
  readonly actions?: ReactNode
  readonly previous?: () => void
  readonly next?: () => void
  readonly onClose: () => void
  /** Fills the rest of the window. */
  readonly children: ReactNode
}

/** The dark window over the screen in which pictures, films and texts are shown. */
export function ViewerFrame({ title, facts, actions, previous, next, onClose, children }: Props): ReactNode {
  // In a film, the arrow keys seek.
  useHotkeys(
    [
      ['ArrowLeft', () => previous?.()],
      ['ArrowRight', () => next?.()],
    ],
    ['VIDEO', 'SELECT', 'INPUT'],
  )
  const [opener] = useState(document.activeElement as HTMLElement | null)
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener])

  return (
    <Modal.Root opened fullScreen zIndex={250} onClose={onClose}>
      <Modal.Content classNames={{ content: classes.viewer }}>
        <div className={classes.top}>
          <RoundButton icon={IconArrowLeft} label="Close" onClick={onClose} />
          <div className={classes.names}>
            <Modal.Title className={classes.title}>{title}</Modal.Title>
            <div className={classes.facts}>{facts}</div>
          </div>
          <div className={classes.actions}>{actions}</div>
        </div>
        <div className={classes.stage}>
          {children}
          {(previous ?? next) && (
            <div className={classes.arrows}>
              <RoundButton
                icon={IconChevronLeft}
                label="Previous"
                aria-disabled={!previous}
                onClick={previous}
              />
              <RoundButton icon={IconChevronRight} label="Next" aria-disabled={!next} onClick={next} />
            </div>
          )}
        </div>
      </Modal.Content>
    </Modal.Root>
  )
}
