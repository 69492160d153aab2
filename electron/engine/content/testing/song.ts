const FRAMES = {
  title: 'TIT2',
  artist: 'TPE1',
  albumArtist: 'TPE2',
  album: 'TALB',
  composer: 'TCOM',
  genre: 'TCON',
  year: 'TDRC',
  track: 'TRCK',
  disc: 'TPOS',
  compilation: 'TCMP',
}

/** Bytes go into a frame marked as Latin-1, whatever they hold. */
type Tags = Partial<Record<keyof typeof FRAMES, string | number | string[] | Uint8Array>>

const uint32 = (size: number, bits: number) =>
  Buffer.from([3, 2, 1, 0].map((place) => (size >> (place * bits)) & (2 ** bits - 1)))

/** A silent MP3 of 32 kbit/s with ID3v2 tags. `cover` is a JPEG. */
export function songOf(
  tags: Tags,
  { seconds = 1, cover, version = 4 }: { seconds?: number; cover?: Uint8Array; version?: 3 | 4 } = {},
) {
  const frame = (id: string, body: Buffer) =>
    Buffer.concat([Buffer.from(id), uint32(body.length, version === 4 ? 7 : 8), Buffer.alloc(2), body])
  const frames = Object.entries(tags).map(([key, value]) => {
    const id = key === 'year' && version === 3 ? 'TYER' : FRAMES[key as keyof Tags]
    if (value instanceof Uint8Array) return frame(id, Buffer.concat([Buffer.of(0), value]))
    const text = [value].flat().join('\0')
    const body = version === 4 ? Buffer.from(text) : Buffer.from(`\ufeff${text}`, 'utf16le')
    return frame(id, Buffer.concat([Buffer.of(version === 4 ? 3 : 1), body]))
  })
  if (cover) frames.push(frame('APIC', Buffer.concat([Buffer.from('\0image/jpeg\0\x03\0'), cover])))
  const body = Buffer.concat(frames)
  // MPEG-1 layer III, 48 kHz, mono: 24 ms in 96 bytes.
  const silence = Buffer.concat([Buffer.of(0xff, 0xfb, 0x14, 0xc0), Buffer.alloc(92)])
  const sound = Buffer.alloc(96 * Math.round(seconds / 0.024), silence)
  return Buffer.concat([Buffer.from('ID3'), Buffer.of(version, 0, 0), uint32(body.length, 7), body, sound])
}
