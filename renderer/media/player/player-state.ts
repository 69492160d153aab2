import { create } from 'zustand'
import type { PictureSource } from '../../../shared/works.ts'
import type { RowItem } from '../../items/row-item.ts'
import { added, inOrder, neighbour, shuffled, without, type Queue } from './queue.ts'

/** A song. What is left out is taken from its file's tags. */
export interface Song {
  readonly item: RowItem
  readonly circleId: string
  readonly title?: string
  readonly artist?: string
  readonly album?: string
  readonly picture?: PictureSource | null
  /** The key of its album. */
  readonly work?: string
}

/** A song's place in the queue. */
export interface Track extends Song {
  readonly key: number
  readonly title: string
}

interface PlayerState extends Queue<Track> {
  readonly isPaused: boolean
  readonly repeats: boolean
}

const CLOSED: PlayerState = { entries: [], isPaused: true, repeats: false }
export const usePlayer = create<PlayerState>(() => CLOSED)

let lastKey = 0

function trackOf({ item, circleId, picture, work, ...song }: Song): Track {
  const { details } = item
  return {
    key: ++lastKey,
    item,
    circleId,
    picture,
    work,
    title: song.title ?? details?.title ?? item.name,
    artist: song.artist ?? details?.creators?.join(', '),
    album: song.album ?? details?.album,
  }
}

export function currentTrack({ current }: PlayerState): Track | undefined {
  return current
}

export function nextTrack(state: PlayerState): Track | undefined {
  return neighbour(state, 1) ?? (state.repeats ? state.entries[0] : undefined)
}

/** Replaces the queue, and returns the track that starts. */
export function playTracks(songs: readonly Song[], start: number | 'shuffled' = 0): Track | undefined {
  const entries = songs.map(trackOf)
  const queue = start === 'shuffled' ? shuffled({ entries }) : { entries, current: entries[start] }
  usePlayer.setState({ unshuffled: undefined, ...queue, isPaused: false })
  return queue.current
}

/** Completes the queue of a song that was started alone, unless the user has changed it since. */
export function surroundWith(
  track: Track | undefined,
  before: readonly Song[],
  after: readonly Song[],
): void {
  const { entries } = usePlayer.getState()
  if (entries.length !== 1 || track === undefined || entries[0] !== track) return
  usePlayer.setState({
    entries: [...before.map(trackOf), track, ...after.map(trackOf)],
    unshuffled: undefined,
  })
}

export function enqueue(songs: readonly Song[], where: 'next' | 'last'): void {
  const { current } = usePlayer.getState()
  // A queue holds one circle's songs, so that no other circle is asked for their pictures.
  if (current?.circleId !== songs[0]?.circleId) playTracks(songs)
  else usePlayer.setState((state) => added(state, songs.map(trackOf), where))
}

export function dequeue(track: Track): void {
  usePlayer.setState((state) => without(state, track))
}

export function skipTo(current: Track): void {
  usePlayer.setState({ current, isPaused: false })
}

export function play(): void {
  usePlayer.setState({ isPaused: false })
}

export function pause(): void {
  usePlayer.setState({ isPaused: true })
}

export function toggleShuffle(): void {
  usePlayer.setState((state) => (state.unshuffled ? inOrder(state) : shuffled(state)))
}

export function closePlayer(): void {
  usePlayer.setState(CLOSED, true)
}
