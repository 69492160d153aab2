import { createHmac, randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { MAX_FILE_BYTES } from '../../../../shared/binary-fields.ts'
import { UserError } from '../../../../shared/errors.ts'
import { formatBytes } from '../../../../shared/format.ts'
import { parseItemLink, type ItemLink } from '../../../../shared/links.ts'
import { fs, reasonOf } from '../../lib/files/user-fs.ts'
import { cachePath } from '../../store/index.ts'
import { remove } from '../disk/temporary-file.ts'
import { BlockCache } from './block-cache.ts'
import { ItemReader, type MediaParts } from './item-reader.ts'
import { RemoteFile } from './remote-file.ts'

const MAX_OPEN = 5000
const MAX_WHOLE_BYTES = 256 * 2 ** 20

/** A file for a player or a viewer: on this disk, arriving, or with a member. */
export interface MediaFile {
  readonly name: string
  readonly size: number
  /** Verified bytes from `start` up to `end`. It fails with the reason if they cannot be had. */
  read(start: number, end: number, signal: AbortSignal): AsyncIterable<Uint8Array>
}

/** Opens files for looking, listening and reading. Each gets an unguessable key, since a player cannot send the API's token. */
export class Media {
  readonly blocks: BlockCache
  readonly #folder: string
  readonly #partsOf: (circleId: string) => MediaParts
  readonly #secret = randomBytes(32)
  readonly #files = new LRUCache<string, MediaFile & { remote: RemoteFile; parts: MediaParts }>({
    max: MAX_OPEN,
  })

  constructor(profileDir: string, partsOf: (circleId: string) => MediaParts) {
    this.#folder = cachePath(profileDir, 'previews')
    this.#partsOf = partsOf
    this.blocks = new BlockCache(join(this.#folder, 'blocks'))
    try {
      // What a crash left.
      fs.rmSync(this.#folder, { recursive: true, force: true })
    } catch {
      // The cache's file is emptied when it is next opened.
    }
  }

  /** Returns its key. It fails if the file is not here and nobody who is online has it. */
  async open({ circleId, item, holders }: ItemLink, signal?: AbortSignal): Promise<string> {
    if (item.kind !== 'file' || item.size > MAX_FILE_BYTES)
      throw new UserError(`"${item.name}" is not a file that can be opened.`)
    const parts = this.#partsOf(circleId)
    const until = (own?: AbortSignal): AbortSignal =>
      AbortSignal.any([parts.circle.lifetime.signal, ...(own ? [own] : [])])
    // The same key each time, so that a picture is not loaded again whenever it is shown.
    const identity = JSON.stringify([parts.circle.number, item.id, item.size, item.name])
    const key = createHmac('sha256', this.#secret).update(identity).digest('base64url')
    const former = this.#files.get(key)
    const remote = former?.parts === parts ? former.remote : new RemoteFile(parts, item)
    remote.hint(holders)
    const read: MediaFile['read'] = (start, end, own) =>
      new ItemReader(parts, item, remote, start, end).read(until(own))
    this.#files.set(key, { name: item.name, size: item.size, read, remote, parts })
    const isHere =
      item.size === 0 || this.blocks.has(remote.content, 0) || (await parts.copies.of(item)).state !== 'none'
    if (!isHere) await remote.findHolder(0, until(signal))
    return key
  }

  get(key: string): MediaFile | undefined {
    return this.#files.get(key)
  }

  /** Runs `work` on the path of the whole file: where it is on this disk, or else of a previewed copy that goes afterwards. */
  async withFile<Result>(
    link: string,
    work: (path: string) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const parsed = parseItemLink(link)
    const { name, size } = parsed.item
    const own = await this.#partsOf(parsed.circleId).copies.pathOf(parsed.item)
    if (own !== undefined) return work(own)
    if (size > MAX_WHOLE_BYTES)
      throw new UserError(`"${name}" is larger than ${formatBytes(MAX_WHOLE_BYTES)}. Download it to open it.`)
    const file = this.get(await this.open(parsed, signal))!
    const path = join(this.#folder, randomBytes(12).toString('hex'))
    try {
      await this.#copy(file, path, signal ?? new AbortController().signal)
      return await work(path)
    } finally {
      await remove(path)
    }
  }

  async close(): Promise<void> {
    await this.blocks.close()
    await remove(this.#folder).catch(() => {})
  }

  async #copy(file: MediaFile, path: string, signal: AbortSignal): Promise<void> {
    try {
      await fs.promises.mkdir(this.#folder, { recursive: true, mode: 0o700 })
      await fs.promises.writeFile(path, file.read(0, file.size, signal), { mode: 0o600 })
    } catch (cause) {
      if (cause instanceof UserError || signal.aborted) throw cause
      throw new UserError(`Cannot store a preview in the profile: ${reasonOf(cause)}.`, { cause })
    }
  }
}
