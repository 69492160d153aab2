import type { ReactNode } from 'react'
import type { Section, WorkOrder } from '../../../shared/works.ts'
import { pagesOf } from '../../components/lists/PagedList.tsx'
import { queries } from '../../connection/queries.ts'
import type { Filters } from '../filters.ts'
import { DocumentRow } from './DocumentRow.tsx'
import type { CellShape } from './grid-layout.ts'
import { PagedGrid } from './PagedGrid.tsx'
import { WorkCard } from './WorkCard.tsx'

const SHAPES: Record<Section, CellShape> = {
  music: { minRem: 9.75, aspect: 1, textRem: 4.2 },
  films: { minRem: 9, aspect: 1.5, textRem: 4.2 },
  photos: { minRem: 12.5, aspect: 0.75, textRem: 4.2 },
  documents: { aspect: 0, textRem: 7.25 },
}

interface Props {
  readonly section: Section
  readonly filters: Filters
  readonly sort: WorkOrder
  readonly empty: ReactNode
}

export function Works({ section, filters, sort, empty }: Props): ReactNode {
  const Cell = section === 'documents' ? DocumentRow : WorkCard
  return (
    <PagedGrid
      label={`All ${section}`}
      pages={pagesOf(queries.library.works, { ...filters, sort })}
      shape={SHAPES[section]}
      keyOf={({ key }) => key}
      empty={empty}
    >
      {(work) => <Cell work={work} />}
    </PagedGrid>
  )
}
