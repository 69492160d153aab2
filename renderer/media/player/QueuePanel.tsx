import { IconChevronDown, IconX } from '@tabler/icons-react'
import { memo, useEffect, useState, type ReactNode } from 'react'
import { plural } from '../../../shared/format.ts'
import { VirtualList } from '../../components/lists/VirtualList.tsx'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { Wash } from '../../pictures/Wash.tsx'
import { RoundButton } from '../RoundButton.tsx'
import { dequeue, skipTo, usePlayer, type Track } from './player-state.ts'
import classes from './Player.module.css'
import { artOf, TrackArt } from './TrackArt.tsx'
import { TrackRow } from './TrackRow.tsx'

interface Props {
  readonly track: Track
  readonly onClose: () => void
}

/** The song that plays, and those around it. */
export function QueuePanel({ track, onClose }: Props): ReactNode {
  const [opener] = useState(document.activeElement as HTMLElement | null)
  useEffect(() => () => opener?.focus(), [opener])
  const count = usePlayer(({ entries }) => entries.length)
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the key comes from its controls
    <div className={classes.queue} onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <div className={classes.nowPlaying}>
        <Wash {...artOf(track)} />
        <div className={classes.art}>
          <TrackArt track={track} />
        </div>
        <div className={classes.names}>
          <h2>
            <Name>{track.title}</Name>
          </h2>
          <span>
            <Name>{[track.artist, track.album].filter(Boolean).join(' · ')}</Name>
          </span>
          <span>{plural(count, 'song')} in the queue</span>
        </div>
        <RoundButton icon={IconChevronDown} label="Hide the queue" onClick={onClose} />
      </div>
      <Tracks track={track} />
    </div>
  )
}

const Tracks = memo(({ track }: { readonly track: Track }) => {
  const entries = usePlayer((state) => state.entries)
  return (
    <VirtualList label="Queue" rows={entries} keyOf={({ key }) => key} startAt={entries.indexOf(track)}>
      {(entry, index) => (
        <TrackRow
          number={index + 1}
          title={entry.title}
          note={entry.artist}
          seconds={entry.item.details?.seconds}
          isCurrent={entry === track}
          onPlay={() => skipTo(entry)}
        >
          <RoundButton
            icon={IconX}
            label={`Remove ${plainText(entry.title)} from the queue`}
            onClick={({ detail }) => detail <= 1 && dequeue(entry)}
          />
        </TrackRow>
      )}
    </VirtualList>
  )
})
