import { hash } from 'node:crypto'

export const BEES =
  'bee hive honey queen pollen nectar comb swarm drone wax brood apiary smoker forage'.split(' ')
export const CARS =
  'car engine wheel brake petrol gearbox tyre clutch exhaust piston garage road motor axle'.split(' ')
export const BOATS = 'boat sail mast keel harbour anchor rudder hull tide deck oar jetty buoy cabin'.split(
  ' ',
)

/** The same words for the same seed, and others for another. The first three of the list are always among them. */
export function prose(words: string[], seed: string, length = 60) {
  const drawn = Array.from(
    { length },
    (_, at) => words[hash('md5', `${seed} ${at}`, 'buffer')[0]! % words.length],
  )
  return [...words.slice(0, 3), ...drawn].join(' ')
}

/** A link is an address, or an address and its text. */
export function page(words: string[], title: string, links: (string | [string, string])[] = [], more = '') {
  const items = links.map((link) => (typeof link === 'string' ? [link, 'more'] : link))
  const list = items.map(([href, text]) => `<li><a href="${href}">${text}</a></li>`).join('')
  return `<!doctype html><title>${title}</title><p>${prose(words, title)}</p>${more}<ul>${list}</ul>`
}
