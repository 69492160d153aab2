import { Fragment, type ReactNode } from 'react'
import type { WorkKind } from '../../../shared/works.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { MenuButton, openMenu, type MenuEntry } from '../../components/popup-menu.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { menuOf } from '../../items/item-menu.ts'
import { useLocalCopy } from '../../items/local-copy.ts'
import { isWatched, positionOf, usePositions } from '../../media/film/positions.ts'
import { enqueue, playTracks, usePlayer } from '../../media/player/player-state.ts'
import { TrackRow } from '../../media/player/TrackRow.tsx'
import { isListenedTo, openFile, partsOf, songsOf, type OpenWork, type Part } from '../play.ts'
import { lengthText } from '../wording.ts'
import { entriesToQueue } from './work-menu.ts'
import classes from './Work.module.css'

const HEADINGS: Partial<Record<WorkKind, string>> = {
  album: 'Songs',
  song: 'Song',
  season: 'Episodes',
  book: 'Chapters',
}

/** An album's songs, disc by disc, or a season's episodes. */
export function Contents({ work }: { readonly work: OpenWork }): ReactNode {
  const circle = useCircle().id
  const positions = usePositions(circle).data ?? []
  const parts = partsOf(work)
  const isMusic = isListenedTo(work)
  const songs = isMusic ? songsOf(circle, work) : []
  const discs = Map.groupBy(parts.entries(), ([, { group }]) => (isMusic && group) || 1)

  function noteOf(part: Part, at: number): string | undefined {
    if (isMusic) return songs[at]!.artist === work.creator ? undefined : songs[at]!.artist
    const position = positionOf(positions, part, work.key)
    return (
      position && (isWatched(position) ? 'Watched' : `${lengthText(position.length - position.seconds)} left`)
    )
  }

  return [...discs].map(([disc, numbered]) => (
    <Fragment key={disc}>
      <h2>{discs.size > 1 ? `Disc ${disc}` : (HEADINGS[work.kind] ?? 'Parts')}</h2>
      <ol className={classes.parts}>
        {numbered.map(([at, part]) => (
          <li key={part.path}>
            <PartRow
              part={part}
              note={noteOf(part, at)}
              onPlay={() => (isMusic ? playTracks(songs, at) : openFile(circle, work, part))}
              entries={isMusic ? entriesToQueue((where) => enqueue([songs[at]!], where)) : []}
            />
          </li>
        ))}
      </ol>
    </Fragment>
  ))
}

interface RowProps {
  readonly part: Part
  readonly note?: string
  readonly onPlay: () => void
  readonly entries: readonly MenuEntry[]
}

function PartRow({ part, note, onPlay, entries }: RowProps): ReactNode {
  const circle = useCircle()
  const item = useLocalCopy(circle.id, part)
  const isCurrent = usePlayer(({ current }) => current?.item.id === part.id)
  const menu = (): MenuEntry[] => [
    ...entries,
    ...menuOf(item, circle).map((entry, index) => ({ ...entry, startsGroup: index === 0 })),
  ]
  return (
    <TrackRow
      number={part.position}
      title={part.title}
      note={note}
      seconds={part.details?.seconds}
      isCurrent={isCurrent}
      onPlay={onPlay}
      onContextMenu={(event) => openMenu(event, menu())}
    >
      <MenuButton label={`More for ${plainText(part.title)}`} entries={menu} />
    </TrackRow>
  )
}
