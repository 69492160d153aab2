import { fs } from '../lib/files/user-fs.ts'

/** A file that is read in parts. */
export interface Bytes {
  readonly size: number
  /** Fewer bytes come at the file's end. */
  read(at: number, length: number): Buffer
}

const WINDOW_BYTES = 65_536

export const damaged = (cause?: unknown): Error => new Error('it is damaged', { cause })
export const locked = (): Error => new Error('it is protected by a password')
export const unpacksTooMuch = (cause?: unknown): Error => new Error('it unpacks to too much data', { cause })

/** The disk's fault, and not the file's. */
export const isSystemError = (error: unknown): boolean => error instanceof Error && 'syscall' in error

export function inMemory(bytes: Uint8Array): Bytes {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  return { size: buffer.length, read: (at, length) => buffer.subarray(at, at + length) }
}

export async function withFile<Result>(
  path: string,
  work: (file: Bytes) => Result | Promise<Result>,
): Promise<Result> {
  const fd = fs.openSync(path, 'r')
  try {
    const { size } = fs.fstatSync(fd)
    // Parsers read a few bytes at a time.
    let window: Buffer = Buffer.alloc(0)
    let start = 0
    const read = (at: number, length: number): Buffer => {
      if (!(at >= 0 && at < size)) return Buffer.alloc(0)
      const end = Math.min(size, at + length)
      if (at < start || end > start + window.length) {
        const buffer = Buffer.allocUnsafe(Math.min(size - at, Math.max(length, WINDOW_BYTES)))
        window = buffer.subarray(0, fs.readSync(fd, buffer, 0, buffer.length, at))
        start = at
      }
      return window.subarray(at - start, end - start)
    }
    return await work({ size, read })
  } finally {
    fs.closeSync(fd)
  }
}

export function readWhole(file: Bytes, maxBytes: number): Buffer {
  if (file.size > maxBytes) throw new Error(`it is larger than ${maxBytes / 1e6} MB`)
  return file.read(0, file.size)
}

/** Bytes as text, to compare with a format's signature. */
export function signatureAt(file: Bytes, at: number, length = 4): string {
  return file.read(at, length).toString('latin1')
}

/** A reader that runs past the end of what it was given, or out of stack, has met a damaged file. */
export function explained(error: unknown): never {
  throw error instanceof RangeError ? damaged(error) : error
}
