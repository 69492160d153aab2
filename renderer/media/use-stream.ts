import { useEffect, useRef, useState, type RefObject } from 'react'
import type { Opened } from './open-media.ts'
import { useAbsence, useSource, whyUnreadable } from './use-source.ts'
import { api } from '../connection/client.ts'

const CUT_OFF = 'The rest of this file could not be fetched.'
const PLAYED_SHARE = 0.5
const WAIT_EVENTS = ['emptied', 'waiting', 'seeking', 'seeked', 'canplay', 'playing']

export type Trouble =
  /** The browser cannot decode it. */
  | { readonly kind: 'format' }
  /** It goes on by itself when a holder is back. */
  | { readonly kind: 'offline'; readonly text: string }
  | { readonly kind: 'failed'; readonly text: string }

export interface Stream<Media> {
  /** For the element that plays it. */
  readonly ref: RefObject<Media | null>
  readonly url?: string
  /** Changes whenever the element is loaded anew, which leaves it paused. */
  readonly load: string
  readonly isWaiting: boolean
  readonly trouble?: Trouble
  readonly retry: () => void
}

async function failureOf({ error, src }: HTMLMediaElement): Promise<Trouble> {
  const text = error?.code === MediaError.MEDIA_ERR_NETWORK ? CUT_OFF : await whyUnreadable(src)
  return text === undefined ? { kind: 'format' } : { kind: 'failed', text }
}

/** What came before the place where it was resumed counts as played. */
function playedShare({ played, duration }: HTMLMediaElement): number {
  const ranges = Array.from({ length: played.length }, (_, at) => played.end(at) - played.start(at))
  return ranges.length === 0 ? 0 : (played.start(0) + ranges.reduce((a, b) => a + b)) / duration
}

/** Loads one file into an audio or video element, and keeps its place through a restart or a holder's absence. */
export function useStream<Media extends HTMLMediaElement>(opened: Opened, startAt = 0): Stream<Media> {
  const absence = useAbsence(opened)
  const ref = useRef<Media>(null)
  const seconds = useRef(startAt)
  const [retries, setRetries] = useState(0)
  const { data: url, error } = useSource(opened.item.link, retries)
  const [isWaiting, setWaiting] = useState(true)
  const [failure, setFailure] = useState<{ load: string; trouble: Trouble }>()
  const { link } = opened.item
  const load = `${retries} ${url}`

  useEffect(() => {
    const media = ref.current!
    if (url === undefined) return undefined
    const listening = new AbortController()
    const on = (type: string, listener: () => void): void =>
      media.addEventListener(type, listener, { signal: listening.signal })
    for (const type of WAIT_EVENTS)
      on(type, () => setWaiting(media.readyState < media.HAVE_FUTURE_DATA && !media.ended))
    on('error', () => void failureOf(media).then((trouble) => setFailure({ load, trouble })))
    on('ended', () => {
      // Skipping to the end is no sign of a liking. A failure only loses that sign.
      if (playedShare(media) >= PLAYED_SHARE) api.recommend.played({ link }).catch(() => {})
    })
    media.src = url
    media.currentTime = seconds.current
    return () => {
      listening.abort()
      if (media.readyState > media.HAVE_NOTHING) {
        seconds.current = media.currentTime
        // A film that the user has paused must not start when it is loaded again.
        media.autoplay &&= !media.paused || media.error !== null
      }
      // Otherwise its request stays open, and keeps fetching for a reader that has gone.
      media.removeAttribute('src')
      media.load()
    }
  }, [url, load, link])

  const failed: Trouble | undefined = error
    ? { kind: 'failed', text: error.message }
    : failure?.load === load
      ? failure.trouble
      : undefined

  const retry = (): void => setRetries(retries + 1)
  const [lastAbsence, setLastAbsence] = useState(absence)
  if (absence !== lastAbsence) {
    setLastAbsence(absence)
    if (absence === undefined && failed) retry()
  }

  // What has arrived plays on, so an absence matters only once that has run out.
  const isHeldUp = absence !== undefined && (failed !== undefined || isWaiting)
  const trouble: Trouble | undefined = isHeldUp
    ? { kind: 'offline', text: `${absence}. This goes on when they are back.` }
    : failed
  return { ref, url, load, isWaiting, trouble, retry }
}
