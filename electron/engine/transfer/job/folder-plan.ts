import { randomInt } from 'node:crypto'
import { join } from 'node:path'
import { UserError } from '../../../../shared/errors.ts'
import { Selection } from '../../../../shared/selection.ts'
import {
  digestsIn,
  UNNAMED,
  type ListingChunk,
  type ListingHead,
  type SignedPart,
} from '../../shelf/index.ts'
import type { ListedFolder } from '../../catalog/index.ts'
import { toHex } from '../../lib/hex.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { linesOf, temporaryPath } from '../queue/download-rows.ts'
import { FolderNames, type NameRules } from '../../lib/files/file-names.ts'
import type { CircleParts } from '../parts.ts'
import type { DownloadRow } from '../schema.ts'
import { NAMES_SHOWN, noGaps } from '../queue/waits.ts'
import { removeTemporary } from '../disk/temporary-file.ts'
import { needlessFolders, workFolderId } from './work-layout.ts'
import {
  checkFolderSize,
  newestHolders,
  readListings,
  sourceOf,
  type AskedPart,
  type FolderHolders,
} from './read-listings.ts'

const ENTRIES_PER_STEP = 1000

interface Folder {
  readonly id: Uint8Array
  readonly source: string
  readonly target: string
  readonly isChosen: boolean
  readonly names: FolderNames
  /** An older listing does not fit the folder around it. */
  readonly leastVersion: number
  version?: number
  /** The pending files of its head that no part has listed so far. */
  pending?: Map<string, boolean>
  partsLeft?: number
}

/** Those with the newest listing, this peer first if it is one. Nothing, if neither it nor a member who was asked has any. */
export function findFolderHolders(
  parts: CircleParts,
  id: Uint8Array,
  peers: string[],
): Promise<FolderHolders | undefined> {
  const { shelf, circle, holders } = parts
  const own = shelf.listings.versionOf(circle.number, id)
  const ask = async (peerId: string): Promise<unknown> =>
    (await holders.ask(peerId, { items: [[id, null]] }))?.answers[0]
  return newestHolders(parts, peers, ask, own === undefined ? [] : [[circle.peerId, own]])
}

/** Reads a folder's signed listings, to any depth, into the download's list of files. */
export class FolderPlan {
  readonly gaps = noGaps()
  readonly #parts: CircleParts
  readonly #download: DownloadRow
  readonly #rules: NameRules
  readonly #chosen: Selection
  readonly #needless: Set<string>
  readonly #plan = randomInt(2 ** 47)
  readonly #seen = new Set<string>()
  readonly #toAsk: AskedPart<Folder>[] = []
  #entries = 0
  #hasFolderTwice = false

  constructor(parts: CircleParts, download: DownloadRow, rules: NameRules) {
    this.#parts = parts
    this.#download = download
    this.#rules = rules
    this.#chosen = new Selection(linesOf(download))
    this.#needless = needlessFolders(download.is_work ? linesOf(download) : [])
  }

