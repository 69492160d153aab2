import { once } from 'node:events'
import { readdirSync, statSync } from 'node:fs'
import type { Item } from '../../../shared/items.ts'
import { fromHex } from '../lib/hex.ts'
import { unlessAborted } from '../lib/waiting.ts'
import type { Circle } from '../network/index.ts'
import type { Shelf } from '../shelf/index.ts'
import { cachePath, deleteCache, type Core, type Store } from '../store/index.ts'
import { CatalogueFile, type RunTask } from './file/catalogue-file.ts'
import { hasIdIn, type Entry, type List } from './file/schema.ts'
import { MemberLists } from './sync/member-lists.ts'
import { Publisher } from './sync/publisher.ts'
import { serveOwnList } from './sync/serving.ts'
import { HAS_ARRIVALS, type Burst } from './arrivals/bursts.ts'

/** A member could send for ever. */
const REFRESH_MS = 30_000
const FILE_NAME = /^catalogue-([0-9a-f]+)\.db$/

const COPIES = `SELECT peer_id, parent, name, version FROM lists AS own CROSS JOIN entries AS copy ON copy.key = (
    SELECT key FROM entries
    WHERE ${hasIdIn('own.list')} AND kind = @kind AND (kind = 'folder' OR size = @size))
  WHERE peer_id != ''`
const ABOVE = `WITH RECURSIVE above AS (
    SELECT parent, id, path FROM entries WHERE key = @parent
    UNION ALL SELECT entries.parent, entries.id, entries.path FROM above CROSS JOIN entries ON key = above.parent)
  SELECT id, path FROM above`

type Copy = Pick<List, 'peer_id'> & Pick<Entry, 'parent' | 'name' | 'version'>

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
  readonly carriedOver: Promise<void>

  constructor({ profileDir, store, changes }: Core, circle: Circle, shelf: Shelf) {
    const path = cachePath(profileDir, `catalogue-${circle.id}.db`)
    const { lifetime } = circle
    this.file = new CatalogueFile(path, circle.log).on('changed', () => changes.notify('catalog'))
    this.publisher = new Publisher(circle, shelf, this.file)
    this.carriedOver = this.#carryOver(store, circle)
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
    await this.carriedOver
    await this.members.forgotten
    return this.file.read(name, input)
  }

  /** Settles when the own list has caught up with the shelf, or at once if that will take long. */
  readonly current = (): Promise<void> => this.publisher.current()

  /** Settles when the own list, the lists of those online and all the indexes have caught up. */
  readonly refresh = async (): Promise<void> => {
    const pulled = unlessAborted(this.members.pullAll(), AbortSignal.timeout(REFRESH_MS), undefined)
    await Promise.all([this.publisher.caughtUp(), pulled, this.members.forgotten])
    await this.file.indexed()
  }

  /** The members whose lists have the item, online or not. */
  readonly listing = (item: Omit<Item, 'name'>): string[] => this.#copiesOf(item).map((copy) => copy.peer_id)

  /** The item's folders in the members' lists, nearest first, each with the item's path below it. */
  readonly foldersAround = (item: Omit<Item, 'name'>): [id: Uint8Array, path: string][] =>
    this.#copiesOf(item).flatMap((copy) => {
      const above = this.file.lookUp<{ id: Uint8Array; path: string }>(ABOVE, { parent: copy.parent })
      const path = `${above[0]?.path}/${copy.name}`
      return above.map((folder): [Uint8Array, string] => [folder.id, path.slice(folder.path.length + 1)])
    })

  /** The newest version of a folder's listing that a member lists, or 0. */
  readonly versionOf = (id: string): number =>
    Math.max(0, ...this.#copiesOf({ kind: 'folder', id, size: 0 }).map(({ version }) => version))

  /** What members added or edited between two times, with the `listed` newest things of each burst. */
  async bursts(range: Record<'since' | 'until' | 'listed', number>): Promise<Burst[]> {
    const hasAny = this.file.lookUp(HAS_ARRIVALS, { since: range.since }).length > 0
    return hasAny ? this.run('bursts', range) : []
  }

  /** Whether `listing` can be believed when it leaves this member out. */
  readonly isWhole = (peerId: string): boolean => this.members.isWhole(peerId)

  /** One entry of each member's list that has the item. */
  #copiesOf({ kind, id, size }: Omit<Item, 'name'>): Copy[] {
    return this.file
      .lookUp<Copy>(COPIES, { kind, id: fromHex(id), size })
      .filter((copy) => this.members.isMember(copy.peer_id))
  }

  async #carryOver(store: Store, { number: circle, log, lifetime }: Circle): Promise<void> {
    const owners = store.all<{ peer_id: string }>(
      'SELECT DISTINCT peer_id FROM released_shelves WHERE circle = ?',
      circle,
    )
    if (owners.length === 0) return
    try {
      // All are queued at once, ahead of any pull or removal.
      await Promise.all(
        owners.map(({ peer_id: peerId }) =>
          this.file.write('carryOver', { profile: store.file, circle, peerId }),
        ),
      )
      store.run('DELETE FROM released_shelves WHERE circle = ?', circle)
      this.members.forgetStrangers()
    } catch (err) {
      if (!lifetime.ended) log.warn({ err }, 'carrying cached shelves over failed')
    }
  }
}
