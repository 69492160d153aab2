import { randomUUID } from 'node:crypto'
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { PictureRequest } from './messages.ts'

const MAX_BYTES = 1e9
/** What a file takes on a drive however small it is, which also bounds how many there are. */
const BLOCK_BYTES = 16_384
const NAME = /^[0-9a-f]{64}-\d+-\w+$/

/** Whose picture it is: made here, or sent by a member in a circle. Only the first kind is ever passed on. */
export type Origin = 'own' | readonly [circleId: string, peerId: string]

const nameOf = ({ id, size, pictureSize }: PictureRequest): string => `${id}-${size}-${pictureSize}`
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])

/** A bounded cache of pictures, a file for each. An empty one records that a file gives no picture. */
export class PictureFiles {
  readonly #root: string
  readonly #maxBytes: number
  /** It starts high, so that the first write of a run looks at the whole cache. */
  #writtenSinceTrim = Infinity

  constructor(root: string, maxBytes = MAX_BYTES) {
    this.#root = root
    this.#maxBytes = maxBytes
  }

  async read(origin: Origin, picture: PictureRequest): Promise<Uint8Array | undefined> {
    const path = join(this.#folder(origin), nameOf(picture))
    const jpeg = await readFile(path).catch(() => undefined)
    // The time of change stands for the last use, since few drives record reading.
    if (jpeg) utimes(path, new Date(), new Date()).catch(() => {})
    return jpeg
  }

  async write(origin: Origin, picture: PictureRequest, jpeg: Uint8Array): Promise<void> {
    const path = join(this.#folder(origin), nameOf(picture))
    const temporary = `${path}.${randomUUID()}`
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    await writeFile(temporary, jpeg, { mode: 0o600 })
    await rename(temporary, path)
    this.#writtenSinceTrim += Math.max(jpeg.length, BLOCK_BYTES)
  }

  /** Removes the least recently used past the bound, once enough has been written to matter. */
  async trim(): Promise<void> {
    if (this.#writtenSinceTrim < this.#maxBytes / 10) return
    this.#writtenSinceTrim = 0
    const files: { path: string; bytes: number; usedAt: number }[] = []
    for (const entry of await readdir(this.#root, { recursive: true, withFileTypes: true }).catch(() => [])) {
      const path = join(entry.parentPath, entry.name)
      const stats = entry.isFile() && (await stat(path).catch(() => false as const))
      if (stats) files.push({ path, bytes: Math.max(stats.size, BLOCK_BYTES), usedAt: stats.mtimeMs })
    }
    let total = 0
    for (const { path, bytes } of files.toSorted((a, b) => b.usedAt - a.usedAt))
      if ((total += bytes) > this.#maxBytes) await rm(path, { force: true })
  }

  /** The circles that have pictures here, or the members of one. */
  async origins(circleId = ''): Promise<string[]> {
    return (await namesIn(join(this.#root, circleId))).filter((name) => name !== 'own')
  }

  /** Removes a member's pictures of the files that `choose` picks from their ids. */
  async removeSome(origin: Origin, choose: (ids: string[]) => Promise<string[]>): Promise<void> {
    const folder = this.#folder(origin)
    const names = (await namesIn(folder)).filter((name) => NAME.test(name))
    const byId = Map.groupBy(names, (name) => name.slice(0, name.indexOf('-')))
    for (const id of await choose([...byId.keys()]))
      for (const name of byId.get(id)!) await rm(join(folder, name), { force: true })
  }

  /** Of one member, or of the whole circle. */
  removeAll(circleId: string, peerId = ''): Promise<void> {
    return rm(join(this.#root, circleId, peerId), { recursive: true, force: true, maxRetries: 3 })
  }

  #folder(origin: Origin): string {
    return origin === 'own' ? join(this.#root, origin) : join(this.#root, ...origin)
  }
}
