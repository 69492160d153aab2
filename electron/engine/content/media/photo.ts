import { damaged, signatureAt, type Bytes } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import { chunksIn, contentOf, wholeOf } from './boxes.ts'
import { readExif, type Exif } from './exif.ts'
import { readHeif } from './heif.ts'

const MAX_SEGMENTS = 4096
const EXIF_PREFIX = 'Exif\0\0'

const exifAt = (file: Bytes, at: number): Exif =>
  readExif(file, signatureAt(file, at, 6) === EXIF_PREFIX ? at + 6 : at)

function readJpeg(file: Bytes): Exif {
  let exif: Exif | undefined
  for (let at = 2, count = 0; count < MAX_SEGMENTS; count++) {
    const head = file.read(at, 10)
    const marker = head.readUInt8(1)
    if (head[0] !== 0xff || marker === 0xff) {
      at++
      continue
    }
    const startsFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)
    if (startsFrame) return { ...exif, height: head.readUInt16BE(5), width: head.readUInt16BE(7) }
    if (marker === 0xe1 && head.toString('latin1', 4) === EXIF_PREFIX) exif ??= exifAt(file, at + 4)
    at += 2 + head.readUInt16BE(2)
  }
  throw damaged()
}

function readPng(file: Bytes): Exif {
  const header = file.read(16, 8)
  const size = { width: header.readUInt32BE(0), height: header.readUInt32BE(4) }
  for (let at = 8, count = 0; at + 8 <= file.size && count < MAX_SEGMENTS; count++) {
    const type = signatureAt(file, at + 4)
    if (type === 'eXIf') return { ...exifAt(file, at + 8), ...size }
    if (type === 'IDAT') break
    at += 12 + file.read(at, 4).readUInt32BE()
  }
  return size
}

function readWebp(file: Bytes): Exif {
  const chunks = chunksIn(file, wholeOf(file), 12)
  const first = chunks.next().value
  const head = contentOf(file, first, 10)
  if (first?.type === 'VP8 ')
    return { width: head.readUInt16LE(6) & 0x3fff, height: head.readUInt16LE(8) & 0x3fff }
  if (first?.type === 'VP8L') {
    const bits = head.readUInt32LE(1)
    return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 }
  }
  const exif = chunks.find(({ type }) => type === 'EXIF')
  return {
    ...(exif && exifAt(file, exif.start)),
    width: head.readUIntLE(4, 3) + 1,
    height: head.readUIntLE(7, 3) + 1,
  }
}

function readGif(file: Bytes): Exif {
  return { width: file.read(6, 2).readUInt16LE(), height: file.read(8, 2).readUInt16LE() }
}

function readBmp(file: Bytes): Exif {
  return { width: file.read(18, 4).readInt32LE(), height: Math.abs(file.read(22, 4).readInt32LE()) }
}

/** By their first bytes, since phones and browsers save pictures under the wrong ending. */
const FORMATS: [name: string, signature: RegExp, read: (file: Bytes) => Exif][] = [
  ['JPEG', /^\xff\xd8/, readJpeg],
  ['PNG', /^\x89PNG/, readPng],
  ['WebP', /^RIFF.{4}WEBP/s, readWebp],
  ['AVIF', /^.{4}ftyp.*avi[fs]/s, readHeif],
  ['HEIC', /^.{4}ftyp/s, readHeif],
  ['TIFF', /^(II|MM)/, (file) => readExif(file, 0)],
  ['GIF', /^GIF8/, readGif],
  ['BMP', /^BM/, readBmp],
]

export function readPhoto(file: Bytes, isRaw: boolean): RawDetails {
  const start = signatureAt(file, 0, 32)
  const [format, , read] = FORMATS.find(([, signature]) => signature.test(start)) ?? []
  if (!read) throw new Error('it is not a picture')
  const { takenAt, orientation = 1, width, height } = read(file)
  const isTurned = orientation > 4
  return {
    format: isRaw ? 'RAW' : format,
    takenAt,
    orientation: orientation > 1 ? orientation : undefined,
    width: isTurned ? height : width,
    height: isTurned ? width : height,
  }
}
