import { createRequire } from 'node:module'

/** The calls that are used. They take paths as Win32 does, so a long one needs `toNamespacedPath`. */
export interface Fswin {
  /** FindFirstFileExW and FindNextFileW. A failure gives no entries. */
  findSync(pattern: string): { LONG_NAME: string; RAW_ATTRIBUTES: number }[]
  setAttributesSync(path: string, attributes: { IS_HIDDEN: boolean }): boolean
}

let loaded: Fswin | undefined

/** Windows' file attributes, which Node neither reads nor sets. The package loads only there. */
export function fswin(): Fswin {
  return (loaded ??= createRequire(import.meta.url)('fswin') as Fswin)
}
