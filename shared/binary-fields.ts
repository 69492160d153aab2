import { fromHex, toHex } from '@exodus/bytes/hex.js'
import { z } from 'zod'

export const MAX_FILE_BYTES = 2 ** 40
const MAX_NAME_LENGTH = 1024

export function bytesField(min: number, max = min): z.ZodType<Uint8Array, Uint8Array> {
  return z.custom<Uint8Array>(
    (value) => value instanceof Uint8Array && value.length >= min && value.length <= max,
  )
}

/** Raw bytes in links and peer messages, lower-case hex in the program. */
export function hexField(length: number): z.ZodType<string, Uint8Array> {
  return z.codec(bytesField(length), z.string(), {
    decode: (bytes) => toHex(bytes),
    encode: (hex) => fromHex(hex),
  })
}

export const idField = hexField(32)
export const sizeField = z.int().nonnegative()
export const kindField = z.enum(['file', 'folder'])
export const nameField = z.string().min(1).max(MAX_NAME_LENGTH)
export const peerIdField = z.string().regex(/^12D3KooW[1-9A-HJ-NP-Za-km-z]{44}$/)
export const addressField = z.string().max(300)
export const itemField = z.object({ kind: kindField, id: idField, size: sizeField, name: nameField })
