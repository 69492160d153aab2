import type { Reading } from '../../../shared/reading.ts'
import { explained, withFile } from './bytes.ts'
import { describeFile } from './describe.ts'
import type { Description } from './details.ts'
import type { BlockFormat } from './documents/read.ts'

export { extract } from './extract.ts'

export function describe({
  path,
  name,
  size,
}: {
  path: string
  name: string
  size: number
}): Promise<Description> {
  return describeFile(path, name, size)
}

/** As JSON, which the main thread passes on without looking into it. */
export async function readBlocks({ path, format }: { path: string; format: BlockFormat }): Promise<string> {
  const { readDocument } = await import('./documents/read.ts')
  const { blocks, isCut } = await withFile(path, (file) =>
    readDocument(file, format, { withPictures: true }),
  ).catch(explained)
  return JSON.stringify({ blocks, isCut } satisfies Reading)
}
