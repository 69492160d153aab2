import { UserError } from '../../shared/errors.ts'
import { decodeText } from './decode-text.ts'
import { whyUnreadable } from './use-source.ts'

/** The start of a text file, in whatever encoding it is. */
export async function readText(url: string, maxBytes: number, signal: AbortSignal): Promise<string> {
  const response = await fetch(url, { signal, headers: { range: `bytes=0-${maxBytes - 1}` } })
  // An empty file has no first byte.
  if (response.status === 416) return ''
  if (!response.ok) throw new UserError((await whyUnreadable(url)) ?? 'The file could not be read.')
  const bytes = await response.bytes()
  return decodeText(bytes, bytes.length === maxBytes)
}
