import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import { useEffect, useEffectEvent, type RefObject } from 'react'
import type { Position } from '../../../shared/api/media.ts'
import { api } from '../../connection/client.ts'
import { queries, queryClient } from '../../connection/queries.ts'
import type { RowItem } from '../../items/row-item.ts'
import type { Opened } from '../open-media.ts'

const SAVE_EVERY_MS = 5000
/** Past this share of a film, only its credits are left. */
const WATCHED_SHARE = 0.95
const MIN_RESUME_SECONDS = 10

/** The library numbers a work's videos. */
type Video = RowItem & { readonly position?: number }

/** Where the user stopped in each of this circle's films, the latest first. */
export function usePositions(circle: string): UseQueryResult<Position[]> {
  return useQuery(queries.positions.list.queryOptions({ input: { circle }, placeholderData: undefined }))
}

/** By its work too, so that it carries over to another member's copy. */
export function positionOf(
  positions: readonly Position[],
  video: Video,
  work?: string,
): Position | undefined {
  return positions.find((one) => one.id === video.id || (one.work === work && one.part === video.position))
}

export function isWatched({ seconds, length }: Position): boolean {
  return seconds >= length * WATCHED_SHARE
}

/** Where playing goes on, in seconds. */
export function resumeAt(position: Position | undefined): number {
  return position && position.seconds >= MIN_RESUME_SECONDS && !isWatched(position) ? position.seconds : 0
}

/** Stores the place as a video plays, and when it is paused or closed. */
export function useSavedPosition(
  ref: RefObject<HTMLVideoElement | null>,
  { item, circleId, work }: Opened,
): void {
  const store = useEffectEvent((place: Pick<Position, 'seconds' | 'length'>) => {
    api.positions
      .save({
        circle: circleId,
        id: item.id,
        work: work ?? null,
        part: (item as Video).position ?? 0,
        ...place,
      })
      .then(
        () => queryClient.invalidateQueries({ queryKey: queries.positions.key() }),
        // The engine is away, and the next save makes up for it.
        () => {},
      )
  })
  useEffect(() => {
    const video = ref.current!
    let unsaved: Pick<Position, 'seconds' | 'length'> | undefined
    function note(): void {
      if (Number.isFinite(video.duration) && video.played.length > 0)
        unsaved = { seconds: video.currentTime, length: video.duration }
    }
    function save(): void {
      if (unsaved) store(unsaved)
      unsaved = undefined
    }
    const listening = new AbortController()
    video.addEventListener('timeupdate', note, { signal: listening.signal })
    video.addEventListener('pause', save, { signal: listening.signal })
    const timer = setInterval(save, SAVE_EVERY_MS)
    return () => {
      listening.abort()
      clearInterval(timer)
      save()
    }
  }, [ref])
}
