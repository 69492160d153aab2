import pLimit from 'p-limit'
import { PICTURE_THREADS, picturePool } from '../../content/index.ts'
import { isStillThere } from '../../lib/files/stamp.ts'
import type { Lifetime } from '../../lib/lifetime.ts'
import { within } from '../../lib/waiting.ts'
import type { PictureRequest } from './messages.ts'
import type { PictureFiles } from './picture-files.ts'

const DEADLINE_MS = 20_000
export const NO_PICTURE = new Uint8Array()

export type Place = Parameters<typeof isStillThere>[0]

/** Makes pictures of files on this disk, each once. */
export class PictureMaker {
  readonly #files: PictureFiles
  readonly #lifetime: Lifetime
  readonly #workers = picturePool()
  /** So that the deadline counts only a picture's own time, and one that nobody waits for any more is skipped. */
  readonly #inTurn = pLimit(PICTURE_THREADS)
  readonly #making = new Map<string, Promise<Uint8Array | undefined>>()

  constructor(files: PictureFiles, lifetime: Lifetime) {
    this.#files = files
    this.#lifetime = lifetime
  }

  /** Nothing, if the file is no longer as it was hashed, or the picture is no longer wanted. */
  async pictureOf(
    place: Place,
    picture: PictureRequest,
    signal: AbortSignal,
  ): Promise<Uint8Array | undefined> {
    const key = `${picture.id} ${picture.size} ${picture.pictureSize}`
    const make = (): Promise<Uint8Array | undefined> =>
      this.#making.get(key) ??
      this.#making
        .set(
          key,
          this.#make(place, picture).finally(() => this.#making.delete(key)),
        )
        .get(key)!
    return (
      (await this.#files.read('own', picture)) ??
      this.#making.get(key) ??
      this.#inTurn(() => (signal.aborted ? undefined : make()))
    )
  }

  close(): Promise<void> {
    return this.#workers.close()
  }

  async #make(place: Place, picture: PictureRequest): Promise<Uint8Array | undefined> {
    const made = await this.#files.read('own', picture)
    if (made || !(await isStillThere(place))) return made
    const file = { path: place.disk_path, size: picture.pictureSize }
    const jpeg = await within(DEADLINE_MS, [this.#lifetime.signal], (signal) =>
      this.#workers.run('makePicture', file, { signal }),
    ).catch((error: unknown) => {
      // A file that cannot be read now may be readable later. One that hangs or ends its thread is not tried again.
      const isPassing = this.#lifetime.ended || (error instanceof Error && /^E[A-Z]+:/.test(error.message))
      return isPassing ? undefined : null
    })
    if (jpeg === undefined || !(await isStillThere(place))) return undefined
    // A full disk costs the cache, and not the picture.
    await this.#files.write('own', picture, jpeg ?? NO_PICTURE).catch(() => {})
    return jpeg ?? NO_PICTURE
  }
}
