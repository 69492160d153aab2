import { seededRandom } from './random.ts'

const COLUMNS = 4
const ROWS = 5
const TILE = 100

/** An SVG poster of quarter circles, with `title` under them. */
export function poster(title: string): string {
  const random = seededRandom(title)
  const hue = Math.floor(random() * 360)
  const colour = (): string =>
    `hsl(${hue + Math.floor(random() * 3) * 35} 65% ${30 + Math.floor(random() * 4) * 15}%)`
  const tiles = Array.from({ length: COLUMNS * ROWS }, (_, index) => {
    const place = `translate(${(index % COLUMNS) * TILE} ${Math.floor(index / COLUMNS) * TILE})`
    const turn = `rotate(${Math.floor(random() * 4) * 90} ${TILE / 2} ${TILE / 2})`
    return (
      `<g transform="${place} ${turn}"><rect width="${TILE}" height="${TILE}" fill="${colour()}"/>` +
      `<path d="M0 0H${TILE}A${TILE} ${TILE} 0 0 1 0 ${TILE}Z" fill="${colour()}"/></g>`
    )
  })
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${COLUMNS * TILE} ${(ROWS + 1) * TILE}">`,
    '<rect width="100%" height="100%" fill="#faf6ee"/>',
    ...tiles,
    `<text x="24" y="${(ROWS + 0.6) * TILE}" font-family="sans-serif" font-size="28">${title}</text>`,
    '</svg>\n',
  ].join('\n')
}
