import { creatorKeys, keyOf } from './spelling.ts'

/** What a copy is recognised by. Its texts are keys, from spelling.ts. */
export interface Identity {
  /** Only copies of one family are compared. */
  readonly family: 'album' | 'song' | 'audiobook' | 'film' | 'season' | 'text' | 'photos'
  /** More than one where a name gives another, as a film's may. None where nothing names it. */
  readonly titles: string[]
  /** The title without its subtitle, and the like. */
  readonly shortTitles?: string[]
  /** The title run together with its creator or year, since a name need not say where one ends. */
  readonly fullNames?: string[]
  /** Many works have this title, as they do "Greatest Hits" or "Minutes". */
  readonly isCommon?: boolean
  readonly creators?: string[]
  /** Many performances of a classical piece share a title, a performer and their tracks' titles. */
  readonly isClassical?: boolean
  /** The creator is only the name of a folder above. */
  readonly isCreatorGuessed?: boolean
  readonly year?: number
  /** What another copy must agree on: "live", a season's number, or the numbers in a document's name. */
  readonly variant?: string
  /** Such as `doi:10.1000/1`. */
  readonly ids?: string[]
  /** Hashes of what it holds: of its tracks' titles, of some of its photos, or of its opening. */
  readonly marks?: number[]
  readonly parts?: number
  readonly seconds?: number
  readonly pages?: number
  /** Of a text. A `document` shows no sign of having been published. */
  readonly form?: 'book' | 'paper' | 'document'
}

/** `isEitherWay`: a name such as "A - B" does not say which of the two is the title. */
export function fullNamesOf(creator: string, title: string, isEitherWay: boolean): string[] {
  const words = creatorKeys([creator])[0]?.split(' ') ?? []
  // Some languages put the surname first.
  const forms = new Set([keyOf(creator), words.join(''), words.toSorted().join('')])
  forms.delete('')
  return [...forms].flatMap((form) => (isEitherWay ? [form + title, title + form] : [form + title]))
}

/** Two copies can be one work only if they share one of these, so no others need be compared. */
export function meetingKeys(identity: Identity): string[] {
  const { family, titles, shortTitles = [], fullNames = [], ids = [], marks = [] } = identity
  const keys = [...fullNames, ...ids]
  const isTitleEnough = family === 'song' ? fullNames.length === 0 : !identity.isCommon || family === 'film'
  if (isTitleEnough) keys.push(...titles, ...shortTitles)
  if (family === 'album' && marks.length > 2) keys.push(`${marks[0]} ${marks[1]}`)
  if (family === 'photos') keys.push(...marks.slice(0, 3).map(String))
  if (family === 'text' && marks.length > 0) keys.push(`${titles[0]} ${marks[0]}`)
  const prefix = family === 'season' ? `season ${identity.variant}` : family
  return [...new Set(keys)].map((key) => `${prefix} ${key}`)
}
