import { create } from 'zustand'
import { documentFormatOf } from '../../shared/file-types.ts'
import type { Item } from '../../shared/items.ts'
import { mediaTypeOf, type MediaKind } from '../../shared/media-types.ts'
import type { Load } from '../components/lists/selection.ts'
import type { RowItem } from '../items/row-item.ts'
import { pause, playTracks, surroundWith } from './player/player-state.ts'
import { useSlideshow } from './viewer/slideshow.ts'

const ROWS_EACH_WAY = 200

/** A row of a list. */
export interface ListPosition {
  readonly load: Load<RowItem>
  readonly index: number
}

/** Where a search found its words in a document. */
export interface Found {
  /** From 1. */
  readonly page?: number
  readonly words: readonly string[]
  /** The text from the first of them on. */
  readonly passage: string
}

export interface Opened {
  readonly item: RowItem
  readonly circleId: string
  readonly place?: ListPosition
  /** The key of the work that it was opened from. */
  readonly work?: string
  readonly found?: Found
}

/** Music has its own state, so that it keeps playing while other files are viewed. */
export const useOpenedMedia = create<{ viewed?: Opened }>(() => ({}))

export function mediaKindOf({ kind, name }: Item): MediaKind | undefined {
  if (kind !== 'file') return undefined
  // HTML and Markdown are served as their source, but read as documents.
  return documentFormatOf(name) ? 'document' : mediaTypeOf(name)?.kind
}

export function verbFor(kind: MediaKind): 'Play' | 'View' {
  return kind === 'audio' || kind === 'video' ? 'Play' : 'View'
}

interface Neighbours {
  /** The rows around it, of any kind. */
  readonly rows: RowItem[]
  /** Those of its own kind. */
  readonly alike: Opened[]
}

export async function neighboursOf(opened: Opened): Promise<Neighbours> {
  const { item, place } = opened
  if (place === undefined) return { rows: [], alike: [] }
  const offset = Math.max(0, place.index - ROWS_EACH_WAY)
  const { rows } = await place.load({ offset, limit: 2 * ROWS_EACH_WAY })
  const alike = rows
    .map((row, at) => ({ ...opened, item: row, place: { ...place, index: offset + at } }))
    .filter(({ item: row }) => mediaKindOf(row) === mediaKindOf(item))
  return { rows, alike }
}

export function splitAround(alike: Opened[], { item }: Opened): { before: Opened[]; after: Opened[] } {
  const own = alike.findIndex(({ item: row }) => row.id === item.id && row.name === item.name)
  return own < 0 ? { before: [], after: [] } : { before: alike.slice(0, own), after: alike.slice(own + 1) }
}

/** Plays or shows a file, from this disk or from a member. Nothing is downloaded for good. */
export function openMedia(opened: Opened): void {
  const kind = mediaKindOf(opened.item)
  if (kind === 'audio') {
    const started = playTracks([opened])
    // If its list cannot be read, the song plays alone.
    void neighboursOf(opened).then(
      ({ alike }) => {
        const { before, after } = splitAround(alike, opened)
        surroundWith(started, before, after)
      },
      () => {},
    )
    return
  }
  if (kind === 'video') pause()
  useOpenedMedia.setState({ viewed: opened })
}

export function closeViewer(): void {
  useSlideshow.setState({ isOn: false })
  useOpenedMedia.setState({ viewed: undefined })
}
