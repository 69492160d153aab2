import { parseFile, selectCover, type IAudioMetadata } from 'music-metadata'

import { extensionOf } from '../../../../shared/file-types.ts'
import { damaged, isSystemError } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import { codecName } from './codecs.ts'
import { readCueSheet } from './cue.ts'
import { splitNames, tagDecoder } from './tag-text.ts'

/** Only their last page tells how long they are. */
const OGG = new Set(['ogg', 'oga', 'opus'])
const PLACEHOLDER = /^[<[(]?unknown( (artist|album|title|genre))?[>\])]?$/i

export function parseTags(path: string, name: string): Promise<IAudioMetadata> {
  return parseFile(path, { duration: OGG.has(extensionOf(name)), mkvUseIndex: true }).catch(
    (cause: unknown) => {
      throw isSystemError(cause) ? cause : damaged(cause)
    },
  )
}

export async function taggedCover(path: string): Promise<Buffer | undefined> {
  const cover = selectCover((await parseTags(path, '')).common.picture)
  return cover ? Buffer.from(cover.data) : undefined
}

/** The text values of the tags whose own names match, in any of the file's tag formats. */
export function nativeValues({ native }: IAudioMetadata, id: RegExp, format = /./): string[] {
  return Object.entries(native)
    .flatMap(([type, tags]) => (format.test(type) ? tags : []))
    .flatMap((tag) => (id.test(tag.id) && typeof tag.value === 'string' ? tag.value : []))
}

/** The parser divides these frames of ID3v2.3 at every slash, which `splitNames` judges better. */
function undivided(tags: IAudioMetadata, frame: RegExp, parsed: string[] = []): string[] {
  const wasDivided = !tags.quality.warnings.some(
    ({ message }) => message.includes('null-separator') && frame.test(message.split(' ')[1] ?? ''),
  )
  const parts = wasDivided ? nativeValues(tags, frame, /^ID3v2\.[23]$/) : []
  return parts.length > 1 ? [parts.join('/')] : parsed
}

export async function readAudio(path: string, name: string): Promise<RawDetails> {
  const tags = await parseTags(path, name)
  const { common, format } = tags
  if (!format.codec && !format.duration && format.tagTypes.length === 0) throw damaged()
  // Picard lists each artist in a tag of its own, beside a credit such as "A feat. B".
  const listed = undivided(tags, /^TXXX:ARTISTS$/i, nativeValues(tags, /(^|[:/])ARTISTS$/i))
  const artists = listed.length > 0 ? listed : undivided(tags, /^TPE?1$/, common.artists)
  const albumArtists = undivided(tags, /^TPE?2$/, common.albumartists)
  const composers = undivided(tags, /^TCO?M$/, common.composer)
  const { title = '', album = '', genre = [] } = common
  const decode = tagDecoder([title, album, ...artists, ...albumArtists, ...composers, ...genre])
  const read = (...texts: string[]): string[] => texts.map(decode).filter((text) => !PLACEHOLDER.test(text))
  const sheet = readCueSheet(nativeValues(tags, /(^|:)cuesheet$/i)[0] ?? '')
  const codec = codecName(format.codec ?? format.container ?? '')
  return {
    title: decode(title),
    creators: artists.length > 0 ? read(...artists).flatMap(splitNames) : sheet.creators,
    album: read(album)[0] || sheet.album,
    albumArtist: read(...albumArtists).join(', ') || sheet.albumArtist,
    composers: read(...composers).flatMap(splitNames),
    genres: read(...genre).flatMap((each) => each.split(/;| \/ |\\\\/)),
    year: common.year ?? common.originalyear ?? sheet.year,
    disc: common.disk.no,
    track: common.track.no,
    isCompilation: common.compilation,
    trackTitles: sheet.trackTitles,
    hasCover: !!common.picture?.length,
    format: codec === 'PCM' ? format.container?.replace('WAVE', 'WAV') : codec,
    kilobits: (format.bitrate ?? 0) / 1000,
    seconds: format.duration,
  }
}
