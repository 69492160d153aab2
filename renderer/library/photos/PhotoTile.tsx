import { IconPlayerPlayFilled } from '@tabler/icons-react'
import { memo, type ReactNode } from 'react'
import type { Photo } from '../../../shared/api/library.ts'
import { plainText } from '../../components/text/plain-text.ts'
import { Picture } from '../../pictures/Picture.tsx'
import classes from './Photos.module.css'

interface Props {
  readonly photo: Photo
  readonly index: number
  readonly isChosen: boolean
  /** The one tile that Tab stops at. */
  readonly isCurrent: boolean
  /** False while the grid flies past, so that nothing is fetched for it. */
  readonly isSettled: boolean
}

/** The grid handles its clicks and keys, so that scrolling draws no tile twice. */
export const PhotoTile = memo(({ photo, index, isChosen, isCurrent, isSettled }: Props): ReactNode => {
  const name = plainText(photo.name)
  return (
    <div className={classes.tile} data-index={index} data-chosen={isChosen || undefined}>
      <button
        type="button"
        aria-label={`${photo.isVideo ? 'Play' : 'View'} ${name}`}
        tabIndex={isCurrent ? 0 : -1}
      >
        <Picture source={photo} kind="photos" title={name} isHeld={!isSettled} />
        {photo.isVideo && <IconPlayerPlayFilled size={18} className={classes.video} />}
      </button>
      <input
        type="checkbox"
        aria-label={`Select ${name}`}
        checked={isChosen}
        readOnly
        tabIndex={isCurrent ? 0 : -1}
      />
    </div>
  )
})
