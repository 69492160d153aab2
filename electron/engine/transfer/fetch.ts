import { hashInLayer, PIECE_BYTES, pieceCount, pieceLength } from '../shelf/merkle.ts'
import { toHex } from '../store/store.ts'
import { Picker } from './picker.ts'
import type { FileRow } from './schema.ts'

/** The download that a fetch belongs to. */
export interface FetchOwner {
  readonly name: string
  readonly priority: number
  /** Whom to ask who holds its files. */
  peersToAsk(): string[]
  /** Called as bytes arrive, since a whole piece can take a slow link many seconds. */
  onData(bytes: number, peerId: string): void
  onPiece(bytes: number, peerId: string): void
  /** `waiting`: no member who is online has what is missing. */
  onEnd(fetch: Fetch, outcome: 'whole' | 'waiting' | Error): void
}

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
  bytesUnflushed = 0
  /** Peers whose bytes for this file were wrong. */
  distrusted: Set<string> | undefined
  /** The piece at which each reader stands. */
  readers: Map<object, number> | undefined

  constructor(file: FileRow, owner: FetchOwner, temporary: string) {
    this.file = file
    this.owner = owner
    this.temporary = temporary
    this.picker = new Picker(pieceCount(file.size))
    this.layer = file.size <= PIECE_BYTES ? file.id : undefined
  }

  /** A copy, so that sending it to a thread does not send the whole layer. */
  hashOf(piece: number): Uint8Array {
    return new Uint8Array(hashInLayer(this.layer as Uint8Array, piece))
  }

  startOver(): void {
    this.picker = new Picker(this.picker.count)
    this.bytesHeld = 0
  }

  /** Returns the piece's length. */
  verified(piece: number): number {
    const length = pieceLength(this.file.size, piece)
    if (!this.picker.has(piece)) this.bytesHeld += length
    this.picker.verified(piece)
    return length
  }
}
