import { damaged, signatureAt, type Bytes } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import { decodeText } from '../decode.ts'
import { chunksIn, contentOf, wholeOf, type Box } from './boxes.ts'
import { codecName } from './codecs.ts'
import { isMp4, readMp4 } from './mp4.ts'

const WAVE_FORMATS: Record<number, string> = {
  1: 'PCM',
  0x50: 'MP2',
  0x55: 'MP3',
  0xff: 'AAC',
  0x2000: 'AC3',
  0x2001: 'DTS',
}
const [VIDEO_TRACK, AUDIO_TRACK] = [1, 2]

function readAvi(file: Bytes): RawDetails {
  const chunk = (parent: Box | undefined, name: string, skip = 0): Box | undefined =>
    chunksIn(file, parent, skip).find(({ type }) => type === name)
  const streams = [...chunksIn(file, chunk(wholeOf(file), 'hdrl', 12))]
    .filter(({ type }) => type === 'strl')
    .map((list) => ({
      header: contentOf(file, chunk(list, 'strh')),
      format: contentOf(file, chunk(list, 'strf')),
    }))
  const ofKind = (kind: string): typeof streams =>
    streams.filter(({ header }) => header.toString('latin1', 0, 4) === kind)
  const { header = Buffer.alloc(0), format = header } = ofKind('vids')[0] ?? {}
  const info = chunk(wholeOf(file), 'INFO', 12)
  const text = (name: string): string => decodeText(contentOf(file, chunk(info, name), 2000))
  return {
    title: text('INAM'),
    year: Number.parseInt(text('ICRD')),
    genres: [text('IGNR')],
    seconds: (header.readUInt32LE(32) * header.readUInt32LE(20)) / header.readUInt32LE(24),
    format: codecName(format.toString('latin1', 16, 20)),
    width: format.readInt32LE(4),
    height: Math.abs(format.readInt32LE(8)),
    audioFormats: ofKind('auds').flatMap((sound) => WAVE_FORMATS[sound.format.readUInt16LE()] ?? []),
  }
}

/** Matroska, WebM, Windows Media and Ogg. */
async function readTagged(path: string, name: string): Promise<RawDetails> {
  const { nativeValues, parseTags } = await import('./audio.ts')
  const tags = await parseTags(path, name)
  const { common, format } = tags
  if (format.trackInfo.length === 0) throw damaged()
  const text = (id: RegExp): string => nativeValues(tags, id)[0] ?? ''
  const number = (id: RegExp): number => Number.parseInt(text(id))
  const codecs = (kind: number): string[] =>
    format.trackInfo.flatMap((track) => (track.type === kind ? codecName(track.codecName ?? '') : []))
  const picture = format.trackInfo.find(({ video }) => video)?.video
  // Matroska's levels are named for music: an album is an episode, and an edition is a season.
  const season = number(/(^|:)season(_number)?$|^edition:part_number$/i)
  return {
    title: common.album && tags.native['matroska'] ? common.album : common.title,
    year: number(/(^|:)date(_released)?$/i) || common.year,
    genres: nativeValues(tags, /(^|[:/])genre$/i),
    series: text(/(^|:)(tv)?show$|^collection:title$/i),
    season,
    episode: number(season ? /(^|:)episode(_sort)?$|^album:part_number$/i : /(^|:)episode(_sort)?$/i),
    hasCover: !!common.picture?.length,
    seconds: format.duration,
    format: codecs(VIDEO_TRACK)[0],
    width: picture?.pixelWidth,
    height: picture?.pixelHeight,
    audioFormats: codecs(AUDIO_TRACK),
  }
}

export async function readVideo(file: Bytes, path: string, name: string): Promise<RawDetails> {
  const details = isMp4(file)
    ? readMp4(file)
    : signatureAt(file, 8) === 'AVI '
      ? readAvi(file)
      : await readTagged(path, name)
  return { ...details, kilobits: details.seconds && file.size / 125 / details.seconds }
}
