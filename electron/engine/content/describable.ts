import { documentFormatOf, extensionOf, typeOfName } from '../../../shared/file-types.ts'

/** Rises when reading changes, so that files are described again. */
export const DESCRIBER_VERSION = 1

export type Describer = 'audio' | 'cue' | 'video' | 'picture' | 'document'

const UNREAD = new Set('mid svg mpg mpeg m2ts mts'.split(' '))

/** Undefined for a file of which nothing is read. */
export function describerOf(name: string): Describer | undefined {
  if (documentFormatOf(name)) return 'document'
  const extension = extensionOf(name)
  if (extension === 'cue') return 'cue'
  const type = UNREAD.has(extension) ? undefined : typeOfName(name)
  return type === 'audio' || type === 'video' || type === 'picture' ? type : undefined
}

export function isDescribable(name: string): boolean {
  return describerOf(name) !== undefined
}
