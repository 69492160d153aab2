import type { ReactNode } from 'react'
import { plural } from '../../../shared/format.ts'
import { pagesOf } from '../../components/lists/PagedList.tsx'
import { Name } from '../../components/text/Name.tsx'
import { queries } from '../../connection/queries.ts'
import { Picture } from '../../pictures/Picture.tsx'
import { creatorHref } from '../address.ts'
import type { Filters } from '../filters.ts'
import classes from './Cards.module.css'
import { PagedGrid } from './PagedGrid.tsx'

const SHAPE = { minRem: 8.25, aspect: 1, textRem: 4.2 }

export function Artists({
  filters,
  empty,
}: {
  readonly filters: Filters
  readonly empty: ReactNode
}): ReactNode {
  return (
    <PagedGrid
      label="Artists"
      pages={pagesOf(queries.library.creators, filters)}
      shape={SHAPE}
      keyOf={({ name }) => name}
      empty={empty}
    >
      {({ name, works, picture }) => (
        <div className={classes.card} data-section="artists">
          <div className={classes.cover}>
            <Picture source={picture} kind="album" title={name} />
          </div>
          <a href={creatorHref('music', name)} className={classes.title}>
            <Name>{name}</Name>
          </a>
          <div className={classes.facts}>{plural(works, 'release')}</div>
        </div>
      )}
    </PagedGrid>
  )
}
