import type { Stream } from '@libp2p/interface'
import { encode } from 'cborg'
import type { Circle } from '../../network/index.ts'
import { MAX_RANGES, PULL_PROTOCOL, type Range } from '../messages.ts'
import type { RateLimiter } from '../../lib/rate-limit.ts'
import { Meter } from '../rates.ts'
import { FOUND, MISSING } from '../upload/reply-marks.ts'
import type { Slabs } from '../disk/slabs.ts'

const MAX_DEPTH_BYTES = 2 ** 24
const MAX_ROUND_TRIP_MS = 500

/** A range that lies within one piece. */
export interface RangeRequest {
  readonly file: { readonly id: Uint8Array; readonly size: number }
  readonly offset: number
  readonly length: number
}

/** So many bytes, and the peer's speed for so many seconds and round trips. */
export interface Allowance {
  readonly leastBytes: number
  readonly seconds: number
  readonly roundTrips?: number
}

interface Answer {
  /** How much of the range has been asked for, and how much of that answered. */
  asked: number
  answered: number
  data?: Uint8Array
  isMissing: boolean
}

interface PullParts<Request> {
  readonly circle: Circle
  readonly throttle: RateLimiter
  readonly slabs: Slabs
  /** How much is queued here, and how much of that the peer is told of. What it has been told cannot be taken back. */
  readonly depth: Allowance
  window?(): Allowance | undefined
  onData?(request: Request, bytes: number): void
  /** With no data, the peer does not have it. The listener gives the data back to the slabs. */
  onAnswer(request: Request, data: Uint8Array | undefined): void
  onClose(unanswered: Request[]): void
}

/** A stream on which ranges are pulled from a peer. Answers come in the order asked. */
export class Pull<Request extends RangeRequest> {
  readonly peerId: string
  /** Oldest first. */
  readonly requests: (Request & Answer)[] = []
  readonly #parts: PullParts<Request>
  readonly #meter = new Meter()
  #unasked: (Request & Answer)[] = []
  /** The length of each range that was asked for and not answered. */
  #ranges: number[] = []
  #stream: Stream | undefined
  /** Aborted when the stream, open or still opening, is given up. */
  #use = new AbortController()
  #isAsking = false
  #isClosed = false
  #pendingBytes = 0
  /** Of those, the ones that the peer has been asked for. */
  #askedBytes = 0
  #receivedBytes = 0
  /** Of the range that is arriving; 0 between two. */
  #bytesToCome = 0
  #heardAt = performance.now()
  /** When it last asked with nothing outstanding, and the shortest wait for an answer to that. */
  #probedAt = 0
  #roundTripMs = MAX_ROUND_TRIP_MS

  constructor(peerId: string, parts: PullParts<Request>) {
    this.peerId = peerId
    this.#parts = parts
    this.reopen()
  }

