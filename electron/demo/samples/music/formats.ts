import { SAMPLE_RATE } from './tune.ts'

const FLAC_BLOCK = 4096
const FRONT_COVER = 3

export type Tags = Record<'title' | 'artist' | 'album' | 'genre' | 'date' | 'tracknumber', string>

const RIFF_TAGS: Tags = {
  title: 'INAM',
  artist: 'IART',
  album: 'IPRD',
  genre: 'IGNR',
  date: 'ICRD',
  tracknumber: 'ITRK',
}

function bigEndian(value: number, bytes = 4): Buffer {
  const buffer = Buffer.alloc(bytes)
  buffer.writeUIntBE(value, 0, bytes)
  return buffer
}

const littleEndian = (value: number, bytes = 4): Buffer => bigEndian(value, bytes).reverse()
const join = (...parts: (Uint8Array | string)[]): Buffer =>
  Buffer.concat(parts.map((part) => Buffer.from(part)))
const bytesOf = (samples: Int16Array): Buffer => Buffer.from(samples.slice().buffer)

/** Returns a function that appends this CRC to its bytes. */
function crcOf(bits: number, polynomial: number): (bytes: Buffer) => Buffer {
  const mask = 2 ** bits - 1
  const table = new Uint16Array(256).map((_, byte) => {
    let crc = byte << (bits - 8)
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc >> (bits - 1) ? polynomial : 0)) & mask
    return crc
  })
  return (bytes) => {
    let crc = 0
    for (let at = 0; at < bytes.length; at++)
      crc = ((crc << 8) & mask) ^ table[(crc >> (bits - 8)) ^ bytes[at]!]!
    return join(bytes, bigEndian(crc, bits / 8))
  }
}
const withCrc8 = crcOf(8, 0x07)
const withCrc16 = crcOf(16, 0x8005)

function flacFrame(samples: Int16Array, number: number): Buffer {
  // The sync code; the length and the rate follow; one channel of 16 bits. The number is coded as UTF-8 is.
  // The rate may be left to the stream's header, but Chromium then fails at the last frame.
  const header = join(
    Buffer.of(0xff, 0xf8, 0x7d, 0x08),
    String.fromCodePoint(number),
    bigEndian(samples.length - 1, 2),
    bigEndian(SAMPLE_RATE, 2),
  )
  const verbatim = Buffer.of(0x02)
  return withCrc16(join(withCrc8(header), verbatim, bytesOf(samples).swap16()))
}

/** A FLAC file (RFC 9639) that stores its samples uncompressed. `cover` is a JPEG. */
export function flac(samples: Int16Array, tags: Tags, cover: Buffer): Buffer {
  const block = (type: number, body: Buffer): Buffer => join(Buffer.of(type), bigEndian(body.length, 3), body)
  const streamInfo = Buffer.alloc(34)
  streamInfo.fill(bigEndian(FLAC_BLOCK, 2), 0, 4)
  streamInfo.writeUInt32BE((SAMPLE_RATE << 12) | (15 << 4), 10) // One channel of 16 bits.
  streamInfo.writeUInt32BE(samples.length, 14)
  const comments = Object.entries(tags).map(([name, value]) => Buffer.from(`${name.toUpperCase()}=${value}`))
  const picture = join(
    bigEndian(FRONT_COVER),
    bigEndian(10),
    'image/jpeg',
    Buffer.alloc(20),
    bigEndian(cover.length),
    cover,
  )
  return join(
    'fLaC',
    block(0, streamInfo),
    block(
      4,
      join(
        littleEndian(0),
        littleEndian(comments.length),
        ...comments.flatMap((text) => [littleEndian(text.length), text]),
      ),
    ),
    block(0x80 | 6, picture), // The high bit marks the last block.
    ...Array.from({ length: Math.ceil(samples.length / FLAC_BLOCK) }, (_, number) =>
      flacFrame(samples.subarray(number * FLAC_BLOCK, (number + 1) * FLAC_BLOCK), number),
    ),
  )
}

/** A WAV file, whose tags must be ASCII. */
export function wav(samples: Int16Array, tags: Partial<Tags> = {}): Buffer {
  const chunk = (id: string, body: Buffer): Buffer =>
    join(id, littleEndian(body.length), body, Buffer.alloc(body.length % 2))
  // PCM, one channel, samples and bytes a second, bytes and bits a sample.
  const format = join(
    Buffer.of(1, 0, 1, 0),
    littleEndian(SAMPLE_RATE),
    littleEndian(SAMPLE_RATE * 2),
    Buffer.of(2, 0, 16, 0),
  )
  const info = Object.entries(tags).map(([name, value]) =>
    chunk(RIFF_TAGS[name as keyof Tags], join(value, '\0')),
  )
  return chunk(
    'RIFF',
    join(
      'WAVE',
      chunk('fmt ', format),
      chunk('LIST', join('INFO', ...info)),
      chunk('data', bytesOf(samples)),
    ),
  )
}
