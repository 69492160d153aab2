import type { ReactNode } from 'react'
import { parseItemLink } from '../../../shared/links.ts'
import type { PictureSource } from '../../../shared/works.ts'
import { Picture } from '../../pictures/Picture.tsx'
import type { Track } from './player-state.ts'

/** The album's cover, or else the picture in the song's own tags. */
export function artOf({ picture, item, album, title }: Track): {
  source: PictureSource | null
  title: string
} {
  const { id, size, link, details } = item
  const source = picture ?? (details?.hasCover ? { id, size, holders: parseItemLink(link).holders } : null)
  return { source, title: album ?? title }
}

export function TrackArt({ track }: { readonly track: Track }): ReactNode {
  return <Picture {...artOf(track)} kind="album" />
}
