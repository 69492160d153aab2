import { randomInt } from 'node:crypto'
import { join } from 'node:path'
import { UserError } from '../../../../shared/errors.ts'
import { Selection } from '../../../../shared/selection.ts'
import {
  listingProtocol,
  MAX_PARTS_ASKED,
  openPart,
  UNNAMED,
  type ListingPart,
  type PartAsked,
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

const MAX_ENTRIES = 2_000_000
const ENTRIES_PER_STEP = 1000
const MAX_PATH_LENGTH = 4000
/** Once one holder has answered, how long others may take to offer a newer listing. */
const NEWER_WAIT_MS = 1000

interface Folder {
  readonly id: Uint8Array
  readonly source: string
  readonly target: string
  readonly isChosen: boolean
  readonly names: FolderNames
  version?: number
}

function sourceOf({ source }: Folder, name: string): string {
  return source === '' ? name : `${source}/${name}`
}

/** Those with the newest listing, this peer first if it is one. Nothing, if neither it nor a member who was asked has any. */
export async function findFolderHolders(
  { swarm, shelf, circle, holders }: CircleParts,
  id: Uint8Array,
  peers: string[],
): Promise<{ version: number; peers: string[] } | undefined> {
  const own = shelf.listings.versionOf(circle.number, id)
  const versions = new Map<string, number>(own === undefined ? [] : [[circle.peerId, own]])
  const enough = Promise.withResolvers<void>()
  let timer: NodeJS.Timeout | undefined
  const asking = peers.map(async (peerId) => {
    const version = (await holders.ask(peerId, { items: [[id, null]] }))?.answers[0]
    if (typeof version !== 'number' || swarm.isDropped(peerId)) return
    versions.set(peerId, version)
    timer ??= setTimeout(enough.resolve, NEWER_WAIT_MS).unref()
  })
  await Promise.race([Promise.all(asking), enough.promise])
  const version = Math.max(...versions.values())
  return versions.size > 0
    ? { version, peers: [...versions.keys()].filter((peerId) => versions.get(peerId) === version) }
    : undefined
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
  readonly #toAsk: [folder: Folder, part: number][] = []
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
    const { circle, core } = this.#parts
    const root = this.#enter(this.#download.id, '', this.#download.chosen === null)
    while (this.#toAsk.length > 0) {
      const asked = this.#toAsk.slice(0, MAX_PARTS_ASKED).map(([{ id }, part]): PartAsked => [id, part])
      const reply = await this.#ask(peerId, asked, signal)
      signal.throwIfAborted()
      if (reply.length === 0 || reply.length > asked.length) return undefined
      for (const [index, [folder, part]] of this.#toAsk.splice(0, reply.length).entries()) {
        const signed = reply[index]
        const listing = signed && openPart(circle.id, folder.id, part, signed)
        if (listing && listing.version === (folder.version ??= listing.version))
          core.store.transaction(() => this.#take(folder, listing))
        else this.gaps.isTorn = true
        if (root.version === undefined) return undefined
        if ((folder.version ?? 0) > root.version) this.gaps.isTorn = true
        if (index % 8 === 0) await core.store.yieldTurn()
      }
    }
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
    for (const [folder] of this.#toAsk) {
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

  #ask(peerId: string, asked: PartAsked[], signal: AbortSignal): Promise<(SignedPart | null)[]> {
    const { circle, shelf } = this.#parts
    if (peerId === circle.peerId) return shelf.listings.read(circle, asked)
    return circle.ask(peerId, listingProtocol, asked, signal).catch(() => [])
  }

  #enter(id: Uint8Array, source: string, isChosen: boolean, at?: { parent: Folder; name: string }): Folder {
    if (source.length > MAX_PATH_LENGTH) throw new UserError('its folders are nested too deeply')
    this.#seen.add(toHex(id))
    const { target, names } =
      at && !isChosen && this.#needless.has(source) ? at.parent : this.#planFolder(id, source, isChosen, at)
    const folder = { id, source, target, isChosen, names }
    this.#toAsk.push([folder, 0])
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

  #take(folder: Folder, listing: ListingPart): void {
    const { shelf } = this.#parts
    const { share, chosen, path } = this.#download
    if ((this.#entries += listing.entries.length + 1) > MAX_ENTRIES)
      throw new UserError('it holds more than 2,000,000 files and folders')
    if (share !== null && chosen === null) shelf.listings.keep(share, path, folder.id, listing)
    if (listing.part === 0) for (let part = 1; part < listing.parts; part++) this.#toAsk.push([folder, part])
    this.#takeEntries(folder, listing)
    this.#takePending(folder, listing)
  }

  #takeEntries(folder: Folder, listing: Pick<ListingPart, 'entries' | 'dates'>): void {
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
      else this.#enter(id, source, isChosen, { parent: folder, name })
    }
  }

  #takePending(folder: Folder, { pending = [], isPartial = false, entries }: ListingPart): void {
    const { gaps } = this
    if (isPartial && folder.isChosen) gaps.isPartial = true
    for (const [name, isChanging] of pending) {
      const source = sourceOf(folder, name)
      const isListed = entries.some((entry) => entry[3] === name)
      if (isListed || (!folder.isChosen && !this.#chosen.has(source, 'file'))) continue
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
