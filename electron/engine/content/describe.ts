import { MAX_OPENING_CHARS } from '../../../shared/details.ts'
import { documentFormatOf, isRawPhoto } from '../../../shared/file-types.ts'
import { explained, readWhole, withFile, type Bytes } from './bytes.ts'
import { decodeText } from './decode.ts'
import { describerOf } from './describable.ts'
import { tidyDetails, type Description, type RawDetails } from './details.ts'

const MAX_CUE_BYTES = 1e6
const ABSTRACT = /^(?:abstract|a b s t r a c t|summary)\b[\s.:—–-]*(?=\p{Lu}|$)/imu
const ABSTRACT_WITHIN_CHARS = 3000

/** A paper's abstract, or else what follows the title. */
function openingOf(text: string, title: string): string {
  const head = text.slice(0, ABSTRACT_WITHIN_CHARS + 2 * MAX_OPENING_CHARS)
  const abstract = ABSTRACT.exec(head)
  if (abstract && abstract.index < ABSTRACT_WITHIN_CHARS)
    return head.slice(abstract.index + abstract[0].length)
  const start = head.replace(/\s+/g, ' ').trim()
  return title && start.startsWith(`${title} `) ? start.slice(title.length) : start
}

async function readPages(file: Bytes, name: string): Promise<{ details: RawDetails; pages: string[] }> {
  const format = documentFormatOf(name) ?? 'text'
  if (format === 'pdf') return (await import('./pdf/read.ts')).readPdf(file)
  const { readDocument, textOfPages } = await import('./documents/read.ts')
  const { details, blocks } = await readDocument(file, format)
  return { details, pages: textOfPages(blocks) }
}

async function read(file: Bytes, path: string, name: string): Promise<RawDetails & { text?: string }> {
  switch (describerOf(name)) {
    case 'audio':
      return (await import('./media/audio.ts')).readAudio(path, name)
    case 'cue':
      return (await import('./media/cue.ts')).readCueSheet(decodeText(readWhole(file, MAX_CUE_BYTES)))
    case 'video':
      return (await import('./media/video.ts')).readVideo(file, path, name)
    case 'picture':
      return (await import('./media/photo.ts')).readPhoto(file, isRawPhoto(name))
    case 'document': {
      const { details, pages } = await readPages(file, name)
      const text = pages.join('\f')
      return /\S/.test(text) ? { ...details, opening: openingOf(text, details.title ?? ''), text } : details
    }
    case undefined:
      return {}
  }
}

/**
 * Call it on a worker. Each reader is loaded when first needed. An error's message can follow a colon, and one with a
 * `code` is the system's.
 */
export async function describeFile(path: string, name: string, size: number): Promise<Description> {
  if (size === 0) return { details: {} }
  const { text, ...details } = await withFile(path, (file) => read(file, path, name)).catch(explained)
  return { details: tidyDetails(details), ...(text && { text }) }
}
