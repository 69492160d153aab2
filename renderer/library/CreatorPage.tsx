import { Button } from '@mantine/core'
import { IconArrowsShuffle } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { plural } from '../../shared/format.ts'
import type { Section } from '../../shared/works.ts'
import { useCircle } from '../circles/current-circle.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { queries } from '../connection/queries.ts'
import { sectionHref } from './address.ts'
import { Hero } from './Hero.tsx'
import classes from './Library.module.css'
import { isReachable, shuffleWorks } from './play.ts'
import { joinFacts, KIND_LABELS } from './wording.ts'
import { Works } from './works/Works.tsx'

const ROLES: Record<Section, string> = {
  music: 'Artist',
  films: 'Series',
  photos: 'Photos',
  documents: 'Author',
}
/** A shuffle takes its songs from this many albums at most. */
const MAX_WORKS = 100

/** Everything by one artist, series or author. */
export function CreatorPage({
  section,
  name,
}: {
  readonly section: Section
  readonly name: string
}): ReactNode {
  const circle = useCircle().id
  const filters = { circle, section, creator: name }
  const { data } = useQuery(
    queries.library.works.queryOptions({ input: { ...filters, sort: 'year', limit: MAX_WORKS } }),
  )
  const works = data?.rows ?? []
  const face = works.find(({ picture }) => picture) ?? works[0]
  const kinds = new Set(works.map(({ kind }) => KIND_LABELS[kind].toLowerCase()))
  const noun = section === 'films' ? 'season' : kinds.size === 1 ? [...kinds][0]! : 'title'
  const genres = [...new Set(works.flatMap((work) => work.genres))].slice(0, 3)
  return (
    <div className={classes.screen}>
      <Hero
        shape="round"
        isSmall
        back={sectionHref(section)}
        work={face}
        kind={ROLES[section]}
        title={name}
        facts={data ? joinFacts(plural(data.total, noun), ...genres) : '\u00A0'}
      >
        {section === 'music' && (
          <Button
            radius="xl"
            leftSection={<IconArrowsShuffle size="1.2em" />}
            disabled={data !== undefined && !works.some(isReachable)}
            onClick={() => shuffleWorks(circle, works.filter(isReachable))}
          >
            Shuffle
          </Button>
        )}
      </Hero>
      <Works
        section={section}
        filters={filters}
        sort={section === 'films' ? 'title' : 'year'}
        empty={<EmptyState title="Nothing here now">No member shares anything under this name.</EmptyState>}
      />
    </div>
  )
}
