import { Button, Title } from '@mantine/core'
import { IconFileText, IconFolder, IconMovie, IconMusic, IconPhoto, type Icon } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { SECTIONS, type Section } from '../../shared/works.ts'
import { hrefOf, useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { focusIfLost } from '../components/focus.ts'
import { queries } from '../connection/queries.ts'
import { CreatorPage } from './CreatorPage.tsx'
import { Folders } from './Folders.tsx'
import classes from './Library.module.css'
import { SectionView } from './SectionView.tsx'
import { WorkPage } from './work/WorkPage.tsx'

type Tab = Section | 'folders'

const TABS: Record<Tab, { readonly label: string; readonly icon: Icon }> = {
  music: { label: 'Music', icon: IconMusic },
  films: { label: 'Films', icon: IconMovie },
  photos: { label: 'Photos', icon: IconPhoto },
  documents: { label: 'Documents', icon: IconFileText },
  folders: { label: 'Folders', icon: IconFolder },
}

export function LibraryScreen(): ReactNode {
  const [{ work, creator, tab }] = useParams()
  const section = SECTIONS.find((one) => one === tab)
  if (work) return <WorkPage workKey={work} />
  if (creator && section) return <CreatorPage section={section} name={creator} />
  return <Sections />
}

function Sections(): ReactNode {
  const circle = useCircle()
  const [params, setParams] = useParams()
  // Kept between visits, so that the tabs are there at once on the way back from a work.
  const answer = useQuery(
    queries.library.sections.queryOptions({ input: { circle: circle.id }, gcTime: Infinity }),
  )
  const counts = answer.data
  const filled = SECTIONS.filter((one) => counts?.[one])
  // The open tab stays open when another kind's first work comes, and when its own last one goes.
  const [firstShown, setFirstShown] = useState<Section>()
  if (firstShown === undefined && filled.length > 0) setFirstShown(filled[0])
  const tab = ([...SECTIONS, 'folders'] as const).find((one) => one === params.tab) ?? firstShown
  const tabs: Tab[] = [...SECTIONS.filter((one) => filled.includes(one) || one === tab), 'folders']

  return (
    <div className={classes.screen}>
      <header className={classes.header}>
        <Title ref={focusIfLost} tabIndex={-1}>
          Library
        </Title>
        {counts && tab && (
          <nav aria-label="Sections" className={classes.tabs}>
            {tabs.map((one) => {
              const { label, icon: TabIcon } = TABS[one]
              return (
                <button
                  key={one}
                  type="button"
                  aria-current={one === tab ? 'page' : undefined}
                  onClick={() => setParams({ tab: one, member: params.member, show: params.show }, 'push')}
                >
                  <TabIcon size="1.2em" stroke={1.8} />
                  {label}
                </button>
              )
            })}
          </nav>
        )}
      </header>
      <Answered answer={answer} keepsData>
        {() => {
          if (tab === 'folders') return <Folders />
          if (tab !== undefined) return <SectionView key={tab} section={tab} />
          return (
            <EmptyState
              title="Nothing in the library yet"
              actions={
                <>
                  <Button component="a" href={hrefOf('shelf')}>
                    Share a folder
                  </Button>
                  <Button variant="default" onClick={() => setParams({ tab: 'folders' }, 'push')}>
                    Browse folders
                  </Button>
                </>
              }
            >
              The albums, films, photos and documents that anyone in this circle shares appear here by
              themselves.
            </EmptyState>
          )
        }}
      </Answered>
    </div>
  )
}
