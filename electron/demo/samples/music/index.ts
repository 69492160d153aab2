import { cover } from '../art/cover.ts'
import type { Sample } from '../sample.ts'
import { ALBUMS, type Album } from './albums.ts'
import { flac, wav, type Tags } from './formats.ts'
import { tune } from './tune.ts'

/** These lie in a second member's folder, which is laid out another way. */
const RECORDS = new Set(['Jazz', 'Latin', 'Classical'])
const IN_TWO_FORMATS = 'Night Ferry'

type Encode = (samples: Int16Array, tags: Tags) => Buffer | Promise<Buffer>

function tracksOf(album: Album, folder: string, extension: string, encode: Encode): Sample[] {
  const { artist, genre, year } = album
  return album.tracks.map((title, index) => {
    const tags = {
      title,
      artist,
      genre,
      album: album.title,
      date: String(year),
      tracknumber: String(index + 1),
    }
    return {
      path: `${folder}/0${index + 1} ${title.replace(':', ' -')}.${extension}`,
      make: () => encode(tune(title, album.beatsPerMinute), tags),
    }
  })
}

export const MUSIC: Sample[] = ALBUMS.flatMap((album) => {
  const { artist, title, year, genre } = album
  let drawn: Promise<Buffer> | undefined
  const art = (): Promise<Buffer> => (drawn ??= cover(title, artist, album))
  const folder = RECORDS.has(genre) ? `Records/${artist} - ${title} (${year})` : `Music/${artist}/${title}`
  const files = tracksOf(album, folder, 'flac', async (samples, tags) => flac(samples, tags, await art()))
  if (title !== IN_TWO_FORMATS) return files
  const other = `Records/${artist} - ${title} [WAV]`
  return [...files, ...tracksOf(album, other, 'wav', wav), { path: `${other}/cover.jpg`, make: art }]
})
