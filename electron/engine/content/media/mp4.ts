import { damaged, signatureAt, type Bytes } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import { boxAt, boxesIn, contentOf, wholeOf, type Box } from './boxes.ts'
import { codecName } from './codecs.ts'
import { cameraTime } from './exif.ts'

const EPOCH = Date.UTC(1904, 0, 1)

/** The boxes of each tag's value, by its name. Phones number their tags, and name them in a list of keys. */
function tagsIn(file: Bytes, movie: Box): Map<string, Box> {
  const tags = new Map<string, Box>()
  for (const box of [boxAt(file, movie, 'udta', 'meta'), boxAt(file, movie, 'meta')]) {
    // QuickTime's has no version before its boxes.
    const meta = box && { ...box, start: box.start + (signatureAt(file, box.start + 4) === 'hdlr' ? 0 : 4) }
    const keys = [...boxesIn(file, boxAt(file, meta, 'keys'), 8)]
    for (const item of boxesIn(file, boxAt(file, meta, 'ilst'))) {
      const key = keys[Buffer.from(item.type, 'latin1').readUInt32BE() - 1]
      const data = boxAt(file, item, 'data')
      if (data)
        tags.set(key ? contentOf(file, key, 100).toString() : item.type, { ...data, start: data.start + 8 })
    }
  }
  return tags
}

export function isMp4(file: Bytes): boolean {
  return /^(ftyp|moov|mdat|wide|free|skip)$/.test(signatureAt(file, 4))
}

export function mp4Cover(file: Bytes, maxBytes: number): Buffer | undefined {
  const movie = isMp4(file) ? boxAt(file, wholeOf(file), 'moov') : undefined
  const cover = movie && tagsIn(file, movie).get('covr')
  return cover && contentOf(file, cover, maxBytes)
}

function trackOf(file: Bytes, track: Box): { kind: string; codec: string; size: number[] } {
  const kind = contentOf(file, boxAt(file, track, 'mdia', 'hdlr'), 12).toString('latin1', 8)
  const samples = contentOf(file, boxAt(file, track, 'mdia', 'minf', 'stbl', 'stsd'), 16)
  // The header ends with the matrix that turns the picture, and its size.
  const header = contentOf(file, boxAt(file, track, 'tkhd')).subarray(-44)
  const size = [header.readUInt16BE(36), header.readUInt16BE(40)]
  const isTurned = header.readInt32BE(0) === 0 && header.readInt32BE(4) !== 0
  return { kind, codec: codecName(samples.toString('latin1', 12)), size: isTurned ? size.reverse() : size }
}

/** MP4 and QuickTime. The tag parser would read every frame's size, and misses which way up a phone was held. */
export function readMp4(file: Bytes): RawDetails {
  const movie = boxAt(file, wholeOf(file), 'moov')
  if (!movie) throw damaged()
  const header = contentOf(file, boxAt(file, movie, 'mvhd'))
  const [created, scale, length] = header[0]
    ? [header.readUIntBE(6, 6), header.readUInt32BE(20), header.readUIntBE(26, 6)]
    : [header.readUInt32BE(4), header.readUInt32BE(12), header.readUInt32BE(16)]
  const tracks = [...boxesIn(file, movie)].flatMap((box) => (box.type === 'trak' ? trackOf(file, box) : []))
  const video = tracks.find(({ kind }) => kind === 'vide')
  const tags = tagsIn(file, movie)
  const text = (name: string): string => contentOf(file, tags.get(name), 2000).toString()
  const number = (name: string): number | undefined => contentOf(file, tags.get(name), 4).at(-1)
  // In other files the time of creation is that of the encoding.
  const isFromAndroid = tags.has('com.android.version') && created > 0
  return {
    title: text('©nam') || text('com.apple.quicktime.title'),
    year: Number.parseInt(text('©day')),
    genres: text('©gen').split(/[;,]/),
    series: text('tvsh'),
    season: number('tvsn'),
    episode: number('tves'),
    hasCover: tags.has('covr'),
    takenAt:
      cameraTime(text('com.apple.quicktime.creationdate')) ??
      (isFromAndroid ? EPOCH + 1000 * created : undefined),
    seconds: length / scale,
    format: video?.codec,
    width: video?.size[0],
    height: video?.size[1],
    audioFormats: tracks.flatMap(({ kind, codec }) => (kind === 'soun' ? codec : [])),
  }
}
