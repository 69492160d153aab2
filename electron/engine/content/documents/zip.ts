import { inflateRawSync } from 'node:zlib'
import { codeOf } from '../../../../shared/errors.ts'
import { damaged, locked, signatureAt, unpacksTooMuch, type Bytes } from '../bytes.ts'

const MAX_UNPACKED_BYTES = 100e6
const MAX_DIRECTORY_BYTES = 16e6
/** The last record, with the longest comment. */
const END_BYTES = 22 + 65_535
const IN_ZIP64 = 0xffffffff
/** How Office's older container starts. */
export const COMPOUND_FILE = '\xd0\xcf\x11\xe0'

interface Entry {
  readonly isLocked: boolean
  readonly isStored: boolean
  readonly size: number
  readonly packedSize: number
  readonly at: number
}

const keyOf = (path: string): string => path.replaceAll('\\', '/').normalize().toLowerCase()

function readDirectory(file: Bytes): Buffer {
  const tail = file.read(Math.max(0, file.size - END_BYTES), END_BYTES)
  const end = tail.lastIndexOf('PK\x05\x06')
  if (end < 0) throw damaged()
  let [size, at] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)]
  if (end >= 20 && tail.toString('latin1', end - 20, end - 16) === 'PK\x06\x07') {
    const record = file.read(Number(tail.readBigUInt64LE(end - 12)), 56)
    size = Number(record.readBigUInt64LE(40))
    at = Number(record.readBigUInt64LE(48))
  }
  if (size > MAX_DIRECTORY_BYTES) throw new Error('it holds too many files')
  return file.read(at, size)
}

function* entriesIn(directory: Buffer): Generator<[string, Entry]> {
  for (let at = 0; at + 46 <= directory.length;) {
    const nameEnd = at + 46 + directory.readUInt16LE(at + 28)
    const extra = directory.subarray(nameEnd, nameEnd + directory.readUInt16LE(at + 30))
    // Numbers that do not fit are in the extra field of type 1, one after another.
    let field = 0
    while (field + 4 <= extra.length && extra.readUInt16LE(field) !== 1)
      field += 4 + extra.readUInt16LE(field + 2)
    let wide = 0
    const number = (offset: number): number => {
      const value = directory.readUInt32LE(at + offset)
      return value === IN_ZIP64 ? Number(extra.readBigUInt64LE(field + 4 + 8 * wide++)) : value
    }
    const entry = {
      isLocked: (directory.readUInt16LE(at + 8) & 1) === 1,
      isStored: directory.readUInt16LE(at + 10) === 0,
      size: number(24),
      packedSize: number(20),
      at: number(42),
    }
    yield [keyOf(directory.toString('utf8', at + 46, nameEnd)), entry]
    at = nameEnd + extra.length + directory.readUInt16LE(at + 32)
  }
}

/** The path that `href` names, seen from the file at `from`. */
export function pathFrom(from: string, href: string): string {
  const path = URL.parse(href, `zip:/${encodeURI(from.toWellFormed())}`)?.pathname.slice(1) ?? ''
  return path.replace(/(%[\da-f]{2})+/gi, (escaped) =>
    Buffer.from(escaped.replaceAll('%', ''), 'hex').toString(),
  )
}

/** Unpacks only the files that are asked for, so the film in a slide show is never read. */
export class Zip {
  readonly #file: Bytes
  readonly #entries: Map<string, Entry>
  #bytesLeft = MAX_UNPACKED_BYTES

  constructor(file: Bytes) {
    // Office puts a file with a password into its older container.
    if (signatureAt(file, 0) === COMPOUND_FILE) throw locked()
    this.#file = file
    this.#entries = new Map(entriesIn(readDirectory(file)))
  }

  has(path: string): boolean {
    return this.#entries.has(keyOf(path))
  }

  /** Undefined for a file that is missing, or larger than `maxBytes`. */
  read(path: string, maxBytes = Infinity): Buffer | undefined {
    const entry = this.#entries.get(keyOf(path))
    if (!entry || entry.size > maxBytes) return undefined
    if (entry.isLocked) throw locked()
    this.#bytesLeft -= Math.max(entry.size, entry.packedSize)
    if (this.#bytesLeft < 0) throw unpacksTooMuch()
    const header = this.#file.read(entry.at, 30)
    const packed = this.#file.read(
      entry.at + 30 + header.readUInt16LE(26) + header.readUInt16LE(28),
      entry.packedSize,
    )
    try {
      const room = entry.size + 64
      return entry.isStored ? packed : inflateRawSync(packed, { maxOutputLength: room, chunkSize: room })
    } catch (cause) {
      throw codeOf(cause) === 'ERR_BUFFER_TOO_LARGE' ? unpacksTooMuch(cause) : damaged(cause)
    }
  }
}
