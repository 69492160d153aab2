import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { LIBRARY } from './library.ts'

export type { SamplePath } from './library.ts'

/** Generates one top folder of the library inside `parent`, and returns its path. */
export async function writeSamples(parent: string, folder: string): Promise<string> {
  for (const [path, make] of Object.entries(LIBRARY)) {
    if (!path.startsWith(`${folder}/`)) continue
    const target = join(parent, path)
    await mkdir(dirname(target), { recursive: true })
    await writeFile(target, await make(path))
  }
  return join(parent, folder)
}
