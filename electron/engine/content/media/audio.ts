import { parseFile } from 'music-metadata'
import type { RawDetails } from '../details.ts'

export async function readAudio(path: string, name: string): Promise<RawDetails> {
  const { common, format } = await parseFile(path, { duration: /\.(?:ogg|oga|opus)$/i.test(name) })
  return {
    title: common.title,
    creators: common.artists,
    album: common.album,
    albumArtist: common.albumartist,
    composers: common.composer,
    genres: common.genre,
    year: common.year,
    disc: common.disk.no,
    track: common.track.no,
    isCompilation: common.compilation,
    hasCover: !!common.picture?.length,
    format: format.codec?.replace(/^MPEG .* Layer 3$/, 'MP3') ?? format.container,
    kilobits: (format.bitrate ?? 0) / 1000,
    seconds: format.duration,
  }
}
