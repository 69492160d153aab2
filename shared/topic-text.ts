import { plural } from './format.ts'

/** What publishing a topic does with its kept pages. */
export function sharedPagesText({ pages, open }: { pages: number; open: number }): string {
  const shared = `${open === 0 ? 'None' : open.toLocaleString('en')} now, and any that you crawl from public sites later.`
  return pages === open
    ? shared
    : `${shared} Staying here: ${plural(pages - open, 'page')} from private addresses or your examples.`
}
