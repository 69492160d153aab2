import type { Details } from '../../../../../shared/details.ts'
import type { ListedFile } from '../grouping/copy.ts'
import { listedFile } from './labelled.ts'

/** A path, in which `{a;b}` stands for each of the two, with details for all of its files or for each in turn. */
export type Written = string | [path: string, details: Details | ((at: number) => Details)]

function expand(path: string): string[] {
  const [choices, inside] = /\{([^{}]*;[^{}]*)\}/.exec(path) ?? []
  return choices ? inside!.split(';').flatMap((one) => expand(path.replace(choices, () => one))) : [path]
}

/** No two owners have the same bytes. */
export function shelfOf(written: readonly Written[], owner = 0): ListedFile[] {
  return written.flatMap((one) => {
    const [paths, details] = typeof one === 'string' ? [one] : one
    return expand(paths).map((path, at) =>
      listedFile(path, typeof details === 'function' ? details(at) : details, `${owner} ${path}`),
    )
  })
}
