import type { Bytes } from '../bytes.ts'

/** A part of an MP4, HEIF or RIFF file. `start` and `end` bound what it holds. */
export interface Box {
  readonly type: string
  readonly start: number
  readonly end: number
}

const MAX_BOXES = 4096
const MAX_BOX_BYTES = 1e6

export const wholeOf = (file: Bytes): Box => ({ type: '', start: 0, end: file.size })

/** The boxes of ISO's media file format in `parent`, after `skip` bytes. Only their headers are read. */
export function* boxesIn(file: Bytes, parent: Box | undefined, skip = 0): Generator<Box, undefined> {
  if (!parent) return
  for (let at = parent.start + skip, count = 0; at + 8 <= parent.end && count < MAX_BOXES; count++) {
    const head = file.read(at, 16)
    const short = head.readUInt32BE(0)
    const size = short === 1 ? Number(head.readBigUInt64BE(8)) : short || parent.end - at
    if (size < 8) return
    const type = head.toString('latin1', 4, 8)
    yield { type, start: at + (short === 1 ? 16 : 8), end: Math.min(parent.end, at + size) }
    at += size
  }
}

export function boxAt(file: Bytes, parent: Box | undefined, ...path: string[]): Box | undefined {
  return path.reduce((box, name) => boxesIn(file, box).find(({ type }) => type === name), parent)
}

/** The chunks of a WebP or AVI file, or of a list in one. A list goes by its own name. */
export function* chunksIn(file: Bytes, parent: Box | undefined, skip = 0): Generator<Box, undefined> {
  if (!parent) return
  for (let at = parent.start + skip, count = 0; at + 8 <= parent.end && count < MAX_BOXES; count++) {
    const head = file.read(at, 12)
    const size = head.readUInt32LE(4)
    const isList = head.toString('latin1', 0, 4) === 'LIST'
    const type = isList ? head.toString('latin1', 8) : head.toString('latin1', 0, 4)
    yield { type, start: at + (isList ? 12 : 8), end: Math.min(parent.end, at + 8 + size) }
    at += 8 + size + (size % 2)
  }
}

/** Empty for a box that is missing. */
export function contentOf(file: Bytes, box: Box | undefined, maxBytes = MAX_BOX_BYTES): Buffer {
  return box ? file.read(box.start, Math.max(0, Math.min(maxBytes, box.end - box.start))) : Buffer.alloc(0)
}
