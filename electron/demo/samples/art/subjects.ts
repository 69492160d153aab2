import { pick, type Random } from '../random.ts'
import { blend, circle, gradient, line, placed, rect, repeat, shape } from './svg.ts'

const PAINTS = ['#e4572e', '#f3b73c', '#2a9d8f', '#f4e9d8', '#d1495b', '#4d8fc4'] as const

interface View {
  readonly width: number
  readonly height: number
  readonly random: Random
  readonly haze: string
  readonly land: string
  readonly water: string
  readonly sun: string
  readonly sunX: number
  readonly isNight: boolean
}

/** A colour as it looks in this light. */
const lit = ({ land, isNight }: View, colour: string): string => blend(colour, land, isNight ? 0.62 : 0.14)

/** A skyline that is filled down to the bottom. `level` and `rise` are parts of the height. */
function skyline({ width, height, random }: View, level: number, rise: number, isRocky: boolean): string {
  const waves = (isRocky ? [1, 2.3, 5.1, 11] : [0.7, 1.5]).map((pace) => ({ pace, phase: random(0, 7) }))
  const points = repeat(width / 10 + 2, (step) => {
    const sum = waves.reduce((total, { pace, phase }) => {
      const wave = Math.sin((step / (isRocky ? 26 : 16)) * pace + phase)
      return total + (isRocky ? 1 - 2 * Math.abs(wave) : wave) / pace
    }, 0)
    return `L${step * 10} ${height * (level - rise * sum)}`
  })
  return `M0 ${height}${points}V${height}`
}

function ranges(view: View, count: number, from: number, to: number, land = view.land): string {
  const isRocky = land === view.land
  return repeat(count, (index) => {
    const near = (index + 1) / count
    const colour = blend(view.haze, land, 0.15 + 0.8 * near)
    const outline = skyline(view, from + (to - from) * near, isRocky ? 0.1 - 0.05 * near : 0.03, isRocky)
    const id = `range${index}`
    return gradient(id, colour, blend(colour, view.haze, 0.35 * (1 - near))) + shape(outline, `url(#${id})`)
  })
}

function pines({ width, height, random }: View, level: number, size: number, colour: string): string {
  const pine = shape('M0-100L13-68H6L20-38H10L27-6H3V9H-3V-6H-27L-10-38H-20L-6-68H-13Z', colour)
  const trees = repeat(width / size / 30, () =>
    placed(random(0, width), height * level, size * random(0.6, 1.3), pine),
  )
  return trees + rect(0, height * level, width, height, colour)
}

function sea({ width, height, random, haze, water, sun, sunX }: View, level: number): string {
  const top = height * level
  const glint = (index: number): string => {
    const length = random(14, 50 + index * 7)
    return rect(
      sunX - length / 2 + random(-2, 2) * index,
      top + 5 + (index * (height - top)) / 26,
      length,
      3,
      sun,
      0.7 - index / 40,
    )
  }
  return (
    gradient('sea', blend(haze, water, 0.4), water) +
    rect(0, top, width, height - top, 'url(#sea)') +
    repeat(26, glint)
  )
}

function boat(view: View, level: number, size: number): string {
  const drawing =
    shape('M2-8V-110Q48-55 50-8Z', lit(view, '#fffaf0')) +
    shape('M-3-8V-92L-44-8Z', lit(view, pick(view.random, PAINTS))) +
    shape('M-50-3H58L42 13H-38Z', view.land)
  return placed(view.width * view.random(0.12, 0.88), view.height * level, size, drawing)
}

function houses(view: View, level: number, size: number): string {
  const { random, width, height, isNight } = view
  return repeat(width / size / 62 + 1, (index) => {
    const floors = Math.floor(random(2, 5))
    const top = -floors * 30 - 12
    const pane = (at: number): string =>
      rect(
        10 + (at % 3) * 16,
        top + 12 + Math.floor(at / 3) * 30,
        9,
        16,
        isNight && random() < 0.55 ? '#ffd479' : view.water,
      )
    const house =
      rect(0, top, 61, -top, lit(view, pick(random, PAINTS))) +
      shape(`M-2 ${top}l32.5 ${-random(14, 36)}L63 ${top}`, lit(view, '#7a3b2e')) +
      repeat(floors * 3, pane)
    return placed(index * 62 * size - 20, height * level, size, house)
  })
}

