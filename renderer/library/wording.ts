import type { Work } from '../../shared/api/library.ts'
import { plural } from '../../shared/format.ts'
import type { WorkKind } from '../../shared/works.ts'

export const KIND_LABELS: Record<WorkKind, string> = {
  album: 'Album',
  song: 'Song',
  film: 'Film',
  season: 'Series',
  book: 'Book',
  paper: 'Paper',
  document: 'Document',
  photos: 'Photo album',
}

const PART_NAMES: Partial<Record<WorkKind, string>> = { album: 'song', season: 'episode', photos: 'photo' }

/** "12 songs", for the kinds that have parts. */
export function partsText({ kind, parts }: Pick<Work, 'kind' | 'parts'>): string | undefined {
  const name = PART_NAMES[kind]
  return name && plural(parts, name)
}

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
