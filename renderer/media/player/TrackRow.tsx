import { IconPlayerPauseFilled, IconPlayerPlayFilled } from '@tabler/icons-react'
import type { MouseEvent, ReactNode } from 'react'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { formatDuration } from '../../components/text/time.ts'
import { pause, play, usePlayer } from './player-state.ts'
import classes from './TrackRow.module.css'

interface Props {
  readonly number: number
  readonly title: string
  readonly note?: string
  readonly seconds?: number
  /** It is in the player, so a click pauses it or lets it go on. */
  readonly isCurrent?: boolean
  readonly onPlay: () => void
  readonly onContextMenu?: (event: MouseEvent) => void
  /** Controls at its end. */
  readonly children: ReactNode
}

/** A song or an episode in a numbered list. */
export function TrackRow({
  number,
  title,
  note,
  seconds,
  isCurrent,
  onPlay,
  onContextMenu,
  children,
}: Props): ReactNode {
  const isPlaying = usePlayer(({ isPaused }) => isCurrent === true && !isPaused)
  const Icon = isPlaying ? IconPlayerPauseFilled : IconPlayerPlayFilled
  const run = isPlaying ? pause : isCurrent ? play : onPlay
  return (
    <div className={classes.row} onContextMenu={onContextMenu}>
      <span aria-hidden className={classes.number}>
        {isCurrent ? (
          <span className={classes.bars} data-moving={isPlaying || undefined}>
            <i />
            <i />
            <i />
          </span>
        ) : (
          <span>{number}</span>
        )}
        <Icon size="1em" />
      </span>
      <div className={classes.names}>
        <button
          type="button"
          className={classes.play}
          aria-label={`${isPlaying ? 'Pause' : 'Play'} ${plainText(title)}`}
          aria-current={isCurrent || undefined}
          // The second half of a double click would pause what the first has started.
          onClick={({ detail }) => detail <= 1 && run()}
        >
          <Name>{title}</Name>
        </button>
        {note && (
          <small>
            <Name>{note}</Name>
          </small>
        )}
      </div>
      {seconds !== undefined && <small className={classes.length}>{formatDuration(seconds)}</small>}
      {children}
    </div>
  )
}
