interface Photo {
  width?: number
  height?: number
  /** As Exif writes it: `2019:07:14 18:30:00`. */
  taken?: string
  orientation?: number
  /** Makes the bytes differ from another photo's. */
  comment?: string
}

const uint16 = (value: number) => [value >> 8, value & 255]
const segment = (marker: number, body: Iterable<number>) => {
  const bytes = [...body]
  return [0xff, marker, ...uint16(bytes.length + 2), ...bytes]
}
const field = (tag: number, type: number, count: number, value: number) =>
  [tag, type, 0, count, ...(type === 3 ? [value, 0] : [0, value])].flatMap(uint16)

/** Exif as a TIFF structure. */
export function exifOf({ taken = '0000:00:00 00:00:00', orientation = 1 }: Photo) {
  const directory = (...fields: number[][]) => [...uint16(fields.length), ...fields.flat(), 0, 0, 0, 0]
  return Buffer.from([
    ...Buffer.from('MM\0*\0\0\0\x08'),
    ...directory(field(0x112, 3, 1, orientation), field(0x8769, 4, 1, 38)),
    ...directory(field(0x9003, 2, 20, 56)),
    ...Buffer.from(`${taken}\0`),
  ])
}

/** A plain grey JPEG. */
export function photoOf(photo: Photo = {}) {
  const { width = 64, height = 48, comment = '' } = photo
  // Each Huffman table has one code, of one bit: "as the block before" and "end of block".
  const table = (kind: number) => segment(0xc4, [kind, 1, ...Buffer.alloc(16)])
  const head = [
    [0xff, 0xd8],
    segment(0xe1, [...Buffer.from('Exif\0\0'), ...exifOf(photo)]),
    segment(0xfe, Buffer.from(comment)),
    segment(0xdb, [0, ...Buffer.alloc(64, 1)]),
    segment(0xc0, [8, ...uint16(height), ...uint16(width), 1, 1, 0x11, 0]),
    table(0),
    table(0x10),
    segment(0xda, [1, 1, 0, 0, 63, 0]),
  ]
  const blocks = Math.ceil(width / 8) * Math.ceil(height / 8)
  return Buffer.concat([Buffer.from(head.flat()), Buffer.alloc(Math.ceil(blocks / 4)), Buffer.of(0xff, 0xd9)])
}
