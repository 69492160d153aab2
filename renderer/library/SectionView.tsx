import { Button } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Section } from '../../shared/works.ts'
import { keyIn, useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { FilterBar } from './FilterBar.tsx'
import { FILTER_PARAMS, filtersOf, orderOf } from './filters.ts'
import classes from './Library.module.css'
import { Photos } from './photos/Photos.tsx'
import { Artists } from './works/Artists.tsx'
import { Works } from './works/Works.tsx'

/** The first is the default. */
const VIEWS: Partial<Record<Section, Record<string, string>>> = {
  music: { works: 'Albums', artists: 'Artists' },
  photos: { dates: 'By date', works: 'Albums' },
}

export function SectionView({ section }: { readonly section: Section }): ReactNode {
  const [params, setParams] = useParams()
  const filters = filtersOf(useCircle().id, section, params)
  const views = VIEWS[section]
  const view = views ? keyIn(views, params.view) : 'works'
  const empty = FILTER_PARAMS.some((name) => params[name]) ? (
    <EmptyState
      title="Nothing fits these filters"
      actions={
        <Button variant="default" onClick={() => setParams({ tab: section, view: params.view }, 'replace')}>
          Show everything
        </Button>
      }
    >
      Try another member or year, or take the filters off.
    </EmptyState>
  ) : (
    <EmptyState title="Nothing here now">It appears by itself when a member shares some.</EmptyState>
  )
  return (
    <>
      <FilterBar section={section} canSort={view === 'works'}>
        {views && (
          <div className={classes.views}>
            {Object.entries(views).map(([one, label]) => (
              <button
                key={one}
                type="button"
                aria-pressed={one === view}
                onClick={() => setParams({ ...params, tab: section, view: one }, 'push')}
              >
                {label}
              </button>
            ))}
          </div>
        )}
      </FilterBar>
      {view === 'works' && (
        <Works section={section} filters={filters} sort={orderOf(section, params)} empty={empty} />
      )}
      {view === 'dates' && <Photos filters={filters} empty={empty} />}
      {view === 'artists' && <Artists filters={filters} empty={empty} />}
    </>
  )
}
