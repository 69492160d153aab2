import type { Work } from './api/library.ts'
import { plural } from './format.ts'
import type { WorkKind } from './works.ts'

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
