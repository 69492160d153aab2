import { EXTENSIONS, type FileType } from '../../../../shared/file-types.ts'

/** The tags that a word can be looked for in, as in `artist:coltrane`. */
export const TAG_FILTERS = ['artist', 'album', 'genre', 'author'] as const
export type TagFilter = (typeof TAG_FILTERS)[number]

export interface Term {
  /** In the form of `wordsOf`. Several must stand side by side. */
  readonly words: string
  /** It was quoted, so neither longer words nor plurals will do. */
  readonly isExact: boolean
  readonly tag?: TagFilter
}

export type Range = [least: number, most: number]

/** What is asked of a file or folder. */
export interface NameQuery {
  /** A match has a term of each. */
  readonly groups: Term[][]
  readonly excluded: Term[]
  /** Any of these: `file`, `folder`, `page`, a key of EXTENSIONS, or an extension. */
  readonly types: string[]
  readonly size: Range | null
  readonly years: Range | null
}

/** The extensions that the query's types allow. */
export function extensionsOf({ types }: NameQuery): string[] {
  return types
    .filter((type) => !['file', 'folder', 'page'].includes(type))
    .flatMap((type) => (Object.hasOwn(EXTENSIONS, type) ? EXTENSIONS[type as FileType].split(' ') : type))
}
