import type { Bytes } from '../bytes.ts'

export interface Exif {
  readonly takenAt?: number | undefined
  readonly orientation?: number | undefined
  /** Of the largest picture, as it is stored. */
  readonly width?: number | undefined
  readonly height?: number | undefined
}

const TAGS = {
  panasonicWidth: 2,
  panasonicHeight: 3,
  panasonicJpeg: 0x2e,
  width: 0x100,
  height: 0x101,
  make: 0x10f,
  strip: 0x111,
  orientation: 0x112,
  stripBytes: 0x117,
  changed: 0x132,
  pictures: 0x14a,
  jpeg: 0x201,
  jpegBytes: 0x202,
  exif: 0x8769,
  taken: 0x9003,
  digitized: 0x9004,
  exifWidth: 0xa002,
  exifHeight: 0xa003,
}
const SHORT = 3
const MAX_PICTURES = 8
const MAX_ENTRIES = 512
/** A JPEG that starts with its quantisation tables or a note. The sensor's own data is a lossless one, which has neither. */
const PLAIN_JPEG = /^\xff\xd8\xff[\xdb\xe0-\xef]/

/** Each tag's value, or where that is if it is long, and how many values it has. */
type Directory = Map<number, { readonly value: number; readonly count: number }>

/** A camera's date and time, read as UTC. A camera whose clock was never set writes zeros. */
export function cameraTime(text: string): number | undefined {
  const [, year, month, day, time] = /^((?:18|19|20)\d\d)\D(\d\d)\D(\d\d)\D(\d\d:\d\d:\d\d)/.exec(text) ?? []
  return Date.parse(`${year}-${month}-${day}T${time}Z`) || undefined
}

/** Of a TIFF structure that starts at `start`. The directory that holds the location is never opened. */
function directoriesOf(
  file: Bytes,
  start: number,
): { main: Directory; exif: Directory; pictures: Directory[] } {
  const isLittleEndian = file.read(start, 1)[0] === 0x49
  const uint = (at: number, length: number): number => {
    const bytes = file.read(start + at, length)
    if (bytes.length < length) return 0
    return isLittleEndian ? bytes.readUIntLE(0, length) : bytes.readUIntBE(0, length)
  }
  const directory = (at = 0): Directory =>
    new Map(
      Array.from({ length: at && Math.min(uint(at, 2), MAX_ENTRIES) }, (_, index) => {
        const entry = at + 2 + 12 * index
        const value = uint(entry + 8, uint(entry + 2, 2) === SHORT ? 2 : 4)
        return [uint(entry, 2), { value, count: uint(entry + 4, 4) }]
      }),
    )
  const main = directory(uint(4, 4))
  // A raw file's first picture is a small preview.
  const { value = 0, count = 0 } = main.get(TAGS.pictures) ?? {}
  const others = Array.from({ length: Math.min(count, MAX_PICTURES) }, (_, index) =>
    directory(count > 1 ? uint(value + 4 * index, 4) : value),
  )
  return { main, exif: directory(main.get(TAGS.exif)?.value), pictures: [main, ...others] }
}

const valuesOf = (directory: Directory, ...tags: number[]): number[] =>
  tags.map((tag) => directory.get(tag)?.value ?? 0)

export function readExif(file: Bytes, start: number): Exif {
  const { main, exif, pictures } = directoriesOf(file, start)
  const time = (directory: Directory, tag: number): number | undefined => {
    const at = directory.get(tag)?.value
    return at && cameraTime(file.read(start + at, 19).toString('latin1'))
  }
  const [width, height] = [
    ...pictures.map((each) => valuesOf(each, TAGS.width, TAGS.height)),
    valuesOf(exif, TAGS.exifWidth, TAGS.exifHeight),
    valuesOf(main, TAGS.panasonicWidth, TAGS.panasonicHeight),
  ].reduce((best, size) => (size[0]! > best[0]! ? size : best))
  const [orientation = 0] = valuesOf(main, TAGS.orientation)
  return {
    takenAt:
      time(exif, TAGS.taken) ??
      time(main, TAGS.taken) ??
      time(exif, TAGS.digitized) ??
      (main.has(TAGS.make) ? time(main, TAGS.changed) : undefined),
    orientation: orientation >= 1 && orientation <= 8 ? orientation : undefined,
    width,
    height,
  }
}

/** The largest JPEG that a camera has put into its raw file. */
export function rawPreview(file: Bytes, maxBytes: number): Buffer | undefined {
  const { main, pictures } = directoriesOf(file, 0)
  const panasonic = main.get(TAGS.panasonicJpeg)
  const [at = 0, length] =
    [
      ...pictures.flatMap((each) => [
        valuesOf(each, TAGS.jpeg, TAGS.jpegBytes),
        valuesOf(each, TAGS.strip, TAGS.stripBytes),
      ]),
      [panasonic?.value ?? 0, panasonic?.count ?? 0],
    ]
      .filter(
        ([start = 0, bytes = 0]) =>
          bytes <= maxBytes && PLAIN_JPEG.test(file.read(start, 4).toString('latin1')),
      )
      .sort((a, b) => b[1]! - a[1]!)[0] ?? []
  return length ? file.read(at, length) : undefined
}
