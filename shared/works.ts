export const WORK_KINDS = ['album', 'song', 'film', 'season', 'book', 'paper', 'document', 'photos'] as const
export type WorkKind = (typeof WORK_KINDS)[number]

export const SECTIONS = ['music', 'films', 'photos', 'documents'] as const
export type Section = (typeof SECTIONS)[number]

export const SECTION_OF: Record<WorkKind, Section> = {
  album: 'music',
  song: 'music',
  film: 'films',
  season: 'films',
  photos: 'photos',
  book: 'documents',
  paper: 'documents',
  document: 'documents',
}

export const WORK_ORDERS = ['creator', 'title', 'year', 'newest'] as const
export type WorkOrder = (typeof WORK_ORDERS)[number]

/** A file that a picture can be made from: a photo, a cover, or a song or book that holds one. */
export interface PictureSource {
  readonly id: string
  readonly size: number
  /** Peer ids of members who list it. */
  readonly holders: string[]
}
