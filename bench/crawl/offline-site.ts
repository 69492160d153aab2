import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { kindOfUrl } from '../../electron/engine/crawl/frontier/admission.ts'
import type { Content } from '../../electron/engine/content/content.ts'
import { decodeHtml } from '../../electron/engine/content/decode.ts'
import { readHtml } from '../../electron/engine/content/html/page.ts'

export const ORIGIN = 'http://site.test/'

/** A folder of pages as the crawler would read them, with no server. */
export class OfflineSite {
  readonly folder: string
  readonly #pages = new Map<string, Content | undefined>()

  constructor(folder: string) {
    this.folder = folder
  }

  /** Undefined where a server would answer 404. */
  page(path: string): Content | undefined {
    if (!this.#pages.has(path)) {
      const file = join(this.folder, path)
      const isPage = path.endsWith('.html') && statSync(file, { throwIfNoEntry: false })?.isFile()
      const content = isPage ? readHtml(decodeHtml(readFileSync(file)), ORIGIN + path, []) : undefined
      this.#pages.set(
        path,
        content && { ...content, links: content.links.filter(({ url }) => kindOfUrl(url) === 'page') },
      )
    }
    return this.#pages.get(path)
  }

  reachableFrom(start: string): string[] {
    const seen = new Set([start])
    for (const path of seen) {
      for (const { url } of this.page(path)?.links ?? [])
        if (url.startsWith(ORIGIN)) seen.add(url.slice(ORIGIN.length))
    }
    return [...seen].filter((path) => this.page(path))
  }
}
