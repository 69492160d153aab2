import type { ReactNode } from 'react'
import { parseItemLink } from '../../../shared/links.ts'
import type { PictureSource } from '../../../shared/works.ts'
import { Picture } from '../../pictures/Picture.tsx'
import type { Track } from './player-state.ts'

/** The album's cover, or else the picture in the song's own tags. */
export function artOf({ picture, item: { id, size, link, details } }: Track): PictureSource | null {
  return picture ?? (details?.hasCover ? { id, size, holders: parseItemLink(link).holders } : null)
}

export function TrackArt({ track }: { readonly track: Track }): ReactNode {
  return <Picture source={artOf(track)} kind="album" title={track.album ?? track.title} />
}
