import { useEffect, useEffectEvent, type ReactNode, type SyntheticEvent } from 'react'
import { useStream, type Stream } from '../use-stream.ts'
import { nextTrack, pause, skipTo, usePlayer, type Track } from './player-state.ts'

/** The next song is fetched once this one has all arrived, or has no longer than this to go. */
const PREPARE_SECONDS = 20

export interface Progress extends Pick<Stream<unknown>, 'url' | 'isWaiting' | 'trouble' | 'retry'> {
  readonly track: Track
  readonly seconds: number
  readonly length: number
  readonly isNextDue: boolean
  readonly seek: (seconds: number) => void
}

interface Props {
  readonly track: Track
  readonly isCurrent: boolean
  readonly volume: number
  readonly onProgress: (progress: Progress) => void
}

/** One song's element. The next song has its own, which loads ahead so that an album plays straight through. */
export function TrackAudio({ track, isCurrent, volume, onProgress }: Props): ReactNode {
  const { ref, load, url, isWaiting, trouble, retry } = useStream<HTMLAudioElement>(track)
  const shouldPlay = usePlayer(({ isPaused }) => isCurrent && !isPaused)

  function report(): void {
    const audio = ref.current
    if (!isCurrent || audio === null) return
    const { currentTime: seconds, duration, buffered } = audio
    const length = Number.isFinite(duration) ? duration : (track.item.details?.seconds ?? 0)
    const arrived = buffered.length > 0 ? buffered.end(buffered.length - 1) : 0
    const isNextDue = arrived > 0 && (arrived >= length - 1 || length - seconds <= PREPARE_SECONDS)
    const seek = (to: number): void => {
      audio.currentTime = to
      report()
    }
    onProgress({ track, seconds, length, isNextDue, seek, url, isWaiting, trouble, retry })
  }
  const reportChange = useEffectEvent(report)
  const troubleText = JSON.stringify(trouble)
  useEffect(() => reportChange(), [isCurrent, isWaiting, troubleText, load])

  useEffect(() => {
    ref.current!.volume = volume
  }, [ref, volume])
  useEffect(() => {
    const audio = ref.current!
    if (!isCurrent && audio.currentTime > 0) audio.currentTime = 0
    // A failure to play arrives as an error event too.
    if (shouldPlay && url !== undefined) audio.play().catch(() => {})
    else audio.pause()
  }, [ref, shouldPlay, isCurrent, url, load])
  const cannotPlay = shouldPlay && trouble?.kind === 'format'
  useEffect(() => (cannotPlay ? pause() : undefined), [cannotPlay])

  function goOn({ currentTarget: audio }: SyntheticEvent<HTMLAudioElement>): void {
    const next = nextTrack(usePlayer.getState())
    // Started here, since drawing the change first would leave a gap that can be heard.
    const prepared = next === track ? audio : audio.nextElementSibling
    if (prepared instanceof HTMLAudioElement) prepared.play().catch(() => {})
    if (next) skipTo(next)
    else pause()
  }

  // The system pauses it too, as when headphones are pulled out.
  function notePause({ currentTarget: audio }: SyntheticEvent<HTMLAudioElement>): void {
    if (isCurrent && audio.paused && !audio.ended && audio.error === null) pause()
  }

  return (
    // oxlint-disable-next-line jsx-a11y/media-has-caption -- a song comes with none
    <audio
      ref={ref}
      preload="auto"
      data-current={isCurrent || undefined}
      onTimeUpdate={report}
      onDurationChange={report}
      onProgress={report}
      onPause={notePause}
      onEnded={goOn}
    />
  )
}
