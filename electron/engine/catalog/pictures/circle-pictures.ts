import { LRUCache } from 'lru-cache'
import pLimit, { type LimitFunction } from 'p-limit'
import type { NoPicture, WantedPicture } from '../../../../shared/api/pictures.ts'
import { PICTURE_THREADS } from '../../content/index.ts'
import { fromHex } from '../../lib/hex.ts'
import { within } from '../../lib/waiting.ts'
import type { Circle } from '../../network/index.ts'
import type { Shelf } from '../../shelf/index.ts'
import { NO_PICTURE, type PictureMaker } from './maker.ts'
import { isAcceptable, pictureProtocol, type PictureRequest } from './messages.ts'
import type { PictureFiles } from './picture-files.ts'

/** Enough to hide the round trip, and few enough that what has scrolled away wastes little. */
const ASKED_AT_ONCE = 8
const MAX_HOLDERS_TRIED = 4
const MAX_MEMBERS = 256
const ANSWER_DEADLINE_MS = 30_000

export interface PictureParts {
  readonly shelf: Shelf
  readonly files: PictureFiles
  readonly maker: PictureMaker
}

function linesOf(width: number): LRUCache<string, LimitFunction> {
  return new LRUCache({ max: MAX_MEMBERS, memoMethod: () => pLimit(width) })
}

/** Gets pictures from this disk or their holders, and serves those of what is on the shelf now. */
export class CirclePictures {
  readonly #circle: Circle
  readonly #parts: PictureParts
  readonly #asking = linesOf(ASKED_AT_ONCE)
  /** A member's requests wait here, so that they cannot fill the line before the user's own. */
  readonly #answering = linesOf(PICTURE_THREADS + 1)
  readonly #fetching = new Map<string, Promise<Uint8Array | undefined>>()

  constructor(circle: Circle, parts: PictureParts) {
    this.#circle = circle
    this.#parts = parts
    circle.answer(pictureProtocol, (picture, peerId) =>
      within(ANSWER_DEADLINE_MS, [circle.lifetime.signal], (signal) =>
        this.#answering.memo(peerId)(() => this.#serve(picture, signal)),
      ),
    )
  }

  async get(wanted: WantedPicture, signal: AbortSignal): Promise<Uint8Array | NoPicture> {
    const { id, size, pictureSize } = wanted
    const picture = { id, size, pictureSize }
    const { members, isLarge, id: circleId } = this.#circle
    const orNone = (jpeg: Uint8Array): Uint8Array | NoPicture => (jpeg.length > 0 ? jpeg : 'none')
    for (const place of this.#parts.shelf.placesOnDisk(fromHex(id), size).toArray()) {
      const made = await this.#parts.maker.pictureOf(place, picture, signal)
      if (made) return orNone(made)
    }
    const holders = wanted.holders.filter((peerId) => members.get(peerId) && !members.isBlocked(peerId))
    for (const peerId of holders) {
      const cached = await this.#parts.files.read([circleId, peerId], picture)
      if (cached) return cached
    }
    if (isLarge && !wanted.isAsked && holders.length > 0) return 'unasked'
    let missing: NoPicture = 'away'
    const reachable = holders.filter((peerId) => isLarge || this.#circle.isOnline(peerId))
    for (const peerId of reachable.slice(0, MAX_HOLDERS_TRIED)) {
      const sent = await this.#asking.memo(peerId)(() => this.#fetchOnce(peerId, picture, signal))
      if (sent?.length) return sent
      if (sent) missing = 'none'
    }
    return missing
  }

  /** A request that has gone out is not cancelled, since the next call is likely to want the same picture. */
  async #fetchOnce(
    peerId: string,
    picture: PictureRequest,
    signal: AbortSignal,
  ): Promise<Uint8Array | undefined> {
    if (signal.aborted) return undefined
    const key = `${peerId} ${picture.id} ${picture.size} ${picture.pictureSize}`
    if (!this.#fetching.has(key))
      this.#fetching.set(
        key,
        this.#fetch(peerId, picture).finally(() => this.#fetching.delete(key)),
      )
    return this.#fetching.get(key)
  }

  async #fetch(peerId: string, picture: PictureRequest): Promise<Uint8Array | undefined> {
    const [circle, { files }] = [this.#circle, this.#parts]
    const cached = await files.read([circle.id, peerId], picture)
    if (cached) return cached
    const sent = await circle.ask(peerId, pictureProtocol, picture).catch(() => null)
    if (!sent || circle.lifetime.ended || !circle.members.get(peerId)) return undefined
    if (!isAcceptable(sent, picture.pictureSize)) return NO_PICTURE
    await files.write([circle.id, peerId], picture, sent).catch(() => {})
    return sent
  }

  async #serve(picture: PictureRequest, signal: AbortSignal): Promise<Uint8Array | null> {
    const { shelf, maker } = this.#parts
    const item = { kind: 'file', id: picture.id, size: picture.size } as const
    const copy = shelf.view.find(this.#circle.number, item)
    const jpeg = copy && (await maker.pictureOf(copy, picture, signal))
    // It may have been kept back while the picture was made.
    return jpeg && shelf.view.holds(this.#circle.number, item) ? jpeg : null
  }
}
