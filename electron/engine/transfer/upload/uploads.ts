import { setTimeout as sleep } from 'node:timers/promises'
import type { Stream } from '@libp2p/interface'
import { byteStream } from '@libp2p/utils'
import pLimit from 'p-limit'
import type { Upload } from '../../../../shared/api/uploads.ts'
import { decodeMessage } from '../../network/index.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import { partsOf, type Stamp } from '../../lib/files/stamp.ts'
import { contentKey } from '../swarm/fetch.ts'
import {
  dateProtocol,
  doubtProtocol,
  followProtocol,
  LAYER_SLICE_BYTES,
  layerProtocol,
  leavesProtocol,
  MAX_RANGES_BYTES,
  PULL_PROTOCOL,
  pullMessage,
  type Range,
} from '../messages.ts'
import type { CircleParts } from '../parts.ts'
import { toHex } from '../../lib/hex.ts'
import type { Read } from '../disk/reading.worker.ts'
import { Proofs } from './proofs.ts'
import { ReplyBuffers, replySized } from './reply-buffers.ts'
import { UploadList, type Sent } from './upload-list.ts'
import { FOUND } from './reply-marks.ts'
import type { HoldsAnswer, HoldsQuestion } from '../../catalog/index.ts'
import { LRUCache } from 'lru-cache'

/** How many members' data is being read at once. A slot is held for one piece, and then goes to the next in line. */
const SLOTS = 4
/** Small enough for the other streams of a slow connection to get their turns. */
const FRAME_BYTES = 2 ** 18 + 64
const DOUBT_REST_MS = 600_000
/** How long after asking for a follow a member counts as fetching for it. */
const FOLLOWING_MS = 15_000

interface Reply {
  readonly reply: Uint8Array
  readonly stretches: Sent[]
}

/** Removes the first `bytes` from the stretches, and returns them. */
function takeFront(stretches: Sent[], bytes: number): Sent[] {
  const taken: Sent[] = []
  for (let left = bytes; left > 0;) {
    const first = stretches.shift()!
    if (first.bytes > left) stretches.unshift({ ...first, bytes: first.bytes - left })
    taken.push({ ...first, bytes: Math.min(left, first.bytes) })
    left -= first.bytes
  }
  return taken
}

/** Serves one circle's shelf and partial downloads to its members. */
export class Uploads {
  readonly #parts: CircleParts
  readonly #slots = pLimit(SLOTS)
  readonly #list: UploadList
  readonly #doubted = new Set<string>()
  readonly #followers = new LRUCache<string, true>({ max: 1000, ttl: FOLLOWING_MS })

