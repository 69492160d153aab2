import { IconVolume } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import type { RowItem } from '../items/row-item.ts'
import classes from './media.module.css'
import { mediaKindOf } from './open-media.ts'
import { currentTrack, usePlayer } from './player/player-state.ts'
import { Thumbnail } from './thumbnails/Thumbnail.tsx'

/** An item's icon in a list: the mark of the song in the player, a picture or a cover on this computer, or its type. */
export function MediaIcon({ item }: { readonly item: RowItem }): ReactNode {
  const isPlaying = usePlayer((state) => currentTrack(state)?.item.id === item.id)
  const kind = mediaKindOf(item)
  if (isPlaying) return <IconVolume role="img" aria-label="In the player" className={classes.playing} />
  if (item.have && (kind === 'image' || kind === 'audio')) return <Thumbnail key={item.id} item={item} />
  return <FileIcon item={item} />
}