function balloon(view: View, size: number): string {
  const [outer, inner] = [lit(view, pick(view.random, PAINTS)), lit(view, '#fff3dc')]
  const envelope = (half: number): string =>
    `M0-60C${half * 1.3}-60 ${half * 1.2} 5 ${half / 5} 48H${-half / 5}C${-half * 1.2} 5 ${-half * 1.3}-60 0-60`
  const drawing =
    line('M-9 48L-6 64M9 48L6 64', view.land, 1) +
    rect(-7, 63, 14, 10, view.land) +
    repeat(3, (index) => shape(envelope(52 - index * 19), index === 1 ? inner : outer))
  return placed(view.width * view.random(0.1, 0.9), view.height * view.random(0.18, 0.55), size, drawing)
}

function flowers(view: View): string {
  const { width, height, random } = view
  const colours = [pick(random, PAINTS), pick(random, ['#e4572e', '#b07bd6', '#f08fb0']), '#fff8ea']
  return repeat(110, (index) => {
    const near = (index / 110) ** 2
    const colour = lit(view, pick(random, colours))
    const flower =
      line(`M0 0q${random(-9, 9)} 40 0 80`, lit(view, '#2f6b3a'), 2) +
      repeat(6, (petal) => circle(9 * Math.cos(petal * 1.047), 9 * Math.sin(petal * 1.047), 6.5, colour)) +
      circle(0, 0, 5, '#f6c445')
    return placed(random(0, width), height * (0.7 + 0.27 * near), 0.3 + 1.9 * near, flower)
  })
}

function lighthouse(view: View): string {
  const drawing =
    shape('M-330 150L-210 55L-130 38L-70-4H80L150 50L230 70L320 150V400H-330', view.land) +
    shape('M-34 0L-21-210H21L34 0', lit(view, '#fffaf0')) +
    shape('M-31.5-42L-29-84H29L31.5-42M-26-126L-23.5-168H23.5L26-126', lit(view, '#d1392b')) +
    circle(0, -228, 52, '#ffe9a8', 0.3) +
    rect(-15, -244, 30, 32, '#ffe9a8') +
    shape('M-24-243L0-266L24-243M-29-214H29V-206H-29', view.land)
  return placed(view.width * view.random(0.3, 0.7), view.height * 0.8, view.height / 700, drawing)
}

export const SUBJECTS = {
  peaks: (view) => ranges(view, 5, 0.36, 0.88),
  lake: (view) => ranges(view, 3, 0.38, 0.6) + sea(view, 0.66) + pines(view, 1, 1.7, view.land),
  forest: (view) =>
    ranges(view, 2, 0.4, 0.62) +
    repeat(4, (row) =>
      pines(view, 0.66 + row * 0.11, 0.6 + row * row * 0.22, blend(view.haze, view.land, 0.4 + row * 0.2)),
    ),
  sails: (view) =>
    sea(view, 0.56) +
    repeat(3, (index) => boat(view, 0.6 + index * index * 0.065, 0.5 + index * index * 0.45)),
  lighthouse: (view) => sea(view, 0.6) + boat(view, 0.64, 0.45) + lighthouse(view),
  harbour: (view) =>
    ranges(view, 2, 0.42, 0.56) + sea(view, 0.72) + houses(view, 0.72, 1.4) + boat(view, 0.93, 1.3),
  roofs: (view) => sea(view, 0.5) + repeat(3, (row) => houses(view, 0.74 + row * 0.16, 1 + row * 0.55)),
  dunes: (view) => ranges(view, 5, 0.46, 0.9, lit(view, '#b9541f')),
  balloons: (view) =>
    ranges(view, 4, 0.62, 0.92, lit(view, '#8a5a44')) +
    repeat(6, (index) => balloon(view, 0.35 + index * index * 0.06)),
  meadow: (view) => ranges(view, 3, 0.46, 0.68, lit(view, '#4f9440')) + flowers(view),
} satisfies Record<string, (view: View) => string>

export type Subject = keyof typeof SUBJECTS
