import { dirname } from 'node:path'
import { LRUCache } from 'lru-cache'
import type { LocalCopy } from '../../../shared/api/downloads.ts'
import type { Item } from '../../../shared/items.ts'
import type { ItemLink } from '../../../shared/links.ts'
import type { PlacedRecord } from '../shelf/index.ts'
import { isStillThere } from '../lib/files/stamp.ts'
import { fromHex, toHex } from '../lib/hex.ts'
import { fs } from '../lib/files/user-fs.ts'
import { missingOf } from './disk/destination.ts'
import { workFolderId } from './job/work-layout.ts'
import { isChosen, linesOf } from './queue/download-rows.ts'
import { filesListedIn } from './queue/needs.ts'
import type { CircleParts } from './parts.ts'
import type { DownloadRow } from './schema.ts'

/** A folder is looked through again after this, and a large one less often. */
const CHECKED_FOR_MS = 1000
const CHECKED_FOR_MS_PER_FILE = 0.5
const MAX_CHECKED = 2000
const MAX_FILES_CHECKED = 200

/** `version` is that of the folder's listing, where the list that shows it knows one. */
export type Asked = Omit<Item, 'name'> & { readonly version?: number }
export type Found = Omit<LocalCopy, 'download'> & { readonly download?: DownloadRow }

interface Checked {
  readonly key: string
  until: number
  isWhole: Promise<boolean>
}

/** Says what of an item is on this disk, by looking there. The answer covers private downloads, so it is never sent. */
export class LocalCopies {
  readonly #parts: CircleParts
  /** By path. */
  readonly #checked = new LRUCache<string, Checked>({ max: MAX_CHECKED })

  constructor(parts: CircleParts) {
    this.#parts = parts
    // A download that ends has written to its folder.
    const forgetChecks = (): void => this.#checked.clear()
    parts.cart.on('changed', forgetChecks)
    parts.circle.lifetime.onEnd(() => parts.cart.off('changed', forgetChecks))
  }

  of(item: Asked): Promise<Found> {
    return item.kind === 'file' ? this.#ofFile(item) : this.#ofFolder(item)
  }

