import { hash } from 'node:crypto'
import type { Details } from '../../../../../shared/details.ts'
import type { WorkKind } from '../../../../../shared/works.ts'
import type { Joinable } from '../identity/join.ts'

export interface ListedFile {
  readonly id: string
  readonly size: number
  readonly name: string
  /** The path of its folder, which starts with the shared folder's name. Empty for a file that is shared alone. */
  readonly folder: string
  readonly modifiedAt?: number
  readonly details?: Details
}

/** A folder's files, with those of the folders that only serve it, such as CD1 or Subs. */
export interface Home {
  /** The names of the folder and of those above it, nearest first. */
  readonly names: readonly string[]
  readonly path: string
  /** By name, and none of them empty. */
  readonly files: readonly ListedFile[]
  readonly isInSourceTree: boolean
}

export interface CopyFile {
  readonly file: ListedFile
  readonly role: 'part' | 'cover' | 'subtitles' | 'extra'
  readonly title?: string
  /** Disc and track, or season and episode. */
  readonly group?: number
  readonly position?: number
  /** Of subtitles: their video's id. */
  readonly of?: string
  readonly language?: string
  /** Of a photo or clip. */
  readonly takenAt?: number
}

/** A `roll` is a large folder of photos from many occasions. Its photos are shown, but it is no work. */
export type CopyKind = WorkKind | 'roll'

/** What a copy says of its work. */
export interface About {
  readonly kind: CopyKind
  readonly title: string
  readonly creator?: string
  readonly year?: number
  readonly genres?: string[]
  /** Its title is from tags, not from a name. */
  readonly isTagged?: boolean
  readonly quality: string
  /** Higher for a better quality. */
  readonly rank: number
  /** Tracks, episodes or photos. One file with a cue sheet has many, and 0 if the sheet was not read. */
  readonly parts: number
  /** How many parts its own numbering skips. */
  readonly missing?: number
  /** A deluxe edition or the like, which may have more parts than a whole copy needs. */
  readonly isEdition?: boolean
}

/** One member's rip or format of a work. */
export interface Copy extends Joinable {
  readonly about: About
  /** The parts come first, in playing order. */
  readonly files: CopyFile[]
}

export function copyOf(about: About, identity: Copy['identity'], files: CopyFile[]): Copy {
  const ids = files.filter(({ role }) => role === 'part').map(({ file }) => file.id)
  const bytes = ids.length === 1 ? ids[0]! : hash('sha256', ids.toSorted().join())
  return { about, identity, files, bytes: bytes.slice(0, 32) }
}

/** Of equally common values the least, so that their order does not matter. */
export function commonest<Value extends string | number>(
  values: Iterable<Value | undefined>,
): Value | undefined {
  const counts = new Map<Value, number>()
  let [best, most] = [undefined as Value | undefined, 0]
  for (const value of values) {
    if (value === undefined || value === '') continue
    const count = (counts.get(value) ?? 0) + 1
    counts.set(value, count)
    if (count > most || (count === most && value < best!)) [best, most] = [value, count]
  }
  return best
}

export function groupsOf<Value>(values: Iterable<Value>, keyOf: (value: Value) => unknown): Value[][] {
  return [...Map.groupBy(values, keyOf).values()]
}

/** Nothing, unless every file gives its length. */
export function secondsOf(files: readonly { file: ListedFile }[]): number | undefined {
  return files.reduce((sum, { file }) => sum + (file.details?.seconds ?? NaN), 0) || undefined
}
