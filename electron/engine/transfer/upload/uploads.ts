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
  LAYER_SLICE_BYTES,
  layerProtocol,
  leavesProtocol,
  MAX_RANGES_BYTES,
  PULL_PROTOCOL,
  pullMessage,
  type Range,
} from '../messages.ts'
import type { CircleParts } from '../parts.ts'
import { Meter } from '../rates.ts'
import type { Read } from '../disk/reading.worker.ts'
import { Proofs } from './proofs.ts'
import { ReplyBuffers, replySized } from './reply-buffers.ts'
import { FOUND } from './reply-marks.ts'
import type { HoldsAnswer, HoldsQuestion } from '../../catalog/index.ts'

/** How many members' data is being read at once. A slot is held for one piece, and then goes to the next in line. */
const SLOTS = 4
/** Small enough for the other streams of a slow connection to get their turns. */
const FRAME_BYTES = 2 ** 18 + 64
const ACTIVE_MS = 3000
const LISTED_MS = 600_000
const DOUBT_REST_MS = 600_000

interface Downloader {
  readonly meter: Meter
  name: string
  bytes: number
  activeAt: number
}

/** Serves one circle's shelf and partial downloads to its members. */
export class Uploads {
  readonly #parts: CircleParts
  readonly #slots = pLimit(SLOTS)
  readonly #downloaders = new Map<string, Downloader>()
  readonly #doubted = new Set<string>()
  readonly #noteQuiet: () => void

  constructor(parts: CircleParts) {
    const { circle, shelf, core, holders } = parts
    this.#parts = parts
    circle.handleStream(PULL_PROTOCOL, (stream, peerId) => this.#serve(stream, peerId), {
      maxInboundStreams: 4,
      maxOutboundStreams: 4,
    })
    holders.serves = (questions) => {
      const answers = core.store.transaction(() => questions.map((question) => this.#holding(question)))
      if (answers.some((answer) => answer !== null)) parts.disk.reading.warmUp()
      return answers
    }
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
      const file = this.#downloaders.has(peerId) ? shelf.view.servable(circle.number, id, size) : undefined
      if (file && !this.#doubted.has(contentKey(id, size))) {
        this.#doubted.add(contentKey(id, size))
        shelf.recheck(circle, file, true)
      }
      return null
    })
    circle.lifetime.every(DOUBT_REST_MS, 'tidying uploads', () => {
      this.#doubted.clear()
      for (const [peerId, { activeAt }] of this.#downloaders)
        if (Date.now() - activeAt > LISTED_MS) this.#downloaders.delete(peerId)
    })
    this.#noteQuiet = circle.lifetime.coalesced(ACTIVE_MS, 'noting that uploads ended', () => {
      core.changes.notify('uploads')
      if (this.list().some(({ isActive }) => isActive)) this.#noteQuiet()
    })
  }

  list(): Upload[] {
    const uploads = [...this.#downloaders]
      .filter(([, { name }]) => name !== '')
      .map(([peerId, { meter, name, bytes, activeAt }]) => {
        const isActive = Date.now() - activeAt < ACTIVE_MS
        const bytesPerSecond = isActive ? Math.round(meter.perSecond()) : 0
        return {
          peerId,
          peerName: this.#parts.circle.members.nameOf(peerId),
          name,
          bytes,
          bytesPerSecond,
          isActive,
          activeAt,
        }
      })
    return uploads.toSorted(
      (a, b) => Number(b.isActive) - Number(a.isActive) || a.peerName.localeCompare(b.peerName),
    )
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
        await this.#untilQuiet(ranges)
        const buffer = buffers.take()
        const reply = await this.#slots(() => this.#read(ranges, buffer, peerId))
        await sending
        buffers.sending(buffer, reply.length)
        sending = this.#send(stream, reply, peerId)
        sending.catch((error: Error) => stream.abort(error))
      }
    }
  }

  /** A file that was listed early may only have stalled. If it grows meanwhile, reading it fails. */
  async #untilQuiet(ranges: Range[]): Promise<void> {
    const { circle, shelf } = this.#parts
    if (shelf.early.isEmpty) return
    const stamps = ranges.map(([id, size]) => shelf.view.servable(circle.number, id, size)?.stamp)
    const ms = Math.max(...stamps.map((stamp) => shelf.early.msLeft(stamp)))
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

  async #read(ranges: Range[], into: Uint8Array, peerId: string): Promise<Uint8Array> {
    const { circle, shelf, disk, core, partials } = this.#parts
    const files = core.store.transaction(() =>
      ranges.map(([id, size]) => shelf.view.servable(circle.number, id, size)),
    )
    const reads = ranges.map((range, index) => this.#readOf(range, files[index]))
    const reply = into.subarray(0, await disk.reading.run('readRanges', { reads, into }))
    const downloader = this.#downloaders.get(peerId) ?? {
      meter: new Meter(),
      name: '',
      bytes: 0,
      activeAt: Date.now(),
    }
    this.#downloaders.set(peerId, downloader)
    for (let index = 0, at = 0; index < ranges.length; index++) {
      const [file, [id, size, , length]] = [files[index], ranges[index] as Range]
      if (reply[at++] === FOUND) {
        at += length
        downloader.name = file?.name ?? partials.servable(id, size)?.owner.name ?? ''
      } else if (file) shelf.recheck(circle, file, false)
    }
    return reply
  }

  async #send(stream: Stream, reply: Uint8Array, peerId: string): Promise<void> {
    const { upThrottle, core } = this.#parts
    for (let at = 0; at < reply.length;) {
      const frame = reply.subarray(at, at + upThrottle.chunkBytes(FRAME_BYTES))
      if (upThrottle.isOn) await upThrottle.take(frame.length)
      stream.send(frame)
      while (stream.writableNeedsDrain) await stream.onDrain()
      at += frame.length
      const downloader = this.#downloaders.get(peerId)
      if (!downloader) continue
      downloader.meter.add(frame.length)
      downloader.bytes += frame.length
      downloader.activeAt = Date.now()
      core.changes.notify('uploads')
      this.#noteQuiet()
    }
  }
}
