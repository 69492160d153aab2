import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import type { NewEntry } from '../file/list-writer.ts'
import { LIST_SPAN } from '../file/schema.ts'
import { MAX_BATCH_ENTRIES, MAX_TOMBSTONES, MAX_UNPACKED_BYTES } from './bounds.ts'
import { checkDetails, isTime } from './check-details.ts'

const ID = /^[0-9a-f]{64}$/
const CHUNK_BYTES = 2 ** 17
const NEWLINE = 10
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
  files, version, json_quote(name), modified_at, added_at, edited_at, coalesce(details, 'null')), ']')`

export function pack(removed: number[], entries: string[]): Uint8Array {
  if (removed.length + entries.length === 0) return new Uint8Array()
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1 }
  return brotliCompressSync([`[${removed.join()}]`, ...entries].join('\n'), {
    params,
    chunkSize: CHUNK_BYTES,
  })
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0
const isNumber = (value: unknown): boolean => isCount(value) && (value as number) < LIST_SPAN

function malformed(cause?: unknown): never {
  throw new Error('A batch of the catalogue is malformed', { cause })
}

function orMalformed<Result>(read: () => Result): Result {
  try {
    return read()
  } catch (cause) {
    // Its message can quote the member's text, which could then pass for SQLite's report of damage.
    return malformed((cause as Error).name)
  }
}

const parse = (line: string): unknown => orMalformed(() => JSON.parse(line))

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
  number,
  unknown,
]

function entryFrom(row: unknown): NewEntry {
  if (!Array.isArray(row)) malformed()
  const [
    number,
    parent,
    seq,
    isFolder,
    id,
    size,
    files,
    version,
    name,
    modifiedAt,
    addedAt,
    editedAt,
    details,
  ] = row as Packed
  const hasNumbers = isNumber(number) && isNumber(parent) && parent < number && isCount(seq)
  const hasCounts = isCount(size) && isCount(files) && isCount(version)
  const hasTimes = isTime(modifiedAt) && isTime(addedAt) && isTime(editedAt)
  const hasTexts = typeof id === 'string' && ID.test(id) && typeof name === 'string' && NAME.test(name)
  if (!hasNumbers || !hasCounts || !hasTimes || !hasTexts) malformed()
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
    editedAt,
    details: checkDetails(details),
  }
}

/** One at a time, since a whole batch of objects would outlive the young heap, and double the work of collecting. */
function* entriesFrom(text: Buffer, ends: number[], { after, last }: Batch): Generator<NewEntry> {
  let before = after
  for (let line = 1; line < ends.length; line++) {
    const entry = entryFrom(parse(text.toString('utf8', ends[line - 1], ends[line])))
    if (entry.number <= before || entry.number > (last ?? Infinity)) malformed()
    before = entry.number
    yield entry
  }
}

interface Unpacked {
  readonly removed: number[]
  /** Throws at one that is malformed, out of order, or outside the numbers that the batch covers. */
  readonly entries: Iterable<NewEntry>
  readonly count: number
  readonly bytes: number
}

export function unpack(batch: Batch): Unpacked {
  const { packed, after, last } = batch
  if (last !== null && last <= after) malformed()
  if (packed.length === 0) return { removed: [], entries: [], count: 0, bytes: 0 }
  const text = orMalformed(() =>
    brotliDecompressSync(packed, { maxOutputLength: MAX_UNPACKED_BYTES, chunkSize: CHUNK_BYTES }),
  )
  const ends: number[] = []
  for (let end = text.indexOf(NEWLINE); end >= 0; end = text.indexOf(NEWLINE, end + 1))
    if (ends.push(end) > MAX_BATCH_ENTRIES) malformed()
  ends.push(text.length)
  const removed = parse(text.toString('utf8', 0, ends[0]))
  if (!Array.isArray(removed) || removed.length > MAX_TOMBSTONES || !removed.every(isNumber)) malformed()
  return { removed, entries: entriesFrom(text, ends, batch), count: ends.length - 1, bytes: text.length }
}
