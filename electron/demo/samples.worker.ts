import { mkdir, utimes, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { DOCUMENTS } from './samples/documents/index.ts'
import { films } from './samples/films.ts'
import { MUSIC } from './samples/music/index.ts'
import { NOTES } from './samples/notes.ts'
import { PHOTOS } from './samples/photos.ts'

/** The scanner waits for a file that changed a moment ago. */
const AGE_MS = 3_600_000

/** Generates the samples of one top folder inside `home`. */
export async function writeSamples({
  home,
  folder,
  clipsDir,
}: Record<'home' | 'folder' | 'clipsDir', string>): Promise<void> {
  const samples = [...MUSIC, ...PHOTOS, ...DOCUMENTS, ...NOTES, ...films(clipsDir)]
  for (const { path, make, date = new Date(Date.now() - AGE_MS) } of samples) {
    if (!path.startsWith(`${folder}/`)) continue
    const target = join(home, path)
    await mkdir(dirname(target), { recursive: true })
    await writeFile(target, await make())
    await utimes(target, date, date)
  }
}
