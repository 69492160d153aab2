import { basename, dirname } from 'node:path'
import type { ItemKind } from '../../../../shared/items.ts'
import type { Circle } from '../../network/index.ts'
import { TOP, type Parent } from '../entries.ts'
import { ownFolderId } from '../folder-ids.ts'
import type { ShelfParts } from '../parts.ts'
import type { ShareRow } from '../schema.ts'
import type { Stamp } from '../../lib/files/stamp.ts'
import type { Scanners } from '../scan/scanners.ts'

export interface DownloadedFile extends Stamp {
  readonly id: Uint8Array
  readonly size: number
  readonly path: string
}

/** Puts a download on the shelf with the hashes that it was checked against, so that nothing is read twice. */
export class DownloadShares {
  readonly #parts: ShelfParts
  readonly #scanners: Scanners

  constructor(parts: ShelfParts, scanners: Scanners) {
    this.#scanners = scanners
    this.#parts = parts
  }

  /** Whether the share is still there. The user may have unshared it. */
  has(share: number | null): boolean {
    return this.#parts.shares.get(share) !== undefined
  }

  /** The share of the download that this path lies in, or is. */
  around(circle: Circle, path: string): number | undefined {
    return this.#parts.shares.around(circle.number, path, 'downloaded')?.number
  }

  isShelved(circle: Circle, path: string): boolean {
    return this.#parts.shares.at(circle.number, path)?.state === 'online'
  }

  /** Whether a download can go into this folder without joining what the user shares, or what has another audience. */
  canHold(circle: Circle, folder: string, isPrivate: boolean): boolean {
    const { store, records } = this.#parts
    if (
      store.count(
        `SELECT 1 FROM shares WHERE origin = 'shared' AND state != 'removed' AND path = ?`,
        folder,
      ) > 0
    )
      return false
    const audience = records.at(folder)?.circle
    return audience === undefined || audience === circle.id || (isPrivate && audience === null)
  }

  /** Reserves `path` for a download that had `former` until now. Returns its new share, unless it is private. */
  claim(
    circle: Circle,
    { kind, path, isPrivate }: { kind: ItemKind; path: string; isPrivate: boolean },
    former: { share: number | null; path: string | null },
  ): number | null {
    const { shares, places } = this.#parts
    const share = shares.get(former.share)
    // It may have been part of a larger download, which stays.
    if (share && share.path === former.path) shares.setState(share, 'removed')
    const around = kind === 'file' && !isPrivate ? this.#downloadAround(circle, path) : undefined
    if (around?.state === 'online') return around.number
    places.reserve(path, isPrivate ? null : circle.number)
    return isPrivate ? null : this.#begin(circle, kind, path).number
  }

  /** For an open download into an earlier one's place. Returns no share if the user shares the path, since scans cover that. */
  reclaim(circle: Circle, kind: ItemKind, path: string): number | null {
    const { shares, places, records } = this.#parts
    const isInOpenFolder = records.at(dirname(path))?.circle === circle.id
    const around = shares.at(circle.number, path) ?? this.#downloadAround(circle, path)
    const share = around ?? this.#begin(circle, kind, path)
    this.#scanners.reshare(circle, path, records.at(path)?.identity ?? '')
    if (!isInOpenFolder) places.reserve(path, circle.number)
    return share.origin === 'downloaded' ? share.number : null
  }

