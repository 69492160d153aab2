import { drawScene, type Light } from './art/scene.ts'
import type { Subject } from './art/subjects.ts'
import { jpegOf } from './art/svg.ts'
import type { Sample } from './sample.ts'

const [LONG_SIDE, SHORT_SIDE] = [960, 640]
const HOUR_MS = 3_600_000
const HOURS: Record<Light, number> = { dawn: 6, mist: 8, day: 12, golden: 18, dusk: 20, night: 23 }

type Shot = `${Subject} ${Light}${'' | ' upright'}`

/** Each album's folder, first day and first file number, and its shots day by day. */
const ALBUMS: [folder: string, firstDay: string, firstNumber: number, ...days: Shot[][]][] = [
  [
    'Walks/A week in the mountains',
    '2025-09-13',
    4101,
    ['peaks dawn', 'forest mist upright', 'lake day', 'meadow golden', 'peaks dusk'],
    ['lake dawn upright', 'peaks day', 'forest golden', 'lake night'],
  ],
  [
    'Walks/Balloons over the desert',
    '2024-10-05',
    2870,
    [
      'balloons dawn',
      'balloons day upright',
      'dunes day',
      'balloons golden',
      'dunes dusk upright',
      'dunes night',
    ],
  ],
  [
    'Holidays/Summer by the sea',
    '2025-07-19',
    312,
    [
      'lighthouse dawn upright',
      'harbour day',
      'sails day',
      'roofs golden upright',
      'sails dusk',
      'harbour night',
    ],
    ['sails mist upright', 'roofs day', 'lighthouse golden', 'harbour dusk', 'lighthouse night upright'],
  ],
  [
    'Snapshots/Spring flowers',
    '2026-05-09',
    5520,
    ['meadow dawn', 'meadow mist upright', 'meadow day', 'meadow dusk upright'],
  ],
]

function photo(path: string, shot: Shot, dayStart: number): Sample {
  const [subject, light, upright] = shot.split(' ') as [Subject, Light, string?]
  const [width, height] = upright ? [SHORT_SIDE, LONG_SIDE] : [LONG_SIDE, SHORT_SIDE]
  const date = new Date(dayStart + HOURS[light] * HOUR_MS)
  const DateTimeOriginal = date.toISOString().slice(0, 19).replaceAll('-', ':').replace('T', ' ')
  const make = (): Promise<Buffer> =>
    jpegOf(width, height, drawScene(path, { subject, light, width, height }))
      .withExif({ IFD2: { DateTimeOriginal } })
      .toBuffer()
  return { path, date, make }
}

export const PHOTOS: Sample[] = ALBUMS.flatMap(([folder, firstDay, firstNumber, ...days]) =>
  days
    .flatMap((shots, day) =>
      shots.map((shot) => ({ shot, dayStart: Date.parse(firstDay) + day * 24 * HOUR_MS })),
    )
    .map(({ shot, dayStart }, index) =>
      photo(`${folder}/IMG_${String(firstNumber + index).padStart(4, '0')}.jpg`, shot, dayStart),
    ),
)
