type Part = Uint8Array | string

const uint32 = (...values: number[]) =>
  Buffer.from(values.flatMap((value) => [24, 16, 8, 0].map((shift) => (value >> shift) & 255)))

/** A box of ISO's media file format. */
export function box(type: string, ...parts: Part[]) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)))
  return Buffer.concat([uint32(content.length + 8), Buffer.from(type, 'latin1'), content])
}

/** The headers of four seconds in HEVC with AC3, from a phone that was held upright. */
export function movieOf(tags: Buffer[]) {
  const turned = uint32(0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
  const track = (kind: string, codec: string) =>
    box(
      'trak',
      box(
        'mdia',
        box('hdlr', uint32(0, 0), kind),
        box('minf', box('stbl', box('stsd', uint32(0, 1), box(codec)))),
      ),
      box('tkhd', Buffer.alloc(40), turned, uint32(1920 << 16, 1080 << 16)),
    )
  const about = box('udta', box('meta', uint32(0), box('ilst', ...tags)))
  const movie = box(
    'moov',
    box('mvhd', uint32(0, 0, 0, 600, 2400)),
    about,
    track('vide', 'hvc1'),
    track('soun', 'ac-3'),
  )
  return Buffer.concat([box('ftyp', 'isom'), box('mdat', Buffer.alloc(100_000)), movie])
}

/** The headers of a picture of 64 by 48, turned to the right. As an iPhone's, it is made of tiles of another size. */
export function heicOf(exif: Buffer) {
  const start = Buffer.concat([box('ftyp', 'heic'), box('mdat', uint32(6), 'Exif\0\0', exif)])
  const properties = [
    box('ispe', uint32(0, 512, 512)),
    box('ispe', uint32(0, 64, 48)),
    box('irot', Buffer.of(3)),
  ]
  const meta = box(
    'meta',
    uint32(0),
    box('pitm', uint32(0), Buffer.of(0, 2)),
    box('iinf', uint32(0), Buffer.of(0, 1), box('infe', uint32(2 << 24, 3 << 16), 'Exif')),
    box('iloc', uint32(0), Buffer.of(0x44, 0, 0, 1, 0, 3, 0, 0, 0, 1), uint32(20, exif.length + 10)),
    box(
      'iprp',
      box('ipco', ...properties),
      box('ipma', uint32(0, 2), Buffer.of(0, 1, 1, 1, 0, 2, 2, 2, 0x83)),
    ),
  )
  return Buffer.concat([start, meta])
}
