import { damaged, locked } from '../bytes.ts'
import { MAX_DOCUMENT_CHARS } from '../content.ts'
import { decodeCodePage } from '../decode.ts'
import type { RawDetails } from '../details.ts'
import { authorsIn, realTitle } from './titles.ts'
import type { BlockWriter } from './writer.ts'

const ENTRY_BYTES = 128
/** A shorter stream lies in small sectors, inside the root's own stream. */
const SMALL_STREAM_BYTES = 4096
const SMALL_SECTOR_BYTES = 64
/** Sector numbers from here on end a chain. */
const NO_SECTOR = 0xfffffffa
const WORD_97 = 0xc1
const PROPERTIES = { codePage: 1, title: 2, author: 4, created: 12 }

const numbersIn = (bytes: Buffer): number[] =>
  Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(4 * index))

/** Joins a chain of sectors. One that leads in a circle is damage. */
function follow(
  sectors: Buffer,
  size: number,
  first: number,
  next: (at: number) => number | undefined,
): Buffer {
  const parts: Buffer[] = []
  for (let at = first; at < NO_SECTOR; at = next(at) ?? NO_SECTOR)
    if (parts.push(sectors.subarray(at * size, (at + 1) * size)) > sectors.length / size + 1) throw damaged()
  return Buffer.concat(parts)
}

/** The streams at the top of a compound file, Office's container before 2007, by name. */
function streamsOf(file: Buffer): (name: string) => Buffer | undefined {
  const size = file.readUInt16LE(30) === 12 ? 4096 : 512
  const sectors = file.subarray(size)
  const sector = (at: number): Buffer => sectors.subarray(at * size, (at + 1) * size)
  const more = follow(sectors, size, file.readUInt32LE(68), (at) => sector(at).readUInt32LE(size - 4))
  const places = [
    ...numbersIn(file.subarray(76, 512)),
    ...numbersIn(more).filter((_, at) => (4 * at + 4) % size),
  ]
  const table = numbersIn(Buffer.concat(places.slice(0, (4 * sectors.length) / size ** 2 + 1).map(sector)))
  const large = (first: number): Buffer => follow(sectors, size, first, (at) => table[at])
  const directory = large(file.readUInt32LE(48))
  const smallTable = numbersIn(large(file.readUInt32LE(60)))
  const smallSectors = large(directory.readUInt32LE(116))
  // The root's children, and not those of a document inside this one. Each names two more.
  const children = new Set([directory.readUInt32LE(76)])
  const entries = new Map<string, Buffer>()
  for (const child of children) {
    if (child >= NO_SECTOR) continue
    const entry = directory.subarray(child * ENTRY_BYTES, (child + 1) * ENTRY_BYTES)
    children.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72))
    entries.set(entry.toString('utf16le', 0, entry.readUInt16LE(64) - 2), entry)
  }
  return (name) => {
    const entry = entries.get(name)
    if (!entry) return undefined
    const [first, length] = [entry.readUInt32LE(116), entry.readUInt32LE(120)]
    return length < SMALL_STREAM_BYTES
      ? follow(smallSectors, SMALL_SECTOR_BYTES, first, (at) => smallTable[at])
      : large(first)
  }
}

/** The text lies in pieces, each of one or two bytes a character, which a table lists in their order. */
function textOf(document: Buffer, table: Buffer): string {
  let at = document.readUInt32LE(0x1a2)
  while (table[at] === 1) at += 3 + table.readUInt16LE(at + 1)
  const count = (table.readUInt32LE(at + 1) - 4) / 12
  const list = table.subarray(at + 5)
  let text = ''
  for (let piece = 0; piece < count && text.length <= MAX_DOCUMENT_CHARS; piece++) {
    const length = list.readUInt32LE(4 * piece + 4) - list.readUInt32LE(4 * piece)
    const place = list.readUInt32LE(4 * (count + 1) + 8 * piece + 2)
    const narrow = (place & 0x3fffffff) / 2
    text +=
      place & 0x40000000
        ? decodeCodePage(document.subarray(narrow, narrow + length), 1252)
        : document.toString('utf16le', place, place + 2 * length)
  }
  return text
}

function summaryOf(stream: Buffer): RawDetails {
  const set = stream.subarray(stream.readUInt32LE(44))
  const pairs = numbersIn(set.subarray(8, 8 + 8 * set.readUInt32LE(4)))
  const value = (id: number): Buffer | undefined => {
    const at = pairs.findIndex((each, index) => index % 2 === 0 && each === id)
    return at < 0 ? undefined : set.subarray(pairs[at + 1]! + 4)
  }
  const text = (id: number): string | undefined => {
    const bytes = value(id)
    const codePage = value(PROPERTIES.codePage)?.readUInt16LE() ?? 1252
    return bytes && decodeCodePage(bytes.subarray(4, 4 + bytes.readUInt32LE()), codePage).split('\0')[0]
  }
  // In tenths of a microsecond since 1601.
  const created = Number(value(PROPERTIES.created)?.readBigUInt64LE()) / 1e4
  return {
    title: realTitle(text(PROPERTIES.title)),
    creators: authorsIn(text(PROPERTIES.author)),
    year: created ? new Date(Date.UTC(1601, 0) + created).getUTCFullYear() : undefined,
  }
}

/** Word 97 to 2003, as plain paragraphs. */
export function readOldWord(file: Buffer, writer: BlockWriter): RawDetails {
  const stream = streamsOf(file)
  const document = stream('WordDocument')
  if (!document) throw stream('EncryptedPackage') ? locked() : damaged()
  const flags = document.readUInt16LE(10)
  if (flags & 0x100) throw locked()
  if (document.readUInt16LE(2) < WORD_97) throw new Error('it is from a Word older than 97')
  const table = stream(flags & 0x200 ? '1Table' : '0Table')
  if (!table) throw damaged()
  /* oxlint-disable no-control-regex */
  const text = textOf(document, table)
    // A field's instructions, optional hyphens, and the places of pictures and notes.
    .replace(/\x13[^\x13-\x15]*|[\x01-\x05\x08\x14\x15\x1f]/g, '')
    .replaceAll('\x1e', '-')
    .replaceAll('\v', '\n')
  // A cell ends with the bell, and a row with another.
  for (const paragraph of text.split(/[\r\f]|\x07\x07/)) writer.paragraph(paragraph.replaceAll('\x07', '\t'))
  /* oxlint-enable no-control-regex */
  const summary = stream('\x05SummaryInformation')
  return summary ? summaryOf(summary) : {}
}