  /** A work is here in a folder of its own, or as part of the folder that its link names. */
  async ofWork({ item, within, holders }: ItemLink, lines: readonly string[]): Promise<Found> {
    const { shelf, rows, circle } = this.#parts
    const covers = (taken: string[]): boolean => new Set(taken).isSupersetOf(new Set(lines))
    const download = rows
      .ofItem(circle.number, item)
      .find((row) => row.state !== 'done' && covers(linesOf(row)))
    if (download) return this.#queued(download)
    const id = workFolderId({ ...item, within })
    for (const record of shelf.records.of(id, 'folder', 0)) {
      const state = await this.#presenceOf(record, record.lines !== null)
      if (state === 'none') continue
      const isOutdated = state === 'whole' && !covers(JSON.parse(record.lines!) as string[])
      const localPath = record.disk_path
      return { state: isOutdated ? 'outdated' : state, localPath, sharing: this.#sharingOfWork(localPath) }
    }
    const around = await this.#ofFolder(item)
    if (around.state === 'whole' || around.state === 'queued') return around
    const folders = await this.#parts.listed.selected({ item, hints: holders, isPrivate: true }, lines)
    return (await this.#ofFiles(filesListedIn(folders ?? []))) ?? this.#none({ ...item, id: toHex(id) })
  }

  /** Nothing, unless all are here. They may have come one by one, or from another member. */
  async #ofFiles(files: Asked[]): Promise<Found | undefined> {
    if (files.length > MAX_FILES_CHECKED) return undefined
    for (const file of files) if ((await this.pathOf(file)) === undefined) return undefined
    const first = files[0] && (await this.#ofFile(files[0]))
    return first?.localPath === undefined ? undefined : { ...first, localPath: dirname(first.localPath) }
  }

  async isWhole(item: Asked): Promise<boolean> {
    if (item.kind === 'file') return (await this.pathOf(item)) !== undefined
    return (await this.#ofFolder(item)).state === 'whole'
  }

  /** A file with this content, unchanged since it was hashed. */
  async pathOf({ id, size }: Asked): Promise<string | undefined> {
    const { shelf, circle } = this.#parts
    for (const place of shelf.placesOnDisk(fromHex(id), size)) {
      if (await isStillThere(place)) return place.disk_path
      if ('share' in place && place.circle === circle.number && place.state === 'online')
        shelf.recheck(circle, place, false)
    }
    return undefined
  }

  /** The unfinished download that will bring it. */
  downloadOf(item: Asked): DownloadRow | undefined {
    const { rows, circle } = this.#parts
    return rows.bringing(circle.number, item) ?? this.#unplannedAround(item)
  }

  async #ofFile(item: Asked): Promise<Found> {
    // In this order, so that a download that ends meanwhile is seen as one or the other.
    const download = this.downloadOf(item)
    const localPath = await this.pathOf(item)
    if (localPath !== undefined)
      return { state: 'whole', localPath, sharing: this.#sharingOf(item, localPath) }
    return download ? this.#queued(download) : this.#none(item)
  }

  async #ofFolder(item: Asked): Promise<Found> {
    const { shelf } = this.#parts
    const download = this.downloadOf(item)
    if (download) return this.#queued(download)
    const id = fromHex(item.id)
    const copies = shelf.view.copies(id, null).toArray()
    const own = copies.find(({ nonce, state }) => nonce !== null && state === 'online')
    if (own && (await isStillThere(own)))
      return {
        state: 'whole',
        localPath: own.disk_path,
        sharing: this.#sharingOf(item, own.disk_path),
        isOwn: true,
      }

    const newest = Math.max(item.version ?? 0, this.#parts.lists.versionOf(item.id))
    let best = this.#none(item)
    for (const record of shelf.records.of(id, 'folder', 0)) {
      const state = await this.#stateOf(record, newest)
      const localPath = record.disk_path
      if (state === 'whole' || (state !== 'none' && best.state === 'none'))
        best = { state, localPath, sharing: this.#sharingOf(item, localPath) }
      if (state === 'whole') break
    }
    return best
  }

  async #stateOf(record: PlacedRecord, newest: number): Promise<Found['state']> {
    const state = await this.#presenceOf(record, record.version !== null)
    return state === 'whole' && newest > record.version! ? 'outdated' : state
  }

  async #presenceOf({ disk_path }: PlacedRecord, wasWhole: boolean): Promise<'none' | 'part' | 'whole'> {
    const stats = await fs.promises.lstat(disk_path).catch(() => undefined)
    if (!stats?.isDirectory()) return 'none'
    return wasWhole && (await this.#isAllThere(disk_path, `${stats.ino} ${stats.mtimeMs}`)) ? 'whole' : 'part'
  }

  /** A file that the user has edited counts as there. A list does not wait for a large folder, and is told later. */
  #isAllThere(folder: string, key: string): Promise<boolean> {
    const former = this.#checked.get(folder)
    if (former?.key === key && former.until > performance.now()) return former.isWhole
    const answer = Promise.withResolvers<boolean>()
    const checked: Checked = { key, until: Infinity, isWhole: answer.promise }
    this.#checked.set(folder, checked)
    this.#parts.circle.lifetime.run('looking through a download', async () => {
      let [count, isWhole] = [0, true]
      try {
        for await (const page of this.#parts.shelf.records.inside(folder)) {
          if (count > 0) answer.resolve(former?.isWhole ?? true)
          count += page.length
          const [missing] = await missingOf(this.#parts, page)
          if (missing) this.#unshelve(missing)
          isWhole = !missing
          if (!isWhole || this.#parts.circle.lifetime.ended) break
        }
      } finally {
        answer.resolve(isWhole)
        checked.isWhole = Promise.resolve(isWhole)
        checked.until = performance.now() + CHECKED_FOR_MS + count * CHECKED_FOR_MS_PER_FILE
      }
      if (isWhole !== (await answer.promise)) this.#parts.core.changes.notify('downloads')
    })
    return this.#parts.circle.lifetime.ended ? Promise.resolve(false) : answer.promise
  }

  /** Downloads are not watched, so this may be the first that the shelf hears of a deleted file. */
  #unshelve({ id, size, disk_path }: PlacedRecord): void {
    const { shelf, circle } = this.#parts
    const copy = shelf.view.shelved(circle.number, id, size).find((one) => one.disk_path === disk_path)
    if (copy) shelf.recheck(circle, copy, false)
  }

  #none({ kind, id, size }: Asked): Found {
    const records = this.#parts.shelf.records.of(fromHex(id), kind, size)
    const wasPrivate = size > 0 && records.length > 0 && records.every(({ circle }) => circle === null)
    return { state: 'none', ...(wasPrivate && { sharing: 'private' }) }
  }

  #queued(download: DownloadRow): Found {
    return { state: 'queued', download, sharing: download.is_private ? 'private' : 'shared' }
  }

  #sharingOf({ kind, id, size }: Asked, localPath: string): Found['sharing'] {
    const { shelf, circle } = this.#parts
    const { records } = shelf
    if (kind === 'folder' && records.at(localPath) && records.isAnyPrivate(localPath)) return 'private'
    if (shelf.view.shelved(circle.number, fromHex(id), kind === 'file' ? size : null, true).some(() => true))
      return 'shared'
    if (records.at(localPath)?.circle === null) return 'private'
    return this.#isKeptBack(localPath) ? 'keptBack' : 'unshared'
  }

  /** A work's folder is on the shelf under an id of this peer's own. */
  #sharingOfWork(localPath: string): Found['sharing'] {
    const { shelf, circle } = this.#parts
    if (shelf.records.isAnyPrivate(localPath)) return 'private'
    if (this.#isKeptBack(localPath)) return 'keptBack'
    return shelf.downloads.isShelved(circle, localPath) ? 'shared' : 'unshared'
  }

  #isKeptBack(localPath: string): boolean {
    const { shelf, circle } = this.#parts
    return shelf.view.rules(circle.number).linesFor({ disk_path: localPath, path: '' }).length > 0
  }

  /** A folder whose listing has not been read yet is known to hold the item only from the catalogue. */
  #unplannedAround(item: Asked): DownloadRow | undefined {
    const { lists, rows, circle } = this.#parts
    for (const [folder, path] of lists.foldersAround(item)) {
      const download = rows.unplanned(circle.number, folder).find((row) => isChosen(row, path, item.kind))
      if (download) return download
    }
    return undefined
  }
}
