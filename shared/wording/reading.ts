import type { Reading } from '../api/descriptions.ts'
import { plural } from '../format.ts'

export function readingLine({ files, documents }: Reading): string {
  return `Reading ${plural(files, files === documents ? 'document' : 'file')}`
}
