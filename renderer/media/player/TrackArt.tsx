import type { ReactNode } from 'react'
import { parseItemLink } from '../../../shared/links.ts'
import { Picture } from '../../pictures/Picture.tsx'
import type { Track } from './player-state.ts'

/** The album's cover, or else the picture in the song's own tags. */
export function TrackArt({ track }: { readonly track: Track }): ReactNode {
  const { id, size, link, details } = track.item
  const own = details?.hasCover ? { id, size, holders: parseItemLink(link).holders } : null
  return <Picture source={track.picture ?? own} kind="album" title={track.album ?? track.title} />
}
