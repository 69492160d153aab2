import { once } from 'node:events'
import { readdirSync, statSync } from 'node:fs'
import type { Item } from '../../../shared/items.ts'
import { fromHex } from '../lib/hex.ts'
import type { Circle } from '../network/index.ts'
import type { Shelf } from '../shelf/index.ts'
import { cachePath, deleteCache, type Core } from '../store/index.ts'
import { CatalogueFile, type RunTask } from './file/catalogue-file.ts'
import { HAS_ID } from './file/schema.ts'
import { MemberLists } from './sync/member-lists.ts'
import { Publisher } from './sync/publisher.ts'
import { serveOwnList } from './sync/serving.ts'

const FILE_NAME = /^catalogue-([0-9a-f]+)\.db$/

const LISTING = `SELECT peer_id FROM lists AS own WHERE peer_id != '' AND EXISTS (
  SELECT 1 FROM entries WHERE ${HAS_ID} AND entries.list = own.list AND kind = @kind AND (kind = 'folder' OR size = @size))`

/** For circles that were left without the app stopping well, or that a restored backup does not have. */
export function deleteCatalogues(profileDir: string, isKept: (circleId: string) => boolean): void {
  const folder = cachePath(profileDir, '')
  for (const name of statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : []) {
    const circleId = FILE_NAME.exec(name)?.[1]
    if (circleId !== undefined && !isKept(circleId)) deleteCache(cachePath(profileDir, name))
  }
}

/** The lists of one circle's shelves, the user's own included, kept current. */
export class CircleLists {
  /** Then its file is deleted when the circle stops. */
  isLeaving = false
  readonly file: CatalogueFile
  readonly publisher: Publisher
  readonly members: MemberLists

  constructor({ profileDir, changes }: Core, circle: Circle, shelf: Shelf) {
    const path = cachePath(profileDir, `catalogue-${circle.id}.db`)
    const { lifetime } = circle
    this.file = new CatalogueFile(path, circle.log).on('changed', () => changes.notify('catalog'))
    this.publisher = new Publisher(circle, shelf, this.file)
    this.members = new MemberLists(circle, this.file, changes)
    serveOwnList(circle, this.file, this.publisher)
    void this.file.indexed()
    lifetime.run('closing the catalogue', async () => {
      await once(lifetime.signal, 'abort')
      await this.file.close()
      if (this.isLeaving) deleteCache(path)
    })
  }

  /** Runs a reading task of `catalogue.worker.ts`. */
  readonly run: RunTask = async (name, input) => {
    await this.members.forgotten
    return this.file.read(name, input)
  }

  /** Settles when the own list has caught up with the shelf, or at once if that will take long. */
  readonly current = (): Promise<void> => this.publisher.current()

  /** Settles when the own list, the lists of those online and all the indexes have caught up, however long that takes. */
  readonly refresh = async (): Promise<void> => {
    await Promise.all([this.publisher.caughtUp(), this.members.pullAll(), this.members.forgotten])
    await this.file.indexed()
  }

  /** The members whose lists have the item, online or not. */
  readonly listing = ({ kind, id, size }: Omit<Item, 'name'>): string[] =>
    this.file
      .lookUp<{ peer_id: string }>(LISTING, { kind, id: fromHex(id), size })
      .map((list) => list.peer_id)
      .filter((peerId) => this.members.isMember(peerId))

  /** Whether `listing` can be believed when it leaves this member out. */
  readonly isWhole = (peerId: string): boolean => this.members.isWhole(peerId)
}
