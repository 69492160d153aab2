export const MAX_DETAIL_CHARS = 300
export const MAX_OPENING_CHARS = 400
/** Of one list, such as a paper's authors. A cue sheet has up to 99 titles. */
export const MAX_DETAIL_VALUES = 100

/** What a file's own bytes say of it. Nothing here comes from its name or folder, and nothing is a location. */
export interface Details {
  readonly title?: string
  /** A song's artists, or a document's authors. */
  readonly creators?: string[]
  readonly year?: number
  readonly genres?: string[]
  /** Such as MP3, FLAC or H.264. */
  readonly format?: string
  /** A second. */
  readonly kilobits?: number
  readonly seconds?: number
  /** It holds a picture that can stand for it. */
  readonly hasCover?: boolean

  readonly album?: string
  readonly albumArtist?: string
  readonly composers?: string[]
  readonly disc?: number
  readonly track?: number
  readonly isCompilation?: boolean
  /** From a cue sheet. */
  readonly trackTitles?: string[]

  readonly series?: string
  readonly season?: number
  readonly episode?: number
  /** Of a video's sound tracks, such as AAC or AC3. */
  readonly audioFormats?: string[]

  /** In pixels as it is shown, so after `orientation`. */
  readonly width?: number
  readonly height?: number
  /** Exif's, from 1 to 8. */
  readonly orientation?: number
  /** The camera's clock, as epoch milliseconds read in UTC, so that the day is the same for every member. */
  readonly takenAt?: number

  readonly doi?: string
  readonly opening?: string
  readonly pages?: number
  /** A document of pictures alone, with no text to search. */
  readonly isScan?: boolean
}
