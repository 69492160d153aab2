import type { Bytes } from '../bytes.ts'

export interface Exif {
  readonly takenAt?: number | undefined
  readonly orientation?: number | undefined
  /** Of the largest picture, as it is stored. */
  readonly width?: number | undefined
  readonly height?: number | undefined
}

const TAGS = {
  width: 0x100,
  height: 0x101,
  make: 0x10f,
  orientation: 0x112,
  changed: 0x132,
  pictures: 0x14a,
  exif: 0x8769,
  taken: 0x9003,
  digitized: 0x9004,
  exifWidth: 0xa002,
  exifHeight: 0xa003,
  panasonicWidth: 2,
  panasonicHeight: 3,
}
const SHORT = 3
const MAX_PICTURES = 8

/** A camera's date and time, read as UTC. A camera whose clock was never set writes zeros. */
export function cameraTime(text: string): number | undefined {
  const [, year, month, day, time] = /^((?:18|19|20)\d\d)\D(\d\d)\D(\d\d)\D(\d\d:\d\d:\d\d)/.exec(text) ?? []
  return Date.parse(`${year}-${month}-${day}T${time}Z`) || undefined
}

/** Reads a TIFF structure that starts at `start`. The directory that holds the location is never opened. */
export function readExif(file: Bytes, start: number): Exif {
  const isLittleEndian = file.read(start, 1)[0] === 0x49
  const uint = (at: number, length: number): number => {
    const bytes = file.read(start + at, length)
    if (bytes.length < length) return 0
    return isLittleEndian ? bytes.readUIntLE(0, length) : bytes.readUIntBE(0, length)
  }
  /** Where each tag's entry is. */
  const directory = (at = 0): Map<number, number> => {
    const entries = Array.from(
      { length: at && Math.min(uint(at, 2), 512) },
      (_, index) => at + 2 + 12 * index,
    )
    return new Map(entries.map((entry) => [uint(entry, 2), entry]))
  }
  const number = (entry: number | undefined): number | undefined =>
    entry && uint(entry + 8, uint(entry + 2, 2) === SHORT ? 2 : 4)
  const time = (entry: number | undefined): number | undefined =>
    entry && cameraTime(file.read(start + uint(entry + 8, 4), 19).toString('latin1'))

  const main = directory(uint(4, 4))
  const exif = directory(number(main.get(TAGS.exif)))
  // A raw file's first picture is a small preview.
  const list = main.get(TAGS.pictures) ?? 0
  const count = list && Math.min(uint(list + 4, 4), MAX_PICTURES)
  const offsets = count > 1 ? uint(list + 8, 4) : list + 8
  const others = Array.from({ length: count }, (_, index) => directory(uint(offsets + 4 * index, 4)))
  const sizes = [
    ...[main, ...others].map((each) => [each.get(TAGS.width), each.get(TAGS.height)]),
    [exif.get(TAGS.exifWidth), exif.get(TAGS.exifHeight)],
    [main.get(TAGS.panasonicWidth), main.get(TAGS.panasonicHeight)],
  ].map((entries) => entries.map(number))
  const [width, height] = sizes.reduce((best, size) => ((size[0] ?? 0) > (best[0] ?? 0) ? size : best))
  const orientation = number(main.get(TAGS.orientation)) ?? 0
  return {
    takenAt:
      time(exif.get(TAGS.taken) ?? main.get(TAGS.taken)) ??
      time(exif.get(TAGS.digitized)) ??
      (main.has(TAGS.make) ? time(main.get(TAGS.changed)) : undefined),
    orientation: orientation >= 1 && orientation <= 8 ? orientation : undefined,
    width,
    height,
  }
}
