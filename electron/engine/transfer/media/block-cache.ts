import type { FileHandle } from 'node:fs/promises'
import { dirname } from 'node:path'
import { fs } from '../../lib/files/user-fs.ts'
import { PIECE_BYTES, pieceLength } from '../../lib/merkle.ts'

/** Four leaves of a file's tree. It takes a slow link a fraction of a second, where a piece takes a whole one. */
export const BLOCK_BYTES = 2 ** 16
const MAX_BYTES = 512 * 2 ** 20

interface Slot {
  readonly number: number
  readonly length: number
}

/**
 * The verified blocks of previews, in the slots of one file; the least recently read go first. Which block is where is
 * known only in memory, so nothing says after a restart what was looked at.
 */
export class BlockCache {
  maxBytes = MAX_BYTES
  readonly #path: string
  /** By content, then by block. */
  readonly #files = new Map<string, Map<number, Slot>>()
  readonly #byAge = new Map<Slot, { content: string; block: number }>()
  readonly #free: number[] = []
  #slots = 0
  #handle: Promise<FileHandle> | undefined
  #isClosed = false

  constructor(path: string) {
    this.#path = path
  }

  hasAny(content: string): boolean {
    return this.#files.has(content)
  }

  has(content: string, block: number): boolean {
    return this.#files.get(content)?.has(block) ?? false
  }

  async get(content: string, block: number): Promise<Uint8Array | undefined> {
    const slot = this.#files.get(content)?.get(block)
    if (!slot) return undefined
    this.#byAge.delete(slot)
    this.#byAge.set(slot, { content, block })
    const data = Buffer.allocUnsafeSlow(slot.length)
    const { bytesRead } = await (await this.#open()).read(data, 0, slot.length, slot.number * BLOCK_BYTES)
    if (bytesRead < slot.length) this.#evict(slot)
    // The slot may have gone to another block during the read.
    return this.#byAge.has(slot) ? data : undefined
  }

  /** A piece, if all its blocks are here. */
  async piece(content: string, size: number, piece: number): Promise<Uint8Array | undefined> {
    const first = (piece * PIECE_BYTES) / BLOCK_BYTES
    const blocks = Array.from(
      { length: Math.ceil(pieceLength(size, piece) / BLOCK_BYTES) },
      (_, at) => first + at,
    )
    if (!blocks.every((block) => this.has(content, block))) return undefined
    const found = await Promise.all(blocks.map((block) => this.get(content, block)))
    return found.every((data) => data !== undefined) ? Buffer.concat(found) : undefined
  }

  async put(content: string, block: number, data: Uint8Array): Promise<void> {
    const [oldest] = this.#byAge.keys()
    if (oldest && this.#free.length === 0 && this.#slots * BLOCK_BYTES >= this.maxBytes) this.#evict(oldest)
    const slot = { number: this.#free.pop() ?? this.#slots++, length: data.length }
    let isStored = false
    try {
      const handle = await this.#open()
      for (let done = 0; done < data.length;)
        done += (await handle.write(data, done, data.length - done, slot.number * BLOCK_BYTES + done))
          .bytesWritten
      isStored = !this.has(content, block)
    } finally {
      if (!isStored) this.#free.push(slot.number)
    }
    if (!isStored) return
    this.#files.set(content, (this.#files.get(content) ?? new Map<number, Slot>()).set(block, slot))
    this.#byAge.set(slot, { content, block })
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#handle?.then((handle) => handle.close()).catch(() => {})
  }

  #evict(slot: Slot): void {
    const held = this.#byAge.get(slot)
    if (!held) return
    const blocks = this.#files.get(held.content)!
    blocks.delete(held.block)
    if (blocks.size === 0) this.#files.delete(held.content)
    this.#byAge.delete(slot)
    this.#free.push(slot.number)
  }

  #open(): Promise<FileHandle> {
    if (this.#isClosed) throw new Error('The preview cache is closed')
    return (this.#handle ??= fs.promises
      .mkdir(dirname(this.#path), { recursive: true, mode: 0o700 })
      .then(() => fs.promises.open(this.#path, 'w+', 0o600))
      .catch((error: unknown) => {
        this.#handle = undefined
        throw error
      }))
  }
}
