import type { Details } from '../../../../shared/details.ts'
import { typeOfName } from '../../../../shared/file-types.ts'
import type { ItemKind } from '../../../../shared/items.ts'
import type { TagFilter } from './query.ts'

/** Of one field, so that no entry can swell the index. A cue sheet's titles fit. */
const MAX_FIELD_CHARS = 3000
/** The last in a text, since a title can hold one too: `2001 A Space Odyssey (1968)`. */
const YEAR = /.*(?<![\dx])((?:19|20)\d\d)(?![\dpx])/s

/** An entry, as far as it can be found. */
export interface Named {
  readonly kind: ItemKind
  readonly name: string
  /** The path of the folder that it is in. */
  readonly folder: string
  readonly size: number
  readonly details?: Details
}

/** What a word counts for in each field. The first two differ from file to file, and the others seldom within a folder. */
export const WEIGHTS = {
  name: 1,
  title: 1,
  parts: 0.8,
  artist: 0.8,
  album: 0.8,
  author: 0.8,
  genre: 0.4,
  context: 0.4,
  /** The name and folders of a song with no tags, which are all that can name its artist and album. */
  untagged: 0,
} as const
export type Field = keyof typeof WEIGHTS
export type Fields = Record<Field, string>

/** A word that is only the start of one counts for this share. */
export const START_WEIGHT = 0.7

/** What a word in `field` counts for, if it was asked for with `tag`. */
export function weightOf(field: Field, tag: TagFilter | undefined): number {
  if (tag === undefined) return WEIGHTS[field]
  if (field === 'untagged') return tag === 'artist' || tag === 'album' ? WEIGHTS.context : 0
  return field === tag ? WEIGHTS.artist : 0
}

function joined(...values: (string | string[] | number | undefined)[]): string {
  let text = ''
  for (const value of values) if (value) text += `${typeof value === 'object' ? value.join('; ') : value}; `
  return text.slice(0, MAX_FIELD_CHARS)
}

export function fieldsOf({ kind, name, folder, details = {} }: Named): Fields {
  const { creators, album } = details
  const type = kind === 'file' ? typeOfName(name) : undefined
  const isPlayed = type === 'audio' || type === 'video' || album !== undefined
  const folders = folder.slice(-MAX_FIELD_CHARS).replaceAll('/', '; ')
  return {
    name,
    title: details.title ?? '',
    parts: joined(details.series, details.trackTitles, details.doi),
    artist: isPlayed ? joined(creators, details.albumArtist, details.composers) : '',
    album: album ?? '',
    author: isPlayed ? '' : joined(creators),
    genre: joined(details.genres),
    context: joined(details.year, details.format, folders),
    untagged: type === 'audio' && !creators && !album ? joined(name, folders) : '',
  }
}

/** From its tags or camera. Films and albums often have theirs only in a name. */
export function yearOf({ kind, name, folder, details = {} }: Named): number | undefined {
  if (details.year !== undefined) return details.year
  if (details.takenAt !== undefined) return new Date(details.takenAt).getUTCFullYear()
  const type = kind === 'file' ? typeOfName(name) : undefined
  if (type !== 'audio' && type !== 'video') return undefined
  const found = (type === 'video' && YEAR.exec(name)) || YEAR.exec(folder.slice(folder.lastIndexOf('/') + 1))
  return found ? Number(found[1]) : undefined
}
