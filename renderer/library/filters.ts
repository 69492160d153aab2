import type { Api } from '../../shared/api/contract.ts'
import type { Section, WorkOrder } from '../../shared/works.ts'
import { keyIn, type Params } from '../app/address.ts'

export type Filters = Parameters<Api['library']['facets']>[0]

/** The parameters that narrow a section. */
export const FILTER_PARAMS = ['member', 'genre', 'years', 'show'] as const

export const SHOWN = {
  '': { label: 'Anywhere', filters: {} },
  available: { label: 'Available now', filters: { isAvailable: true } },
  here: { label: 'I have it', filters: { have: true } },
  lacking: { label: 'I don’t have it', filters: { have: false } },
} as const

/** The first is the default. */
export const ORDERS: Record<Section, Partial<Record<WorkOrder, string>>> = {
  music: { creator: 'By artist', title: 'By title', year: 'By year', newest: 'Newest first' },
  films: { title: 'By title', year: 'By year', newest: 'Newest first' },
  photos: { year: 'By year', title: 'By title', newest: 'Newest first' },
  documents: { title: 'By title', creator: 'By author', year: 'By year', newest: 'Newest first' },
}

export function orderOf(section: Section, { sort }: Params): WorkOrder {
  return keyIn(ORDERS[section] as Record<WorkOrder, string>, sort)
}

/** `years` is as in 1994 or 1990-1999. */
export function filtersOf(circle: string, section: Section, { member, genre, years, show }: Params): Filters {
  const [, from, to = from] = /^(\d{1,4})(?:-(\d{1,4}))?$/.exec(years ?? '') ?? []
  return {
    circle,
    section,
    member: member || undefined,
    genre: genre || undefined,
    years: from === undefined ? undefined : [Number(from), Number(to)],
    ...SHOWN[keyIn(SHOWN, show)].filters,
  }
}
