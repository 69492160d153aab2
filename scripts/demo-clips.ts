// Makes the demo's videos in resources/demo, each a slow pan over a drawn scene. Needs ffmpeg. Commit what it writes.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { drawScene } from '../electron/demo/samples/art/scene.ts'
import { jpegOf } from '../electron/demo/samples/art/svg.ts'
import { CLIP_SECONDS, CLIPS } from '../electron/demo/samples/films.ts'
import { wav } from '../electron/demo/samples/music/formats.ts'
import { tune } from '../electron/demo/samples/music/tune.ts'
import { root } from './lib/project.ts'

const [WIDTH, HEIGHT, FRAMES_A_SECOND] = [960, 540, 24]

const dir = mkdtempSync(join(tmpdir(), 'shelfmate-clips-'))
const [picture, sound] = [join(dir, 'scene.jpg'), join(dir, 'tune.wav')]
for (const [name, { subject, light }] of Object.entries(CLIPS)) {
  // The view moves by one pixel a frame, which costs the codec almost nothing.
  const width = WIDTH + CLIP_SECONDS * FRAMES_A_SECOND
  await jpegOf(width, HEIGHT, drawScene(name, { subject, light, width, height: HEIGHT })).toFile(picture)
  writeFileSync(sound, wav(tune(name, 72)))
  const pan = `loop=-1:1,format=yuv444p,crop=${WIDTH}:${HEIGHT}:n:0,format=yuv420p`
  const codecs = '-c:v libvpx-vp9 -crf 40 -b:v 0 -g 192 -cpu-used 5 -c:a libopus -b:a 12k -cues_to_front 1'
  execFileSync(
    'ffmpeg',
    [
      [
        '-y',
        '-v',
        'error',
        '-framerate',
        String(FRAMES_A_SECOND),
        '-i',
        picture,
        '-stream_loop',
        '-1',
        '-i',
        sound,
      ],
      [
        '-t',
        String(CLIP_SECONDS),
        '-vf',
        pan,
        '-af',
        `afade=out:st=${CLIP_SECONDS - 2}:d=2`,
        ...codecs.split(' '),
      ],
      join(root, 'resources/demo', `${name}.webm`),
    ].flat(),
  )
}
rmSync(dir, { recursive: true })
