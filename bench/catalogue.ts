// The catalogue, and what is built on it: [PART...] [--scale 0.1]. With no part named, all run. Linux only.
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { ensureFreshBuild } from '../scripts/lib/fresh-build.ts'
import { copying, memory } from './catalogue/copying.ts'
import { documents } from './catalogue/documents.ts'
import { inside } from './catalogue/documents-inside.ts'
import { library } from './catalogue/library.ts'
import type { Part } from './catalogue/part.ts'
import { photos, photoScrolling } from './catalogue/photos.ts'
import { forYou, screens } from './catalogue/screens.ts'
import { search } from './catalogue/search.ts'

const PARTS: Record<string, Part> = {
  copying,
  memory,
  screens,
  forYou,
  documents,
  inside,
  photos,
  photoScrolling,
  library,
  search,
}

const { values, positionals } = parseArgs({
  options: { scale: { type: 'string', default: '1' } },
  allowPositionals: true,
})
const names = positionals.length > 0 ? positionals : Object.keys(PARTS)
const scale = Number(values.scale)
if (!names.every((name) => name in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`)
if (!(scale > 0)) throw new Error('The scale is a number above 0, such as 0.1.')

await ensureFreshBuild()
console.log(
  `${cpus().length} cores, ${cpus()[0]?.model}.\n\n| Measure | Result | Goal |\n| --- | --- | --- |`,
)
for (const name of names)
  for (const [measure, result, goal = ''] of await PARTS[name]!(scale))
    console.log(`| ${measure} | ${result} | ${goal} |`)
