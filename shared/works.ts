export const WORK_KINDS = ['album', 'song', 'film', 'season', 'book', 'paper', 'document', 'photos'] as const
export type WorkKind = (typeof WORK_KINDS)[number]

/** A file that a picture can be made from: a photo, a cover, or a song or book that holds one. */
export interface PictureSource {
  readonly id: string
  readonly size: number
  /** Peer ids of members who list it. */
  readonly holders: string[]
}
