import { seededRandom } from '../random.ts'
import { SUBJECTS, type Subject } from './subjects.ts'
import { blend, circle, gradient, line, rect, repeat } from './svg.ts'

const LIGHTS = {
  dawn: { sky: '#6674b4', middle: '#e9a9b4', haze: '#ffdcb0', land: '#2b2d55', sun: '#fff4da' },
  day: { sky: '#2f86d4', middle: '#8cc6ee', haze: '#e2f2f2', land: '#17503f', sun: '#fffdf0' },
  golden: { sky: '#4f9aa8', middle: '#ecd08c', haze: '#ffc56e', land: '#4a3320', sun: '#fff6d6' },
  mist: { sky: '#93aeb4', middle: '#cddcd8', haze: '#f0f1e4', land: '#1f403c', sun: '#fffef4' },
  dusk: { sky: '#30215f', middle: '#b8497a', haze: '#ff9a5c', land: '#1f1230', sun: '#ffe2a8' },
  night: { sky: '#060b24', middle: '#152a58', haze: '#41699a', land: '#050914', sun: '#eef2ff' },
} as const

export type Light = keyof typeof LIGHTS

export interface Scene {
  readonly subject: Subject
  readonly light: Light
  readonly width: number
  readonly height: number
}

/** The SVG shapes of a view under the sun or the moon. */
export function drawScene(seed: string, { subject, light, width, height }: Scene): string {
  const random = seededRandom(seed)
  const { sky, middle, haze, land, sun } = LIGHTS[light]
  const isNight = light === 'night'
  const sunX = width * random(0.18, 0.82)
  const sunY = height * (isNight || light === 'day' ? random(0.12, 0.24) : random(0.28, 0.42))
  const star = (): string =>
    circle(random(0, width), random(0, height * 0.6), random(0.6, 2), sun, random(0.3, 1))
  const cloud = (): string => {
    const [x, y, length] = [random(-100, width), height * random(0.08, 0.36), random(90, 240)]
    return line(`M${x} ${y}h${length}m${-length * 0.6} -16h${length * 0.35}`, blend(middle, sun, 0.45), 24)
  }
  return (
    gradient('sky', sky, middle, haze, haze) +
    rect(0, 0, width, height, 'url(#sky)') +
    (isNight ? repeat(width / 6, star) : repeat((random(1, 4) * width) / 1000, cloud)) +
    repeat(4, (ring) => circle(sunX, sunY, 44 + ring * ring * 13, sun, ring ? 0.1 : 1)) +
    SUBJECTS[subject]({
      width,
      height,
      random,
      haze,
      land,
      sun,
      sunX,
      water: blend(sky, land, 0.35),
      isNight,
    })
  )
}
