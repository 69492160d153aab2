import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { lettering } from './art/lettering.ts'
import { drawScene, type Scene } from './art/scene.ts'
import { jpegOf } from './art/svg.ts'
import type { Sample } from './sample.ts'

const [POSTER_WIDTH, POSTER_HEIGHT] = [500, 750]
export const CLIP_SECONDS = 24

interface Clip extends Pick<Scene, 'subject' | 'light'> {
  /** Without its extension. */
  readonly path: string
  /** By language. */
  readonly subtitles: Record<string, string[]>
}

const FILM = 'Films/The Slow Harbour (2024)'
const SERIES = 'Films/Up and Away'

/** By the name of the video in resources/demo, which scripts/demo-clips.ts makes. */
export const CLIPS = {
  harbour: {
    path: `${FILM}/The Slow Harbour (2024)`,
    subject: 'harbour',
    light: 'dusk',
    subtitles: {
      en: [
        'Evening comes slowly to the harbour.',
        'One boat is still out.',
        'Nobody is worried.',
        'It always takes the long way home.',
      ],
      fr: [
        'Le soir descend lentement sur le port.',
        'Un bateau est encore en mer.',
        'Personne ne s’inquiète.',
        'Il rentre toujours par le plus long chemin.',
      ],
    },
  },
  balloons: {
    path: `${SERIES}/Season 1/Up and Away - S01E01 - Lift-off`,
    subject: 'balloons',
    light: 'dawn',
    subtitles: {
      en: ['The air is stillest at dawn.', 'A balloon cannot steer.', 'It can only choose its wind.'],
    },
  },
  peaks: {
    path: `${SERIES}/Season 1/Up and Away - S01E02 - Over the Pass`,
    subject: 'peaks',
    light: 'golden',
    subtitles: {
      en: [
        'By evening we reach the mountains.',
        'Each ridge hides another.',
        'Somewhere below is a field to land in.',
      ],
    },
  },
} satisfies Record<string, Clip>

function subRip(lines: string[]): string {
  const each = CLIP_SECONDS / lines.length
  const time = (seconds: number): string =>
    new Date(seconds * 1000).toISOString().slice(11, 23).replace('.', ',')
  return lines
    .map((text, at) => `${at + 1}\n${time(at * each + 0.5)} --> ${time((at + 1) * each - 0.5)}\n${text}\n`)
    .join('\n')
}

function poster(folder: string, title: string, { subject, light }: Clip): Sample {
  const drawing = (): string =>
    drawScene(title, { subject, light, width: POSTER_WIDTH, height: POSTER_HEIGHT }) +
    lettering(title, POSTER_WIDTH / 2, 70, { colour: '#fffaf0', height: 36, maxWidth: 430 })
  return {
    path: `${folder}/poster.jpg`,
    make: () => jpegOf(POSTER_WIDTH, POSTER_HEIGHT, drawing()).toBuffer(),
  }
}

export function films(clipsDir: string): Sample[] {
  return [
    poster(FILM, 'The Slow Harbour', CLIPS.harbour),
    poster(`${SERIES}/Season 1`, 'Up and Away', CLIPS.balloons),
    ...Object.entries<Clip>(CLIPS).flatMap(([name, { path, subtitles }]) => [
      { path: `${path}.webm`, make: () => readFile(join(clipsDir, `${name}.webm`)) },
      ...Object.entries(subtitles).map(([language, lines]) => ({
        path: `${path}.${language}.srt`,
        make: () => subRip(lines),
      })),
    ]),
  ]
}
