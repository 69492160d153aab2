import type { Work } from '../../shared/api/library.ts'
import { MAX_OPENING_CHARS } from '../../shared/details.ts'

export { KIND_LABELS, partsText } from '../../shared/work-wording.ts'

/** "47 min" or "1 h 52 min". */
export function lengthText(seconds: number): string {
  if (seconds < 59.5) return `${Math.round(seconds)} s`
  const minutes = Math.round(seconds / 60)
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function joinFacts(...facts: (string | number | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ')
}

export const SCAN_TEXT = 'A scan: its pages are pictures, so its words cannot be searched.'

/** A document's first words, without the title that stands over them or a word that was cut in two. */
export function openingText({ opening = '', title }: Pick<Work, 'opening' | 'title'>): string {
  const text = opening.replace(/\s+/g, ' ')
  const rest = text.startsWith(`${title} `) ? text.slice(title.length + 1) : text
  return opening.length < MAX_OPENING_CHARS - 1 ? rest : `${rest.replace(/ \S{0,30}$/, '')}…`
}
