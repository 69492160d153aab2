import { IconCheck, IconCloudOff, IconPlayerPauseFilled, IconPlayerPlayFilled } from '@tabler/icons-react'
import { memo, type ReactNode } from 'react'
import type { Work } from '../../../shared/api/library.ts'
import { SECTION_OF } from '../../../shared/works.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { openMenu } from '../../components/popup-menu.tsx'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { usePositions } from '../../media/film/positions.ts'
import { WatchedBar } from '../../media/film/WatchedBar.tsx'
import { pause, play, usePlayer } from '../../media/player/player-state.ts'
import { Picture } from '../../pictures/Picture.tsx'
import { workHref } from '../address.ts'
import { isReachable, playWork } from '../play.ts'
import { joinFacts, partsText } from '../wording.ts'
import { queueEntries } from '../work/work-menu.ts'
import classes from './Cards.module.css'

/** Says whether a work is on this computer, or cannot be had now. Anything else needs no mark. */
export function WhereMark({ work }: { readonly work: Work }): ReactNode {
  if (isReachable(work) && !work.have) return null
  const [Icon, label] = work.have ? [IconCheck, 'You have it'] : [IconCloudOff, 'Nobody who has it is online']
  return (
    <span role="img" aria-label={label} title={label} className={classes.mark} data-have={work.have}>
      <Icon size="1em" stroke={2.4} />
    </span>
  )
}

function factsOf(work: Work): string {
  const { kind, creator, year } = work
  if (kind === 'album') return joinFacts(creator, year) || partsText(work)!
  if (kind === 'season' && creator) return joinFacts(work.title.replace(`${creator}, `, ''), partsText(work))
  if (kind === 'song') return joinFacts(creator, 'Song')
  return joinFacts(SECTION_OF[kind] === 'documents' && creator, year, partsText(work))
}

export const WorkCard = memo(({ work, href }: { readonly work: Work; readonly href?: string }) => {
  const circle = useCircle().id
  const section = SECTION_OF[work.kind]
  const canPlay = (section === 'music' || section === 'films') && isReachable(work)
  return (
    <div
      className={classes.card}
      data-section={section}
      data-away={!isReachable(work) || undefined}
      onContextMenu={
        section === 'music' && canPlay ? (event) => openMenu(event, queueEntries(circle, work)) : undefined
      }
    >
      <div className={classes.cover}>
        <Picture source={work.picture} kind={work.kind} title={work.title} />
        {work.kind === 'film' && <Watched circle={circle} work={work} />}
      </div>
      <a href={href ?? workHref(work.key)} className={classes.title} title={plainText(work.title)}>
        <Name>{(work.kind === 'season' && work.creator) || work.title}</Name>
      </a>
      <div className={classes.facts}>
        <Name>{factsOf(work)}</Name>
      </div>
      <div className={classes.over}>
        <WhereMark work={work} />
        {canPlay && <PlayButton circle={circle} work={work} />}
      </div>
    </div>
  )
})

interface Props {
  readonly circle: string
  readonly work: Work
}

function Watched({ circle, work }: Props): ReactNode {
  const position = usePositions(circle).data?.find((one) => one.work === work.key)
  return position && <WatchedBar position={position} />
}

function PlayButton({ circle, work }: Props): ReactNode {
  const isLoaded = usePlayer(({ current }) => current?.work === work.key)
  const isPlaying = usePlayer(({ isPaused }) => isLoaded && !isPaused)
  const Icon = isPlaying ? IconPlayerPauseFilled : IconPlayerPlayFilled
  const run = isPlaying ? pause : isLoaded ? play : () => playWork(circle, work)
  return (
    <button
      type="button"
      className={classes.play}
      data-shown={isPlaying || undefined}
      aria-label={`${isPlaying ? 'Pause' : 'Play'} ${plainText(work.title)}`}
      onClick={({ detail }) => detail <= 1 && run()}
    >
      <Icon size={20} />
    </button>
  )
}
