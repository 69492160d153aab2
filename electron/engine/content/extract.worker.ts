import { describeFile } from './describe.ts'
import type { Description } from './details.ts'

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
