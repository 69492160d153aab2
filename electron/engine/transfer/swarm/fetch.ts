import { hashInLayer, PIECE_BYTES, pieceCount, pieceLength } from '../../lib/merkle.ts'
import { toHex } from '../../lib/hex.ts'
import { Picker } from './picker.ts'
import type { Pull, RangeRequest } from './pull.ts'
import type { FileRow } from '../schema.ts'
import type { Layout } from '../disk/temporary-file.ts'
import type { Aside, PieceWrite } from '../disk/writing.worker.ts'

/** The most zeros that one write may cost on a drive that keeps no holes. Requests under way differ by less. */
const MAX_GAP_BYTES = 48 * PIECE_BYTES

/** The download that a fetch belongs to. */
export interface FetchOwner {
  readonly name: string
  readonly priority: number
  readonly isPrivate: boolean
  /** Whom to ask who holds its files. */
  peersToAsk(): string[]
  /** Called as bytes arrive, since a whole piece can take a slow link many seconds. */
  onData(bytes: number, peerId: string): void
  onPiece(bytes: number, peerId: string): void
  /** `waiting`: no member who is online has what is missing. */
  onEnd(fetch: Fetch, outcome: 'whole' | 'waiting' | Error): void
}

export interface PieceRequest extends RangeRequest {
  readonly fetch: Fetch
  readonly piece: number
  /** Whether the end game has asked another peer for it too. */
  isDuplicated: boolean
}

export type PiecePull = Pull<PieceRequest>

export function contentKey(id: Uint8Array, size: number): string {
  return `${toHex(id)}:${size}`
}

/** One file on its way into its temporary file. */
export class Fetch {
  readonly file: FileRow
  readonly owner: FetchOwner
  readonly temporary: string
  picker: Picker
  /** Known from the start for a file of one piece, whose id is its only hash. */
  layer: Uint8Array | undefined
  /** How many peers have yet to say whether they hold it. */
  lookups = 0
  askedForLayer: Set<string> | undefined
  bytesHeld = 0
  /** Whether its temporary file holds data of an earlier version that could not be checked yet. */
  hasUncheckedData = false
  modifiedAt: number | undefined
  bytesUnflushed = 0
  /** Peers whose bytes for this file were wrong. */
  distrusted: Set<string> | undefined
  /** The piece at which each reader stands. */
  readers: Map<object, number> | undefined
  /** How long the temporary file is known to be, and how long the writes under way will make it. */
  #length = 0
  #reach = 0
  #aside: Set<number> | undefined

  constructor(file: FileRow, owner: FetchOwner, temporary: string) {
    this.file = file
    this.owner = owner
    this.temporary = temporary
    this.modifiedAt = file.modified_at ?? undefined
    this.picker = new Picker(pieceCount(file.size))
    this.layer = file.size <= PIECE_BYTES ? file.id : undefined
  }

  get name(): string {
    return this.file.source.split('/').at(-1) || this.owner.name
  }

  get aside(): Aside | undefined {
    return this.#aside && { pieces: [...this.#aside], length: this.#length }
  }

  /** Starts afresh on this temporary file. What it holds is counted by `verified`. */
  start({ grows, length, aside }: Layout): void {
    this.picker = new Picker(this.picker.count, { isInOrder: grows })
    this.bytesHeld = 0
    this.#length = this.#reach = length
    this.#aside = aside.length > 0 ? new Set(aside) : undefined
  }

  requestOf(piece: number): PieceRequest {
    const { file } = this
    const length = pieceLength(file.size, piece)
    return { fetch: this, piece, file, offset: piece * PIECE_BYTES, length, isDuplicated: false }
  }

  /** Decides where an arrived piece goes. */
  writeOf(piece: number, data: Uint8Array): PieceWrite {
    const offset = piece * PIECE_BYTES
    // Readers look aside first, so a piece that has a file there, even a damaged one, is written there again.
    const isAside = offset > this.#reach + MAX_GAP_BYTES || (this.#aside?.has(piece) ?? false)
    if (isAside) (this.#aside ??= new Set()).add(piece)
    else this.#reach = Math.max(this.#reach, offset + data.length)
    // A copy, so that sending it to a thread does not send the whole layer.
    const hash = new Uint8Array(hashInLayer(this.layer as Uint8Array, piece))
    return { path: this.temporary, size: this.file.size, piece, data, hash, length: this.#length, isAside }
  }

  /** Returns the piece's length. */
  verified(piece: number): number {
    const length = pieceLength(this.file.size, piece)
    if (!this.picker.has(piece)) this.bytesHeld += length
    if (!this.#aside?.has(piece)) this.#length = Math.max(this.#length, piece * PIECE_BYTES + length)
    this.picker.verified(piece)
    return length
  }
}
