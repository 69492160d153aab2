import { createCipheriv, hash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'

export const MIB = 2 ** 20

/** Bytes that look random and are the same for the same seed. */
export function noise(length: number, seed = 'seed') {
  const cipher = createCipheriv('aes-256-ctr', hash('sha256', seed, 'buffer'), Buffer.alloc(16))
  return cipher.update(Buffer.alloc(length))
}

export const digest = (content: string | Uint8Array) => hash('sha256', content)

/** Every file below a folder, hidden ones too, as its digest: a failed comparison then prints little. */
export function digestsIn(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )
  const paths = files.map(({ parentPath, name }) => join(parentPath, name))
  return Object.fromEntries(paths.map((path) => [relative(folder, path), digest(readFileSync(path))]))
}

export function digestsOf(files: Record<string, string | Uint8Array>) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [path, digest(content)]))
}

/** A FLAC file of three minutes with tags and no sound. */
export function flac(tags: Record<string, string>) {
  const sized = (text: string) => {
    const length = Buffer.alloc(4)
    length.writeUInt32LE(Buffer.byteLength(text))
    return Buffer.concat([length, Buffer.from(text)])
  }
  const block = (type: number, body: Buffer) =>
    Buffer.concat([Buffer.of(type, 0, body.length >> 8, body.length & 255), body])
  const stream = Buffer.alloc(34)
  stream.writeBigUInt64BE((44_100n << 44n) | (1n << 41n) | (15n << 36n) | (44_100n * 180n), 10)
  const comments = Object.entries(tags).map(([key, value]) => sized(`${key}=${value}`))
  const list = Buffer.concat([sized(''), Buffer.of(comments.length, 0, 0, 0), ...comments])
  return Buffer.concat([Buffer.from('fLaC'), block(0, stream), block(0x84, list), noise(45_000)])
}
