import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import type { NewEntry } from '../file/list-writer.ts'
import { LIST_SPAN } from '../file/schema.ts'
import { MAX_BATCH_ENTRIES, MAX_TOMBSTONES, MAX_UNPACKED_BYTES } from './bounds.ts'
import { checkDetails, isTime } from './check-details.ts'

const ID = /^[0-9a-f]{64}$/
const NAME = /^[^/\0]{1,1024}$/

/** One answer to a pull. */
export interface Batch {
  readonly epoch: number
  readonly head: number
  /** As asked, or both 0 where the owner cannot tell what the asker has. */
  readonly since: number
  readonly after: number
  /** The highest number that it covers, or null at the end of the pass. */
  readonly last: number | null
  /** Of the owner's whole list at `head`. */
  readonly entries: number
  readonly bytes: number
  readonly checksum: number
  /** Empty if it has neither entries nor removals. */
  readonly packed: Uint8Array
}

/** An entry of the own list as JSON, in the order that `entryFrom` reads. */
export const PACKED_ENTRY = `concat('[', concat_ws(',', key, parent, seq, kind = 'folder', '"' || lower(hex(id)) || '"', size,
  files, version, json_quote(name), modified_at, added_at, coalesce(details, 'null')), ']')`

export function pack(removed: number[], entries: string[]): Uint8Array {
  if (removed.length + entries.length === 0) return new Uint8Array()
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1 }
  return brotliCompressSync(`[[${removed.join()}],[${entries.join()}]]`, { params })
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0
const isNumber = (value: unknown): boolean => isCount(value) && (value as number) < LIST_SPAN

function malformed(cause?: unknown): never {
  throw new Error('A batch of the catalogue is malformed', { cause })
}

function parse(packed: Uint8Array): { removed: unknown; rows: unknown; bytes: number } {
  try {
    const text = brotliDecompressSync(packed, { maxOutputLength: MAX_UNPACKED_BYTES })
    const [removed, rows] = JSON.parse(text.toString()) as unknown[]
    return { removed, rows, bytes: text.length }
  } catch (cause) {
    // Its message can quote the member's text, which could then pass for SQLite's report of damage.
    return malformed((cause as Error).name)
  }
}

type Packed = [
  number,
  number,
  number,
  number,
  string,
  number,
  number,
  number,
  string,
  number,
  number,
  unknown,
]

function entryFrom(row: unknown): NewEntry {
  if (!Array.isArray(row)) malformed()
  const [number, parent, seq, isFolder, id, size, files, version, name, modifiedAt, addedAt, details] =
    row as Packed
  const hasNumbers = isNumber(number) && isNumber(parent) && parent < number && isCount(seq)
  const hasCounts =
    isCount(size) && isCount(files) && isCount(version) && isTime(modifiedAt) && isTime(addedAt)
  const hasTexts = typeof id === 'string' && ID.test(id) && typeof name === 'string' && NAME.test(name)
  if (!hasNumbers || !hasCounts || !hasTexts) malformed()
  return {
    number,
    parent,
    seq,
    kind: isFolder ? 'folder' : 'file',
    id,
    size,
    files: isFolder ? files : 1,
    version,
    name: name.toWellFormed(),
    modifiedAt,
    addedAt,
    details: checkDetails(details),
  }
}

/** Throws unless its entries are well formed, in order, and within the numbers that the batch covers. */
export function unpack({ packed, after, last }: Batch): {
  removed: number[]
  entries: NewEntry[]
  bytes: number
} {
  if (last !== null && last <= after) malformed()
  if (packed.length === 0) return { removed: [], entries: [], bytes: 0 }
  const { removed, rows, bytes } = parse(packed)
  if (!Array.isArray(removed) || removed.length > MAX_TOMBSTONES || !removed.every(isNumber)) malformed()
  if (!Array.isArray(rows) || rows.length > MAX_BATCH_ENTRIES) malformed()
  const entries = rows.map(entryFrom)
  const isInOrder = entries.every(({ number }, at) => number > (entries[at - 1]?.number ?? after))
  if (!isInOrder || (entries.at(-1)?.number ?? 0) > (last ?? Infinity)) malformed()
  return { removed, entries, bytes }
}
