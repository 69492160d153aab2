import { pick, seededRandom, type Random } from '../random.ts'
import { lettering } from './lettering.ts'
import { blend, circle, gradient, jpegOf, line, placed, rect, repeat, shape } from './svg.ts'

const EDGE = 500
/** Below this the ground is left bare, for the words. */
const ART_HEIGHT = 400

type Palette = readonly [ground: string, ink: string, first: string, second: string, third: string]

const PATTERNS = {
  tiles: ([ground, ...colours], random) =>
    repeat(20, (index) => {
      const quarter = pick(random, [
        'M0 0H100A100 100 0 0 1 0 100',
        'M100 100H0A100 100 0 0 1 100 0',
        'M0 100A50 50 0 0 1 100 100',
        'M0 100V0A100 100 0 0 1 100 100',
      ])
      const under = pick(random, [ground, ...colours])
      const over = pick(
        random,
        colours.filter((colour) => colour !== under),
      )
      return placed(
        (index % 5) * 100,
        Math.floor(index / 5) * 100,
        1,
        rect(0, 0, 100, 100, under) + shape(quarter, over),
      )
    }),
  sunset: ([ground, , first, second, third]) =>
    gradient('sun', first, second, third) +
    circle(250, 215, 165, 'url(#sun)') +
    repeat(7, (index) => rect(0, 215 + index * 25, EDGE, 3 + index * 2.4, ground)),
  contours: ([, , first, , third], random) => {
    const phase = random(0, 7)
    return repeat(14, (ring) => {
      const points = repeat(72, (step) => {
        const angle = (step * Math.PI) / 36
        const radius =
          (10 + ring * 11.5) *
          (1 + 0.13 * Math.sin(3 * angle + phase + ring / 7) + 0.05 * Math.sin(5 * angle))
        return `${step ? 'L' : 'M'}${250 + 1.15 * radius * Math.cos(angle)} ${208 + radius * Math.sin(angle)}`
      })
      return line(`${points}Z`, blend(first, third, ring / 13), 3.5)
    })
  },
  arches: ([, ink, ...colours]) =>
    repeat(7, (index) => {
      const radius = 200 - index * 28
      const arch = `M${250 - radius} 385V235A1 1 0 0 1 ${250 + radius} 235V385`
      return shape(arch, [...colours, ink][index % 4]!)
    }),
  waves: ([ground, ink, first, second, third], random) =>
    rect(0, 0, EDGE, ART_HEIGHT, first) +
    circle(random(140, 360), 115, 62, ink) +
    repeat(6, (row) => {
      const swell = `M${-random(0, 160)} ${170 + row * 40}q45-42 90 0${repeat(7, () => 't90 0')}V${EDGE}H-160`
      return shape(swell, row < 3 ? blend(second, third, row / 2) : blend(third, ground, (row - 2) / 3))
    }),
  keys: ([, ink, ...colours], random) =>
    repeat(11, (index) => {
      const top = random(35, 190)
      return rect(33 + index * 40, top, 33, random(110, 380 - top), pick(random, [ink, ...colours]))
    }) + circle(random(150, 350), 190, 88, colours[0], 0.8),
  petals: ([ground, ink, first, second, third]) =>
    repeat(36, (index) => {
      const ring = Math.floor(index / 12)
      const petal = shape('M0 0Q52-105 0-185Q-52-105 0 0', [first, second, third][ring]!)
      return placed(
        250,
        210,
        1 - ring * 0.27,
        `<g transform="rotate(${index * 30 + ring * 15})">${petal}</g>`,
      )
    }) +
    circle(250, 210, 30, ground) +
    circle(250, 210, 17, ink),
  orbits: ([, ink, ...colours], random) =>
    circle(250, 205, 38, colours[0]) +
    repeat(6, (index) => {
      const [radius, angle] = [62 + index * 23, random(0, 2 * Math.PI)]
      return (
        `<circle cx="250" cy="205" r="${radius}" fill="none" stroke="${ink}" stroke-opacity=".5" stroke-width="1.5"/>` +
        circle(
          250 + radius * Math.cos(angle),
          205 + radius * Math.sin(angle),
          random(8, 19),
          colours[index % 3]!,
        )
      )
    }),
  facets: ([ground, , first, second], random) =>
    repeat(44, (index) => {
      const [x, y] = [(index % 11) * 50, Math.floor(index / 11) * 100]
      const [base, tip] = index % 2 ? [y, y + 100] : [y + 100, y]
      const colour = blend(blend(first, second, random()), ground, (y / ART_HEIGHT) * random(0.4, 1.2))
      return shape(`M${x - 50} ${base}h100L${x} ${tip}`, colour)
    }),
  dots: ([, , first, second, third]) =>
    repeat(130, (index) => {
      const [column, row] = [index % 13, Math.floor(index / 13)]
      const radius = 9.5 + 7.5 * Math.sin(column / 2 + row / 1.6)
      const colour = row < 5 ? blend(first, second, row / 5) : blend(second, third, (row - 5) / 4)
      return circle(46 + column * 34, 52 + row * 35, radius, colour)
    }),
} satisfies Record<string, (palette: Palette, random: Random) => string>

export interface CoverDesign {
  readonly pattern: keyof typeof PATTERNS
  readonly palette: Palette
}

/** A JPEG of a pattern over a title and a name. It is square unless given a height. */
export function cover(
  title: string,
  name: string,
  { pattern, palette }: CoverDesign,
  height = EDGE,
): Promise<Buffer> {
  const [ground, colour] = palette
  const extra = height - EDGE
  const drawing =
    rect(0, 0, EDGE, height, ground) +
    placed(0, extra / 3, 1, PATTERNS[pattern](palette, seededRandom(title))) +
    lettering(title, EDGE / 2, 436 + extra * 0.6, { colour, height: 27, maxWidth: 440 }) +
    lettering(name, EDGE / 2, 474 + extra * 0.7, {
      colour: blend(colour, ground, 0.25),
      height: 11,
      maxWidth: 400,
    })
  return jpegOf(EDGE, height, drawing).toBuffer()
}
