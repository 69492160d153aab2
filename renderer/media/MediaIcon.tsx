import { IconVolume } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import type { RowItem } from '../items/row-item.ts'
import { Picture } from '../pictures/Picture.tsx'
import { sourceOf } from '../pictures/source.ts'
import classes from './media.module.css'
import { mediaKindOf } from './open-media.ts'
import { currentTrack, usePlayer } from './player/player-state.ts'

/** An item's icon in a list: the mark of the song in the player, its picture or cover, or its type. */
export function MediaIcon({ item }: { readonly item: RowItem }): ReactNode {
  const isPlaying = usePlayer((state) => currentTrack(state)?.item.id === item.id)
  const kind = mediaKindOf(item)
  if (isPlaying) return <IconVolume role="img" aria-label="In the player" className={classes.playing} />
  const icon = <FileIcon item={item} />
  if (kind !== 'image' && !item.details?.hasCover) return icon
  return (
    <span className={classes.thumbnail}>
      <Picture source={sourceOf(item)} kind="photos" title={item.name} fallback={icon} />
    </span>
  )
}
