import { crc32 } from 'node:zlib'
import { LRUCache } from 'lru-cache'
import { partsOf } from '../../lib/files/stamp.ts'
import { encodeMessage } from '../../network/index.ts'
import type { Store } from '../../store/index.ts'
import type { KeepBack } from '../keep-back/keep-back.ts'
import type { EntryRow } from '../schema.ts'
import { chunkBody, digestOf, partOf, type ListingChunk } from './format.ts'

const LARGE_FOLDER = 1000
/** A chunk starts at about one name in this many. The names decide, so that the chunks are the same after a restart. */
const USUAL_ENTRIES = 256
const MAX_FOLDERS = 1000
/** Above every sort key. */
const END = '2'

const CHILDREN = `SELECT sort_key, kind, id, size, name, stamp, path, disk_path, needs_files AND files = 0 AS needs_files,
    iif(nonce IS NULL, 0, version) AS version
  FROM entries WHERE parent = ? AND sort_key >= ? AND sort_key < ? ORDER BY sort_key`
const KEY_AT = `SELECT sort_key FROM entries WHERE parent = ? AND sort_key >= ? AND sort_key < ?
  ORDER BY sort_key LIMIT 1 OFFSET ${LARGE_FOLDER}`

type Folder = Pick<EntryRow, 'number' | 'circle' | 'nonce'>

/** The children from one sort key up to the next range's. With no digest, some of them have changed. */
interface Range {
  readonly from: string
  digest?: Uint8Array
}

/** Cuts the listings of the user's large folders into chunks, so that one change costs one chunk. */
export class ListingChunks {
  readonly #store: Store
  readonly #keepBack: KeepBack
  readonly #folders = new LRUCache<number, { rules: object; ranges: Range[] }>({ max: MAX_FOLDERS })

  constructor(store: Store, keepBack: KeepBack) {
    this.#store = store
    this.#keepBack = keepBack
  }

  noteChange(folder: number, sortKey: string): void {
    const ranges = this.#folders.peek(folder)?.ranges
    if (!ranges) return
    let [low, high] = [0, ranges.length - 1]
    // SQLite orders by UTF-8, and JavaScript by UTF-16.
    for (const key = Buffer.from(sortKey); low < high;) {
      const middle = Math.ceil((low + high) / 2)
      if (key.compare(Buffer.from(ranges[middle]!.from)) >= 0) low = middle
      else high = middle - 1
    }
    ranges[low]!.digest = undefined
  }

  isLarge({ number }: Pick<Folder, 'number'>): boolean {
    return this.#store.get(KEY_AT, number, '', END) !== undefined
  }

  /** Does the long work of `contentsOf` in steps. */
  async prepare(folder: Folder): Promise<void> {
    const ranges = this.#rangesOf(folder) ?? []
    for (let at = 0; at < ranges.length; at++)
      if (this.#cut(folder, ranges, at)) await this.#store.yieldTurn()
  }

  /** For a listing's head. */
  contentsOf(folder: Folder): ListingChunk & { parts: number; digests?: Uint8Array } {
    const ranges = this.#rangesOf(folder)
    if (!ranges) return { ...this.#chunkOf(folder, this.#children(folder, '', END)), parts: 1 }
    for (let at = 0; at < ranges.length; at++) this.#cut(folder, ranges, at)
    const digests = Buffer.concat(ranges.map(({ digest }) => digest!))
    return { nonce: folder.nonce!, entries: [], parts: 1 + ranges.length, digests }
  }

  bodyOf(folder: Folder, part: number): Uint8Array | undefined {
    const ranges = this.#rangesOf(folder) ?? []
    const at = ranges.findIndex(({ digest }) => digest && partOf(digest) === part)
    if (at === -1) return undefined
    return this.#encode(folder, this.#children(folder, ranges[at]!.from, ranges[at + 1]?.from ?? END))
  }

  /** Nothing, for a small folder. */
  #rangesOf({ number, circle }: Folder): Range[] | undefined {
    if (!this.isLarge({ number })) return undefined
    const rules = this.#keepBack.in(circle)
    if (this.#folders.get(number)?.rules !== rules)
      this.#folders.set(number, { rules, ranges: [{ from: '' }] })
    return this.#folders.get(number)!.ranges
  }

  /** Gives a changed range its digest, and splits off what starts new chunks. Returns whether it had changed. */
  #cut(folder: Folder, ranges: Range[], at: number): boolean {
    const { from, digest } = ranges[at]!
    if (digest) return false
    const until = ranges[at + 1]?.from ?? END
    const last = this.#store.get<EntryRow>(KEY_AT, folder.number, from, until)?.sort_key
    const afterLast = last === undefined ? until : `${last}\u0001`
    const runs: { from: string; children: EntryRow[] }[] = [{ from, children: [] }]
    for (const child of this.#children(folder, from, afterLast)) {
      const key = child.sort_key
      if (key !== runs.at(-1)!.from && crc32(key) % USUAL_ENTRIES === 0)
        runs.push({ from: key, children: [] })
      runs.at(-1)!.children.push(child)
    }
    const rest = last === undefined ? [] : [{ from: runs.length > 1 ? runs.pop()!.from : afterLast }]
    const cut = runs.map((run) => ({ from: run.from, digest: digestOf(this.#encode(folder, run.children)) }))
    ranges.splice(at, 1, ...cut, ...rest)
    return true
  }

  #children({ number }: Folder, from: string, until: string): EntryRow[] {
    return this.#store.all(CHILDREN, number, from, until)
  }

  #encode(folder: Folder, children: EntryRow[]): Uint8Array {
    return encodeMessage(chunkBody, this.#chunkOf(folder, children))
  }

  #chunkOf({ circle, nonce }: Folder, children: EntryRow[]): ListingChunk {
    const rules = this.#keepBack.in(circle)
    const shown = children.filter((child) => !child.needs_files && (rules.isEmpty || !rules.hides(child)))
    return {
      nonce: nonce!,
      entries: shown.map(({ kind, id, size, name }) => [kind, id, size, name]),
      dates: shown.map(({ kind, stamp, version }) =>
        kind === 'folder' ? version : Math.floor(partsOf(stamp).modifiedAt),
      ),
    }
  }
}
