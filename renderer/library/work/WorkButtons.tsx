import { Button } from '@mantine/core'
import {
  IconArrowsShuffle,
  IconBook,
  IconDots,
  IconPlayerPauseFilled,
  IconPlayerPlayFilled,
  type Icon,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../../shared/api/circles.ts'
import type { Position } from '../../../shared/api/media.ts'
import { SECTION_OF } from '../../../shared/works.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { openMenu, type MenuEntry } from '../../components/popup-menu.tsx'
import { formatDuration } from '../../components/text/time.ts'
import { download } from '../../items/actions/download.ts'
import { menuOf } from '../../items/item-menu.ts'
import { openElsewhere } from '../../items/open-elsewhere.tsx'
import { diskPathOf, type RowItem } from '../../items/row-item.ts'
import { positionOf, resumeAt, usePositions } from '../../media/film/positions.ts'
import { mediaKindOf } from '../../media/open-media.ts'
import { enqueue, pause, play, playTracks, usePlayer } from '../../media/player/player-state.ts'
import { RoundButton } from '../../media/RoundButton.tsx'
import { isListenedTo, openFile, partsOf, partToWatch, songsOf, type OpenWork } from '../play.ts'
import { KeepButton } from './KeepButton.tsx'
import { entriesToQueue } from './work-menu.ts'
import classes from './Work.module.css'

interface Action {
  readonly label: string
  readonly icon: Icon
  readonly run: () => void
}

function watching(circle: string, work: OpenWork, positions: readonly Position[]): Action | undefined {
  const part = partToWatch(work, positions)
  if (part === undefined) return undefined
  const seconds = resumeAt(positionOf(positions, part, work.key))
  const verb = seconds > 0 ? 'Resume' : 'Play'
  const label =
    work.kind === 'season'
      ? `${verb} episode ${part.position}`
      : `${verb}${seconds > 0 ? ` at ${formatDuration(seconds)}` : ''}`
  return { label, icon: IconPlayerPlayFilled, run: () => openFile(circle, work, part) }
}

function reading(circle: CircleInfo, work: OpenWork, item: RowItem): Action | undefined {
  const [file] = partsOf(work)
  if (file && mediaKindOf(file))
    return { label: 'Read', icon: IconBook, run: () => openFile(circle.id, work, file) }
  return diskPathOf(item)
    ? { label: 'Open', icon: IconBook, run: () => openElsewhere(item, circle) }
    : undefined
}

interface Props {
  readonly work: OpenWork
  /** The chosen copy, with how it stands on this disk. */
  readonly item: RowItem
  readonly canOpen: boolean
}

/** The main button plays or opens the work. If that cannot be done now, Keep is the main one. */
export function WorkButtons({ work, item, canOpen }: Props): ReactNode {
  const circle = useCircle()
  const section = SECTION_OF[work.kind]
  const positions = usePositions(circle.id).data ?? []
  const isLoaded = usePlayer(({ current }) => current?.work === work.key)
  const isPaused = usePlayer((state) => state.isPaused)
  const songs = isListenedTo(work) && canOpen ? songsOf(circle.id, work) : []

  function mainAction(): Action | undefined {
    if (isLoaded && !isPaused) return { label: 'Pause', icon: IconPlayerPauseFilled, run: pause }
    if (!canOpen || section === 'photos') return undefined
    if (section === 'films') return watching(circle.id, work, positions)
    if (songs.length === 0) return reading(circle, work, item)
    return { label: 'Play', icon: IconPlayerPlayFilled, run: isLoaded ? play : () => playTracks(songs) }
  }
  const main = mainAction()
  const entries = (): MenuEntry[] => [
    ...(songs.length > 0 ? entriesToQueue((where) => enqueue(songs, where)) : []),
    ...menuOf(item, circle)
      .filter(({ label }) => label !== download.label)
      .map((entry, index) => ({ ...entry, startsGroup: index === 0 })),
  ]
  return (
    <>
      {main && (
        <Button
          size="md"
          radius="xl"
          className={classes.main}
          leftSection={<main.icon size="1.15em" />}
          onClick={main.run}
        >
          {main.label}
        </Button>
      )}
      <KeepButton item={item} isMain={main === undefined} />
      <div className={classes.more}>
        {songs.length > 1 && section === 'music' && (
          <RoundButton
            icon={IconArrowsShuffle}
            label="Play shuffled"
            onClick={() => playTracks(songs, 'shuffled')}
          />
        )}
        <RoundButton
          icon={IconDots}
          label="More"
          aria-haspopup="menu"
          onClick={(event) => openMenu(event, entries())}
        />
      </div>
    </>
  )
}
