export type MediaKind = 'audio' | 'video' | 'image' | 'text'

// Nothing here can run a script. HTML and SVG are shown as their source.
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
  // The browser plays few of these, but they can be handed to another player.
  'audio/x-other': 'aif aiff wma ape wv mpc dsf',
  'video/x-other': 'avi mpg mpeg wmv ogv 3gp m2ts mts',
  'image/jpeg': 'jpg jpeg',
  'image/png': 'png',
  'image/gif': 'gif',
  'image/webp': 'webp',
  'image/avif': 'avif',
  'image/bmp': 'bmp',
  'text/plain':
    'txt md csv tsv json jsonl log nfo srt vtt ass ssa cue m3u ini yml yaml toml tex xml html htm svg css js ts py',
}
const TYPES = new Map(
  Object.entries(EXTENSIONS).flatMap(([type, list]) => list.split(' ').map((extension) => [extension, type])),
)

/** How the app shows a file, if it can. */
export function mediaTypeOf(name: string): { kind: MediaKind; type: string } | undefined {
  const type = TYPES.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '')
  return type === undefined ? undefined : { kind: type.split('/')[0] as MediaKind, type }
}