  constructor(parts: CircleParts) {
    const { circle, shelf, core, holders } = parts
    this.#parts = parts
    this.#list = new UploadList(parts)
    circle.handleStream(PULL_PROTOCOL, (stream, peerId) => this.#serve(stream, peerId), {
      maxInboundStreams: 4,
      maxOutboundStreams: 4,
    })
    holders.serves = (questions) => {
      const answers = core.store.transaction(() => questions.map((question) => this.#holding(question)))
      if (answers.some((answer) => answer !== null)) parts.disk.reading.warmUp()
      return answers
    }
    circle.answer(followProtocol, async (id, peerId) => {
      const version = await shelf.listings.checkedVersionOf(circle.number, id)
      if (version !== undefined) this.#followers.set(peerId, true)
      return version ?? null
    })
    circle.answer(layerProtocol, ({ id, size, offset }) => {
      const slice = this.#holding([id, size])
        ? shelf.layers.slice(id, size, offset, LAYER_SLICE_BYTES)
        : undefined
      return slice?.length ? slice : null
    })
    const proofs = new Proofs(parts)
    circle.answer(leavesProtocol, (asked) => {
      const { id, size } = asked
      const file = shelf.view.servable(circle.number, id, size)
      return this.#slots(() =>
        proofs.of(asked, (offset, length) => this.#readOf([id, size, offset, length], file)),
      )
    })
    circle.answer(dateProtocol, ({ id, size }) => {
      const file = shelf.view.servable(circle.number, id, size)
      return file ? Math.floor(partsOf(file.stamp).modifiedAt) : null
    })
    circle.answer(doubtProtocol, ({ id, size }, peerId) => {
      const file = this.#list.has(peerId) ? shelf.view.servable(circle.number, id, size) : undefined
      if (file && !this.#doubted.has(contentKey(id, size))) {
        this.#doubted.add(contentKey(id, size))
        shelf.recheck(circle, file, true)
      }
      return null
    })
    circle.lifetime.every(DOUBT_REST_MS, 'forgetting doubts', () => this.#doubted.clear())
  }

  list(): Upload[] {
    return this.#list.all()
  }

  #holding([id, size]: HoldsQuestion): HoldsAnswer {
    const { circle, shelf, partials } = this.#parts
    if (size === null) return shelf.listings.versionOf(circle.number, id) ?? null
    if (shelf.view.servable(circle.number, id, size)) return true
    return partials.servable(id, size)?.picker.bits() ?? null
  }

  async #serve(stream: Stream, peerId: string): Promise<void> {
    // Unread requests wait in the stream's own buffer, which resets the stream when it overflows.
    const incoming = byteStream(stream, { maxBufferSize: 16 * MAX_RANGES_BYTES })
    const buffers = new ReplyBuffers()
    let sending = Promise.resolve()
    for (;;) {
      const length = (await incoming.read({ bytes: 4 })).getUint32(0)
      if (length === 0 || length > MAX_RANGES_BYTES) throw new Error('The request is too long')
      const [received, asked] = decodeMessage(
        pullMessage,
        (await incoming.read({ bytes: length })).subarray(),
      )
      buffers.received(received)
      for (const ranges of replySized(asked)) {
        await this.#untilQuiet(ranges, peerId)
        const buffer = buffers.take()
        const read = await this.#slots(() => this.#read(ranges, buffer))
        await sending
        buffers.sending(buffer, read.reply.length)
        sending = this.#send(stream, read, peerId)
        sending.catch((error: Error) => stream.abort(error))
      }
    }
  }

  /** A file that was listed early may only have stalled. If it grows meanwhile, reading it fails. */
  async #untilQuiet(ranges: Range[], peerId: string): Promise<void> {
    const { circle, shelf } = this.#parts
    if (shelf.early.isEmpty) return
    const stamps = ranges.map(([id, size]) => shelf.view.servable(circle.number, id, size)?.stamp)
    const ms = Math.max(...stamps.map((stamp) => shelf.early.msLeft(stamp, this.#followers.has(peerId))))
    if (ms > 0) await sleep(ms, undefined, { signal: circle.lifetime.signal })
  }

  #readOf(
    [id, size, offset, length]: Range,
    file: (Omit<Stamp, 'inode'> & { disk_path: string }) | undefined,
  ): Read | null {
    if (file)
      return { path: file.disk_path, stamp: { stamp: file.stamp, changed: file.changed }, offset, length }
    const partial = this.#parts.partials.servable(id, size)
    return partial?.picker.has(Math.floor(offset / PIECE_BYTES))
      ? { path: partial.temporary, offset, length }
      : null
  }

  async #read(ranges: Range[], into: Uint8Array): Promise<Reply> {
    const { circle, shelf, disk, core, partials } = this.#parts
    const files = core.store.transaction(() =>
      ranges.map(([id, size]) => shelf.view.servable(circle.number, id, size)),
    )
    const reads = ranges.map((range, index) => this.#readOf(range, files[index]))
    const reply = into.subarray(0, await disk.reading.run('readRanges', { reads, into }))
    let at = 0
    const stretches = ranges.map(([id, size, , length], index): Sent => {
      const [file, isFound] = [files[index], reply[at] === FOUND]
      const bytes = 1 + (isFound ? length : 0)
      at += bytes
      if (file && !isFound) shelf.recheck(circle, file, false)
      const name = file?.name ?? partials.servable(id, size)?.name
      return { file: isFound && name ? { kind: 'file', id: toHex(id), size, name } : undefined, bytes }
    })
    return { reply, stretches }
  }

  async #send(stream: Stream, { reply, stretches }: Reply, peerId: string): Promise<void> {
    const { upThrottle } = this.#parts
    for (let at = 0; at < reply.length;) {
      const frame = reply.subarray(at, at + upThrottle.chunkBytes(FRAME_BYTES))
      if (upThrottle.isOn) await upThrottle.take(frame.length)
      this.#list.add(peerId, takeFront(stretches, frame.length))
      stream.send(frame)
      while (stream.writableNeedsDrain) await stream.onDrain()
      at += frame.length
    }
  }
}
