import { damaged, type Bytes } from '../bytes.ts'
import { boxAt, boxesIn, contentOf, wholeOf, type Box } from './boxes.ts'
import { readExif, type Exif } from './exif.ts'

/** Exif's orientation for each number of quarter turns to the left. */
const ORIENTATIONS = [1, 8, 3, 6]

/** Reads one number after another, each of as many bytes as is asked. */
function numbersOf(bytes: Buffer): (length: number) => number {
  let at = 0
  return (length) => {
    let value = 0
    for (const end = at + length; at < end; at++) value = value * 256 + bytes.readUInt8(at)
    return value
  }
}

/** An iPhone's picture is a grid of tiles, so only the primary item's own properties give its size. */
function primaryProperties(file: Bytes, meta: Box): Box[] {
  const pitm = numbersOf(contentOf(file, boxAt(file, meta, 'pitm')))
  const primary = pitm(pitm(4) >>> 24 ? 4 : 2)
  const all = [...boxesIn(file, boxAt(file, meta, 'iprp', 'ipco'))]
  const next = numbersOf(contentOf(file, boxAt(file, meta, 'iprp', 'ipma')))
  const [version, isWide] = [next(1), next(3) & 1]
  for (let left = next(4); left > 0; left--) {
    const item = next(version ? 4 : 2)
    const places = Array.from({ length: next(1) }, () => (isWide ? next(2) & 0x7fff : next(1) & 0x7f))
    if (item === primary) return places.flatMap((place) => all[place - 1] ?? [])
  }
  return []
}

function exifStart(file: Bytes, meta: Box): number | undefined {
  const list = boxAt(file, meta, 'iinf')
  const entry = boxesIn(file, list, contentOf(file, list, 1)[0] ? 8 : 6)
    .map((box) => contentOf(file, box, 12))
    .find((info) => info.toString('latin1', 8) === 'Exif')
  if (!entry) return undefined
  const next = numbersOf(contentOf(file, boxAt(file, meta, 'iloc')))
  const [version, sizes, moreSizes] = [next(4) >>> 24, next(1), next(1)]
  const idBytes = version < 2 ? 2 : 4
  for (let left = next(idBytes); left > 0; left--) {
    const item = next(idBytes)
    next(version ? 4 : 2)
    const base = next(moreSizes >> 4)
    for (let extents = next(2); extents > 0; extents--) {
      next(version ? moreSizes & 15 : 0)
      const at = base + next(sizes >> 4)
      if (item === entry.readUInt16BE(4)) return at + 4 + file.read(at, 4).readUInt32BE()
      if (!next(sizes & 15)) break
    }
  }
  return undefined
}

/** HEIC and AVIF. They are turned as their own property says, whatever their Exif does. */
export function readHeif(file: Bytes): Exif {
  const box = boxAt(file, wholeOf(file), 'meta')
  if (!box) throw damaged()
  const meta = { ...box, start: box.start + 4 }
  const properties = primaryProperties(file, meta)
  const property = (name: string): Buffer =>
    contentOf(
      file,
      properties.find(({ type }) => type === name),
    )
  const start = exifStart(file, meta)
  // A crop gives each side as a fraction.
  const crop = property('clap')
  const side = (index: number): number =>
    crop.length > 0
      ? crop.readUInt32BE(8 * index) / crop.readUInt32BE(8 * index + 4)
      : property('ispe').readUInt32BE(4 + 4 * index)
  return {
    takenAt: start && readExif(file, start).takenAt,
    orientation: ORIENTATIONS[(property('irot')[0] ?? 0) & 3],
    width: side(0),
    height: side(1),
  }
}