  get hasRoom(): boolean {
    const depth = Math.min(MAX_DEPTH_BYTES, this.#bytesOf(this.#parts.depth))
    return this.#pendingBytes < depth && this.requests.length < MAX_RANGES
  }

  get silentMs(): number {
    return performance.now() - this.#heardAt
  }

  /** How long all that is asked of this peer, and `extraBytes` more, should take. It grows while the peer is silent. */
  secondsToFinish(extraBytes = 0): number {
    return (this.#pendingBytes + extraBytes) / (this.#meter.perSecond() + 1)
  }

  request(range: Request): void {
    const request = { ...range, asked: 0, answered: 0, isMissing: false }
    if (this.requests.push(request) === 1) this.#heardAt = performance.now()
    this.#unasked.push(request)
    this.#pendingBytes += range.length
  }

  /** Sends what `request` has gathered. Under a speed limit it is the asking that is paced. */
  async ask(): Promise<void> {
    if (this.#isAsking) return
    const { throttle } = this.#parts
    this.#isAsking = true
    try {
      while (this.#stream && this.#unasked.length > 0) {
        const stream = this.#stream
        const allowed = this.#parts.window?.()
        const window = allowed ? this.#bytesOf(allowed) : Infinity
        // Otherwise each packet that arrives would be answered with a request of its own size.
        if (this.#askedBytes > 0.75 * window) break
        if (this.#askedBytes === 0) this.#probedAt = performance.now()
        const ranges = this.#takeRanges(throttle.chunkBytes(window - this.#askedBytes))
        if (throttle.isOn) await throttle.take(ranges.reduce((sum, range) => sum + range[3], 0))
        if (stream !== this.#stream) continue
        const message = encode([this.#receivedBytes, ranges])
        const head = Buffer.allocUnsafe(4)
        head.writeUInt32BE(message.length)
        stream.send(Buffer.concat([head, message]))
      }
    } catch {
      this.close()
    } finally {
      this.#isAsking = false
    }
  }

  /** Goes on over a new stream, on the peer's best connection. It keeps what has arrived, and asks again for the rest. */
  reopen(): void {
    this.#dropStream()
    for (const request of this.requests) request.asked = request.answered
    this.#unasked = [...this.requests]
    this.#ranges = []
    this.#askedBytes = this.#receivedBytes = this.#bytesToCome = 0
    const { signal } = (this.#use = new AbortController())
    this.#parts.circle.lifetime.run('opening a pull stream', () =>
      this.#open(signal).catch(() => signal.aborted || this.close()),
    )
  }

  close(): void {
    if (this.#isClosed) return
    this.#isClosed = true
    this.#dropStream()
    for (const { data } of this.requests) if (data) this.#parts.slabs.give(data)
    this.#parts.onClose(this.requests)
  }

  #bytesOf({ leastBytes, seconds, roundTrips = 0 }: Allowance): number {
    return (
      leastBytes + Math.floor(this.#meter.perSecond() * (seconds + (roundTrips * this.#roundTripMs) / 1000))
    )
  }

  #dropStream(): void {
    this.#use.abort()
    this.#stream?.abort(new Error('The pull stream is closed'))
    this.#stream = undefined
  }

  async #open(dropped: AbortSignal): Promise<void> {
    const { circle } = this.#parts
    const stream = await circle.openStream(this.peerId, PULL_PROTOCOL, circle.lifetime.signal)
    if (dropped.aborted) return stream.abort(new Error('The pull stream is closed'))
    this.#stream = stream
    stream.addEventListener('message', ({ data }) => {
      if (dropped.aborted) return
      this.#heardAt = performance.now()
      this.#roundTripMs = Math.min(this.#roundTripMs, this.#heardAt - this.#probedAt)
      this.#meter.add(data.byteLength)
      if (this.requests[0]) this.#parts.onData?.(this.requests[0], data.byteLength)
      for (const chunk of data instanceof Uint8Array ? [data] : data) this.#receive(chunk)
      if (this.#unasked.length > 0) void this.ask()
    })
    for (const event of ['close', 'remoteCloseWrite'] as const)
      stream.addEventListener(event, () => dropped.aborted || this.close())
    await this.ask()
  }

  #takeRanges(mostBytes: number): Range[] {
    const ranges: Range[] = []
    for (
      let room = mostBytes, request = this.#unasked[0];
      request && room > 0 && ranges.length < MAX_RANGES;
      request = this.#unasked[0]
    ) {
      const length = Math.min(room, request.length - request.asked)
      ranges.push([request.file.id, request.file.size, request.offset + request.asked, length])
      this.#ranges.push(length)
      room -= length
      this.#askedBytes += length
      if ((request.asked += length) === request.length) this.#unasked.shift()
    }
    return ranges
  }

  #receive(chunk: Uint8Array): void {
    this.#receivedBytes += chunk.length
    for (let at = 0; at < chunk.length && !this.#isClosed;) {
      const request = this.requests[0]
      if (!request) return this.close()
      if (this.#bytesToCome > 0) {
        const length = Math.min(this.#bytesToCome, chunk.length - at)
        request.data ??= this.#parts.slabs.take(request.length)
        // Unlike `set`, this is a plain memcpy into shared memory too.
        ;(request.data as Buffer).fill(
          chunk.subarray(at, at + length),
          request.answered,
          request.answered + length,
        )
        at += length
        this.#bytesToCome -= length
        this.#advance(request, length)
        continue
      }
      const [mark, length] = [chunk[at++], this.#ranges.shift()]
      if (length === undefined || (mark !== FOUND && mark !== MISSING)) return this.close()
      if (mark === FOUND) this.#bytesToCome = length
      else {
        request.isMissing = true
        this.#advance(request, length)
      }
    }
  }

  #advance(request: Request & Answer, bytes: number): void {
    this.#pendingBytes -= bytes
    this.#askedBytes -= bytes
    if ((request.answered += bytes) < request.length) return
    this.requests.shift()
    const { data, isMissing } = request
    if (data && isMissing) this.#parts.slabs.give(data)
    this.#parts.onAnswer(request, isMissing ? undefined : data)
  }
}
