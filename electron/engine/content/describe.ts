import { readFile } from 'node:fs/promises'
import { formatOfName, MAX_BYTES } from './content.ts'
import { describerOf } from './describable.ts'
import { tidyDetails, type Description } from './details.ts'

/** Call it on a worker. Each reader is loaded when first needed. An error's message can follow a colon. */
export async function describeFile(path: string, name: string, size: number): Promise<Description> {
  const describer = describerOf(name)
  if (describer === 'audio')
    return { details: tidyDetails(await (await import('./media/audio.ts')).readAudio(path, name)) }
  const format = formatOfName(name)
  if (format === 'unknown') return { details: {} }
  if (size > MAX_BYTES[format]) throw new Error(`it is larger than ${MAX_BYTES[format] / 1e6} MB`)
  const { extract } = await import('./extract.ts')
  const { title, text } = await extract({ bytes: await readFile(path), format })
  return { details: tidyDetails({ title, opening: text }), text }
}
