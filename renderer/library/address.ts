import type { Section } from '../../shared/works.ts'
import { hrefWith } from '../app/address.ts'

export function sectionHref(tab: Section): string {
  return hrefWith({ tab }, 'library')
}

export function workHref(work: string): string {
  return hrefWith({ work }, 'library')
}

/** Everything in a section by one artist, series or author. */
export function creatorHref(tab: Section, creator: string): string {
  return hrefWith({ tab, creator }, 'library')
}

export function genreHref(tab: Section, genre: string): string {
  return hrefWith({ tab, genre }, 'library')
}
