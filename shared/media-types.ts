import { documentFormatOf, extensionOf, typeOfName } from './file-types.ts'

/** `document`: a PDF, an Office file or a book, which a viewer reads as bytes. */
export type MediaKind = 'audio' | 'video' | 'image' | 'text' | 'document'

/** What a browser must not interpret by itself. */
export const RAW_BYTES = 'application/octet-stream'

// Nothing here can run a script. HTML and SVG are served as their source.
const EXTENSIONS: Record<string, string> = {
  'audio/mpeg': 'mp3',
  'audio/flac': 'flac',
  'audio/ogg': 'ogg oga opus',
  'audio/mp4': 'm4a m4b',
  'audio/aac': 'aac',
  'audio/wav': 'wav',
  'audio/webm': 'weba mka',
  'video/mp4': 'mp4 m4v mov',
  'video/webm': 'webm mkv',
  'image/jpeg': 'jpg jpeg',
  'image/png': 'png',
  'image/gif': 'gif',
  'image/webp': 'webp',
  'image/avif': 'avif',
  'image/bmp': 'bmp',
  'image/heic': 'heic heif',
  'text/plain':
    'txt text md markdown rst csv tsv json jsonl log nfo srt vtt ass ssa cue m3u ini yml yaml toml tex xml html htm xhtml shtml svg css js ts py',
}
const TYPES = new Map(
  Object.entries(EXTENSIONS).flatMap(([type, list]) => list.split(' ').map((extension) => [extension, type])),
)

/** How the app serves a file, if it does. Songs and films that only another player can open are raw bytes. */
export function mediaTypeOf(name: string): { kind: MediaKind; type: string } | undefined {
  const type = TYPES.get(extensionOf(name))
  if (type !== undefined) return { kind: type.split('/')[0] as MediaKind, type }
  if (documentFormatOf(name)) return { kind: 'document', type: RAW_BYTES }
  const kind = typeOfName(name)
  if (kind === 'picture') return { kind: 'image', type: RAW_BYTES }
  return kind === 'audio' || kind === 'video' ? { kind, type: RAW_BYTES } : undefined
}
