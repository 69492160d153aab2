import { Loader, Slider } from '@mantine/core'
import { useLocalStorage } from '@mantine/hooks'
import {
  IconArrowsShuffle,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  IconPlayerSkipBackFilled,
  IconPlayerSkipForwardFilled,
  IconPlaylist,
  IconRepeat,
  IconVolume,
  IconX,
} from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import { Name } from '../../components/text/Name.tsx'
import { formatDuration } from '../../components/text/time.ts'
import { describeItem } from '../../items/row-item.ts'
import { workHref } from '../../library/address.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { Wash } from '../../pictures/Wash.tsx'
import { RoundButton } from '../RoundButton.tsx'
import { TroubleNote } from '../TroubleNote.tsx'
import {
  closePlayer,
  nextTrack,
  pause,
  play,
  skipTo,
  toggleShuffle,
  usePlayer,
  type Track,
} from './player-state.ts'
import classes from './Player.module.css'
import { QueuePanel } from './QueuePanel.tsx'
import { neighbour } from './queue.ts'
import { artOf, TrackArt } from './TrackArt.tsx'
import { TrackAudio, type Progress } from './TrackAudio.tsx'
import { useMediaSession } from './use-media-session.ts'

/** Later than this in a song, Previous goes to its start. */
const RESTART_AFTER_SECONDS = 3

/** The bar that plays music, on whichever screen the user is. */
export function Player({ track }: { readonly track: Track }): ReactNode {
  const circle = useCircle()
  const state = usePlayer()
  const [reported, setReported] = useState<Progress>()
  const [isQueueOpen, setQueueOpen] = useState(false)
  const [volume, setVolume] = useLocalStorage({
    key: 'volume',
    defaultValue: 1,
    getInitialValueInEffect: false,
  })
  const progress = reported?.track === track ? reported : undefined
  const [before, after] = [neighbour(state, -1), nextTrack(state)]
  const loaded = after && after !== track && progress?.isNextDue ? [track, after] : [track]

  const seek = (seconds: number): void => progress?.seek(seconds)
  const previous = (): void =>
    before && (progress?.seconds ?? 0) < RESTART_AFTER_SECONDS ? skipTo(before) : seek(0)
  const next = (): void => after && skipTo(after)
  useMediaSession(track, { previous, next, seek })

  const title = <Name>{track.title}</Name>
  const isWaiting = !state.isPaused && progress?.isWaiting !== false && !progress?.trouble
  return (
    <section aria-label="Player" className={classes.player}>
      {loaded.map((one) => (
        <TrackAudio
          key={one.key}
          track={one}
          isCurrent={one === track}
          volume={volume}
          onProgress={setReported}
        />
      ))}
      {isQueueOpen && <QueuePanel track={track} onClose={() => setQueueOpen(false)} />}
      {progress?.trouble && <TroubleNote {...progress} trouble={progress.trouble} item={track.item} />}
      <div className={classes.bar}>
        <Wash {...artOf(track)} />
        <div className={classes.track}>
          <div className={classes.art}>
            <TrackArt track={track} />
          </div>
          <div className={classes.names}>
            {track.work && circle.current ? <a href={workHref(track.work)}>{title}</a> : <b>{title}</b>}
            <span>
              <Name>{track.artist ?? describeItem(track.item)}</Name>
            </span>
          </div>
        </div>
        <div className={classes.controls}>
          <RoundButton
            icon={IconArrowsShuffle}
            label="Shuffle"
            aria-pressed={!!state.unshuffled}
            onClick={toggleShuffle}
          />
          <RoundButton icon={IconPlayerSkipBackFilled} label="Previous song" onClick={previous} />
          <RoundButton
            isMain
            icon={state.isPaused ? IconPlayerPlayFilled : IconPlayerPauseFilled}
            label={state.isPaused ? 'Play' : 'Pause'}
            onClick={state.isPaused ? play : pause}
          >
            {isWaiting && <Loader className={classes.waiting} size="100%" color="var(--accent)" />}
          </RoundButton>
          <RoundButton
            icon={IconPlayerSkipForwardFilled}
            label="Next song"
            aria-disabled={!after}
            onClick={next}
          />
          <RoundButton
            icon={IconRepeat}
            label="Repeat"
            aria-pressed={state.repeats}
            onClick={() => usePlayer.setState({ repeats: !state.repeats })}
          />
        </div>
        <Timeline
          key={track.key}
          seconds={progress?.seconds ?? 0}
          length={progress?.length ?? track.item.details?.seconds ?? 0}
          onSeek={seek}
        />
        <div className={classes.extras}>
          <div className={classes.volume}>
            <IconVolume size="1.125rem" />
            <Slider
              flex={1}
              size={4}
              thumbSize={12}
              thumbLabel="Volume"
              label={null}
              max={1}
              step={0.05}
              value={volume}
              onChange={setVolume}
            />
          </div>
          <RoundButton
            icon={IconPlaylist}
            label="Queue"
            aria-expanded={isQueueOpen}
            onClick={() => setQueueOpen(!isQueueOpen)}
          />
          <RoundButton icon={IconX} label="Close the player" onClick={closePlayer} />
        </div>
      </div>
    </section>
  )
}

interface TimelineProps {
  readonly seconds: number
  readonly length: number
  readonly onSeek: (seconds: number) => void
}

function Timeline({ seconds, length, onSeek }: TimelineProps): ReactNode {
  const [dragged, setDragged] = useState<number>()
  return (
    <div className={classes.timeline}>
      <span>{formatDuration(dragged ?? seconds)}</span>
      <Slider
        flex={1}
        size={4}
        thumbSize={12}
        thumbLabel="Position"
        thumbValueText={formatDuration}
        label={null}
        max={length || 1}
        value={dragged ?? seconds}
        onChange={setDragged}
        onChangeEnd={(to) => {
          onSeek(to)
          setDragged(undefined)
        }}
      />
      <span>{formatDuration(length)}</span>
    </div>
  )
}
