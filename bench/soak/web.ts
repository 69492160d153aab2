import type { Sandbox } from '../../electron/cli/testing/processes.ts'
import { BEES, CARS, page } from '../../electron/engine/crawl/testing/prose.ts'

export const PAGES = 6000

/** Two pages in three are about bees. */
export const isRelevant = (number: number): boolean => number % 3 !== 0
export const pathOf = (number: number): string => `${isRelevant(number) ? 'bees' : 'cars'}/${number}.html`

/** Returns the site's folder. */
export function writeSite(box: Sandbox): string {
  for (let number = 0; number < PAGES; number++) {
    const links = [1, 2, 3, 4, 5].map((step) => `/${pathOf((number * 5 + step) % PAGES)}`)
    box.write({ [`site/${pathOf(number)}`]: page(isRelevant(number) ? BEES : CARS, `Page ${number}`, links) })
  }
  return box.path('site')
}