  /** Puts it on the shelf. `wasResumed`: an earlier run may have left entries that no longer hold. */
  complete(circle: Circle, number: number | null, wasResumed: boolean): void {
    const { shares, keepBack } = this.#parts
    const share = shares.get(number)
    if (share) shares.setState(share, 'online')
    if (share && (wasResumed || !keepBack.in(circle.number).isEmpty))
      circle.lifetime.run('checking a download', () => this.#scanners.checkDownload(circle, share))
  }

  /** Removes the share, unless it was completed. */
  discard(number: number): void {
    const share = this.#parts.shares.get(number)
    if (share?.state === 'arriving') this.#parts.shares.setState(share, 'removed')
  }

  releaseDeleted(isInUse: (path: string) => boolean): Promise<void> {
    return this.#parts.places.releaseDeleted(isInUse)
  }

  /** Parents first. A folder that was not taken whole has no id given, and gets one of this peer's own. */
  addFolders(circle: Circle, number: number | null, folders: { path: string; id?: Uint8Array }[]): void {
    const { entries, shares, store } = this.#parts
    const share = shares.get(number)
    if (!share) return
    const find = this.#folderFinder(share)
    entries.edit(share, () => {
      for (const { path, id } of folders) {
        const former = find(path)
        if (former && id) entries.giveOwnersId(former.number, id)
        if (former) continue
        const identity = id ? { id } : ownFolderId(store, circle, `${path} ${share.number}`)
        entries.add(share, find(dirname(path)) ?? TOP, {
          kind: 'folder',
          name: basename(path),
          disk_path: path,
          ...identity,
        })
      }
    })
  }

  addFiles(number: number | null, files: DownloadedFile[]): void {
    const { entries, shares } = this.#parts
    const share = shares.get(number)
    if (!share) return
    const find = this.#folderFinder(share)
    entries.edit(share, () => {
      for (const { path, ...file } of files) {
        const parent = share.kind === 'file' ? TOP : find(dirname(path))
        // A file that the user deleted, and that is fetched again, may still have its entry.
        const former =
          parent === TOP
            ? shares.rootOf(share)
            : parent && entries.child(parent.number, 'file', basename(path))
        if (former) entries.remove(former.number)
        if (parent)
          entries.add(share, parent, {
            ...file,
            kind: 'file',
            name: basename(path),
            disk_path: path,
          })
      }
    })
  }

  /** Takes files and emptied folders off the shelf. */
  remove(number: number | null, removed: { kind: ItemKind; path: string }[]): void {
    const { entries, shares, store } = this.#parts
    const share = shares.get(number)
    if (!share) return
    const find = this.#folderFinder(share)
    entries.edit(share, () => {
      for (const { kind, path } of removed) {
        const parent = find(dirname(path))
        const entry = parent && entries.child(parent.number, kind, basename(path))
        if (entry && store.count('SELECT 1 FROM entries WHERE parent = ? LIMIT 1', entry.number) === 0)
          entries.remove(entry.number)
      }
    })
  }

  /** What is added or removed during a scan may be undone by it. */
  isBeingScanned(number: number | null): boolean {
    return number !== null && this.#scanners.get(number)?.isScanning === true
  }

  isArriving(number: number | null): boolean {
    return this.#parts.shares.get(number)?.state === 'arriving'
  }

  /** The share of the open download whose folder this path lies in. */
  #downloadAround(circle: Circle, path: string): ShareRow | undefined {
    const { shares, records } = this.#parts
    const isInOpenFolder = records.at(dirname(path))?.circle === circle.id
    return isInOpenFolder ? shares.around(circle.number, dirname(path), 'downloaded') : undefined
  }

  /** Its files can be fetched as they arrive, but it shows on the shelf only after `complete`. */
  #begin({ number: circle }: Circle, kind: ItemKind, path: string): ShareRow {
    const { shares } = this.#parts
    // Whatever was shared from this path has gone from it, or the download would have another name.
    const former = shares.at(circle, path)
    if (former) shares.setState(former, 'removed')
    const name = basename(path)
    return shares.add({ circle, origin: 'downloaded', path, name, kind, state: 'arriving', scan: 'done' })
  }

  #folderFinder(share: ShareRow): (path: string) => Parent | undefined {
    const { entries, shares } = this.#parts
    const found = new Map<string, Parent>()
    const find = (path: string): Parent | undefined => {
      if (found.has(path) || path.length < share.path.length) return found.get(path)
      const parent = find(dirname(path))
      const folder =
        path === share.path
          ? shares.rootOf(share)
          : parent && entries.child(parent.number, 'folder', basename(path))
      if (folder) found.set(path, folder)
      return folder
    }
    return find
  }
}
