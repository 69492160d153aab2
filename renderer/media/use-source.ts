import { useEffect, useRef, type RefObject } from 'react'
import { api } from '../connection/client.ts'
import { useAsk, type Answer } from '../connection/use-ask.ts'

export const CANNOT_SHOW =
  'Shelfmate cannot read this file. It may be damaged, or in a format that needs another program.'

/** The file's address, which changes when the engine restarts. */
export function useMediaUrl(link: string): Answer<string> {
  return useAsk(async () => (await api.media.open({ link })).url, [])
}

/** Plays `url` in the element that is given the returned ref, and keeps its place if the address changes. */
export function usePlayback<Media extends HTMLMediaElement>(
  url: string | undefined,
): RefObject<Media | null> {
  const ref = useRef<Media>(null)
  const left = useRef({ seconds: 0, wasPaused: false })
  useEffect(() => {
    const media = ref.current
    if (media === null || url === undefined) return undefined
    media.autoplay = !left.current.wasPaused
    media.src = url
    media.currentTime = left.current.seconds
    return () => {
      left.current = { seconds: media.currentTime, wasPaused: media.paused }
      // Otherwise its request stays open, and keeps a download fetching for a reader that has gone.
      media.removeAttribute('src')
      media.load()
    }
  }, [url])
  return ref
}
