import { extensionOf } from '../../../../../shared/file-types.ts'
import { wordSet } from '../identity/spelling.ts'
import { heightInName } from '../names/films.ts'
import type { About, ListedFile } from './copy.ts'

type Quality = Pick<About, 'quality' | 'rank'>

const LOSSLESS = wordSet('flac alac wav aif aiff ape wv dsf pcm')
const LOSSLESS_RANK = 2000
const UNKNOWN_RATE = 100
const UNKNOWN_HEIGHT = 500

export function audioQuality(tracks: readonly { file: ListedFile }[]): Quality {
  const { name, details } = tracks[0]!.file
  const extension = extensionOf(name)
  const format = /^[A-Za-z\d]{3,6}$/.test(details?.format ?? '') ? details!.format! : extension.toUpperCase()
  if (LOSSLESS.has(extension) || LOSSLESS.has(format.toLowerCase()))
    return { quality: format, rank: LOSSLESS_RANK }
  const rates = tracks.map(({ file }) => file.details?.kilobits ?? NaN)
  const kilobits = Math.round(rates.reduce((sum, rate) => sum + rate) / rates.length)
  return kilobits
    ? { quality: `${format}, ${kilobits} kbit/s`, rank: Math.min(kilobits, 1000) }
    : { quality: format, rank: UNKNOWN_RATE }
}

export function videoQuality({ name, folder, details }: ListedFile): Quality {
  // A wide film fills the width of its format and not the height.
  const lines = details?.height && Math.max(details.height, ((details.width ?? 0) * 9) / 16)
  const height = lines
    ? ([2160, 1080, 720, 576, 480].find((usual) => lines >= usual * 0.9) ?? Math.round(lines))
    : (heightInName(name) ?? heightInName(folder.slice(-200)))
  return height
    ? { quality: `${height}p`, rank: height }
    : { quality: extensionOf(name).toUpperCase(), rank: UNKNOWN_HEIGHT }
}

/** Lossless for lossy, twice the bit rate, or half as many lines again. What is not known is never compared. */
export function isClearlyBetter(better: About, own: About): boolean {
  const ranks = [better.rank, own.rank]
  if (own.kind === 'film' || own.kind === 'season')
    return !ranks.includes(UNKNOWN_HEIGHT) && better.rank >= 1.5 * own.rank
  if (own.kind !== 'album' || own.rank === LOSSLESS_RANK) return false
  return better.rank === LOSSLESS_RANK || (!ranks.includes(UNKNOWN_RATE) && better.rank >= 2 * own.rank)
}
