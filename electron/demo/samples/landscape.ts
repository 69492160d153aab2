import { promisify } from 'node:util'
import { crc32, deflate } from 'node:zlib'
import { seededRandom } from './random.ts'

const WIDTH = 640
const HEIGHT = 400
const RIDGES = 4
const SUN_RADIUS = 34
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')

type Colour = readonly [red: number, green: number, blue: number]

const LIGHTS = {
  dawn: { sky: [92, 108, 168], horizon: [255, 204, 164], land: [44, 46, 84] },
  day: { sky: [72, 148, 220], horizon: [216, 236, 244], land: [28, 76, 64] },
  dusk: { sky: [64, 40, 104], horizon: [248, 136, 88], land: [36, 20, 48] },
  night: { sky: [8, 14, 40], horizon: [64, 88, 140], land: [6, 10, 22] },
} as const
const SUN: Colour = [255, 246, 220]

export type Light = keyof typeof LIGHTS

function blend(from: Colour, to: Colour, part: number): Buffer {
  return Buffer.from(from.map((value, channel) => value + ((to[channel] ?? 0) - value) * part))
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)])
  bytes.writeUInt32BE(data.length)
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4)
  return bytes
}

async function encodePng(rows: Buffer[]): Promise<Buffer> {
  const header = Buffer.alloc(13)
  header.writeUInt32BE(WIDTH, 0)
  header.writeUInt32BE(HEIGHT, 4)
  header.set([8, 2], 8) // Eight bits a channel, RGB.
  const noFilter = Buffer.of(0)
  const pixels = await promisify(deflate)(Buffer.concat(rows.flatMap((row) => [noFilter, row])))
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk('IHDR', header),
    chunk('IDAT', pixels),
    chunk('IEND', Buffer.of()),
  ])
}

/** A PNG picture of hills under a sun or a moon. */
export function landscape(seed: string, light: Light): Promise<Buffer> {
  const random = seededRandom(seed)
  const { sky, horizon, land } = LIGHTS[light]
  const [sunX, sunY] = [WIDTH * (0.15 + 0.7 * random()), HEIGHT * (0.15 + 0.25 * random())]

  const rows = Array.from({ length: HEIGHT }, (_, y) => {
    const row = Buffer.alloc(WIDTH * 3, blend(sky, horizon, Math.min(1, y / (HEIGHT * 0.6))))
    const halfChord = Math.sqrt(Math.max(0, SUN_RADIUS ** 2 - (y - sunY) ** 2))
    return row.fill(Buffer.from(SUN), Math.round(sunX - halfChord) * 3, Math.round(sunX + halfChord) * 3)
  })

  for (let ridge = 1; ridge <= RIDGES; ridge++) {
    const colour = blend(horizon, land, 0.2 + (0.8 * ridge) / RIDGES)
    const waves = [1, 2.3, 5.1, 11].map((pace) => ({ pace, phase: random() * 2 * Math.PI }))
    for (let x = 0; x < WIDTH; x++) {
      const rise = waves.reduce((sum, { pace, phase }) => sum + Math.sin((x / 110) * pace + phase) / pace, 0)
      const top = Math.round(HEIGHT * (0.42 + 0.11 * ridge + 0.06 * rise))
      for (let y = top; y < HEIGHT; y++) rows[y]?.set(colour, x * 3)
    }
  }
  return encodePng(rows)
}