  /**
   * Returns the version that was read, or nothing if the peer gave no listing. A change raises the version of every folder
   * above it, so the tree is one snapshot unless a folder is newer than the top. If not, `gaps` says so.
   */
  async readFrom(peerId: string, signal: AbortSignal): Promise<number | undefined> {
    const { listings } = this.#parts.shelf
    const isKept = this.#download.chosen === null
    const root = this.#enter(this.#download.id, '', isKept)
    const taker = {
      onHead: (folder: Folder, head: ListingHead, signed: SignedPart): void => {
        if (isKept) listings.keepHead(this.#download, folder.id, head, signed)
        this.#takeHead(folder, head)
        if (head.version > root.version! || head.version < folder.leastVersion) this.gaps.isTorn = true
      },
      onChunk: (folder: Folder, chunk: ListingChunk, signed: SignedPart, part: number): void => {
        if (isKept) listings.keepChunk(this.#download, folder.id, part, signed)
        this.#take(folder, chunk)
      },
      onMissing: (): void => void (this.gaps.isTorn = true),
    }
    if (!(await readListings(this.#parts, peerId, this.#toAsk, taker, signal))) return undefined
    if (this.gaps.isTorn) return root.version
    if (this.#hasFolderTwice) throw new UserError('its listing names one folder twice')
    await this.#dropUnlisted()
    return root.version
  }

  /** Reads the catalogue's copy of the owner's list instead. Returns the version that it is of. */
  async readListed(folders: ListedFolder[]): Promise<number> {
    const { store } = this.#parts.core
    const byId = new Map(folders.map((folder) => [toHex(folder.id), folder]))
    this.#enter(this.#download.id, '', false)
    for (const { folder } of this.#toAsk) {
      const { entries = [], dates = [] } = byId.get(toHex(folder.id)) ?? {}
      for (let at = 0; at < entries.length; at += ENTRIES_PER_STEP, await store.yieldTurn()) {
        const step = {
          entries: entries.slice(at, at + ENTRIES_PER_STEP),
          dates: dates.slice(at, at + ENTRIES_PER_STEP),
        }
        store.transaction(() => this.#takeEntries(folder, step))
      }
    }
    await this.#dropUnlisted()
    return folders[0]!.version
  }

  #enter(
    id: Uint8Array,
    source: string,
    isChosen: boolean,
    at?: { parent: Folder; name: string; version: number },
  ): Folder {
    checkFolderSize(this.#entries, source)
    this.#seen.add(toHex(id))
    const { target, names } =
      at && !isChosen && this.#needless.has(source) ? at.parent : this.#planFolder(id, source, isChosen, at)
    const folder = { id, source, target, isChosen, names, leastVersion: at?.version ?? 0 }
    this.#toAsk.push({ folder })
    return folder
  }

  #planFolder(
    listedId: Uint8Array,
    source: string,
    isChosen: boolean,
    at: { parent: Folder; name: string } | undefined,
  ): Pick<Folder, 'target' | 'names'> {
    const row = this.#download
    const target = at ? this.#claimFolder(at.parent, at.name) : ''
    const id = row.is_work && !isChosen ? workFolderId({ ...row, id: toHex(row.id) }, source) : listedId
    this.#parts.rows.planFile(row.number, this.#plan, {
      source,
      target,
      kind: 'folder',
      id,
      size: 0,
      modified_at: null,
    })
    return { target, names: new FolderNames(this.#rules) }
  }

  #takeHead(folder: Folder, head: ListingHead): void {
    Object.assign(folder, { version: head.version, pending: new Map(head.pending), partsLeft: head.parts })
    if (head.isPartial && folder.isChosen) this.gaps.isPartial = true
    this.#toAsk.unshift(...digestsIn(head).map((digest) => ({ folder, digest })))
    this.#take(folder, head)
  }

  #take(folder: Folder, part: ListingChunk): void {
    checkFolderSize((this.#entries += part.entries.length + 1), folder.source)
    this.#takeEntries(folder, part)
    for (const [, , , name] of part.entries) folder.pending!.delete(name)
    if (--folder.partsLeft! === 0) this.#takePending(folder)
  }

  #takeEntries(folder: Folder, listing: Omit<ListingChunk, 'nonce'>): void {
    const { rows } = this.#parts
    const { number } = this.#download
    for (const [index, [kind, id, size, name]] of listing.entries.entries()) {
      const source = sourceOf(folder, name)
      const isChosen = folder.isChosen || this.#chosen.has(source, kind)
      if (!isChosen && !(kind === 'folder' && this.#chosen.reachesInto(source))) continue
      if (kind === 'file') {
        const target = join(folder.target, folder.names.claim(name))
        const modified_at = listing.dates?.[index] ?? null
        rows.planFile(number, this.#plan, { source, target, kind, id, size, modified_at })
      } else if (this.#seen.has(toHex(id))) this.#hasFolderTwice = true
      else this.#enter(id, source, isChosen, { parent: folder, name, version: listing.dates?.[index] ?? 0 })
    }
  }

  #takePending(folder: Folder): void {
    const { gaps } = this
    for (const [name, isChanging] of folder.pending!) {
      const source = sourceOf(folder, name)
      if (!folder.isChosen && !this.#chosen.has(source, 'file')) continue
      this.#parts.rows.planPending(this.#download.number, this.#plan, source)
      gaps.pending++
      gaps.changing += Number(isChanging)
      if (gaps.names.length < NAMES_SHOWN) gaps.names.push(name === UNNAMED ? 'a file' : source)
    }
  }

  /** What has the name on this disk may be a file that the owner has since made a folder, or a link that leads elsewhere. */
  #claimFolder(parent: Folder, name: string): string {
    const target = join(parent.target, parent.names.claim(name))
    const { path, has_run } = this.#download
    const found = has_run && path !== null && fs.lstatSync(join(path, target), { throwIfNoEntry: false })
    return found && !found.isDirectory() ? this.#claimFolder(parent, name) : target
  }

  /** What the owner has since removed is no longer waited for. Files that were completed stay on disk. */
  async #dropUnlisted(): Promise<void> {
    const { rows, core } = this.#parts
    const { number, path, has_run } = this.#download
    if (!has_run || path === null) return
    const folders: string[] = []
    for await (const files of rows.eachByPath(number, `plan != ${this.#plan}`)) {
      await Promise.allSettled(files.map((file) => removeTemporary(temporaryPath(this.#download, file))))
      folders.push(...files.filter(({ kind }) => kind === 'folder').map(({ target }) => join(path, target)))
      core.store.transaction(() => files.forEach((file) => rows.removeFile(file.number)))
    }
    // This fails for a folder that holds anything.
    if (this.#download.files_done < this.#download.files)
      for (const folder of folders.toReversed()) await fs.promises.rmdir(folder).catch(() => {})
  }
}
