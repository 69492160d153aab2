import { useEffect, useEffectEvent } from 'react'
import { plainText } from '../../components/text/plain-text.ts'
import { usePicture } from '../../pictures/use-picture.ts'
import { mediaKindOf, useOpenedMedia } from '../open-media.ts'
import { pause, play, type Track } from './player-state.ts'
import { artOf } from './TrackArt.tsx'

const ACTIONS = ['play', 'pause', 'previoustrack', 'nexttrack', 'seekto'] as const

interface Controls {
  readonly previous: () => void
  readonly next: () => void
  readonly seek: (seconds: number) => void
}

/** Tells the system what is playing, and lets the keyboard's and the headphones' own keys control it. */
export function useMediaSession(track: Track, controls: Controls): void {
  const { title, artist = '', album = '' } = track
  const art = usePicture(artOf(track).source).dataUrl
  // While a film is open, the keys are the film's.
  const isFilmOpen = useOpenedMedia(
    ({ viewed }) => viewed !== undefined && mediaKindOf(viewed.item) === 'video',
  )
  const act = useEffectEvent(({ action, seekTime = 0 }: MediaSessionActionDetails) => {
    const { previous: previoustrack, next: nexttrack, seek } = controls
    const actions = { play, pause, previoustrack, nexttrack, seekto: () => seek(seekTime) }
    actions[action as (typeof ACTIONS)[number]]()
  })
  useEffect(() => {
    if (isFilmOpen) return undefined
    const session = navigator.mediaSession
    session.metadata = new MediaMetadata({
      title: plainText(title),
      artist: plainText(artist),
      album: plainText(album),
      artwork: art === undefined ? [] : [{ src: art }],
    })
    for (const action of ACTIONS) session.setActionHandler(action, (details) => act(details))
    return () => {
      session.metadata = null
      for (const action of ACTIONS) session.setActionHandler(action, null)
    }
  }, [isFilmOpen, title, artist, album, art])
}
