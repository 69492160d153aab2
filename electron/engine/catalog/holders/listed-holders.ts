import { DOWNLOADED, type Item } from '../../../../shared/items.ts'
import { fromHex } from '../../lib/hex.ts'
import { within, unlessAborted } from '../../lib/waiting.ts'
import type { Circle } from '../../network/index.ts'
import type { CircleLists } from '../circle-lists.ts'
import { HAS_ID, LIST_SPAN } from '../file/schema.ts'
import type { Wanted } from './large-circle.ts'
import type { ListedFolder } from './selected-files.ts'

const CATCH_UP_MS = 3000

const PARENTS = `SELECT above.id FROM entries CROSS JOIN entries AS above ON above.key = entries.parent
  CROSS JOIN lists AS own ON own.list = entries.list
  WHERE ${HAS_ID} AND entries.kind = 'file' AND entries.size = @size AND own.peer_id IN (SELECT value FROM json_each(@peers)) LIMIT 8`

const SHARED = `SELECT peer_id AS peerId, kind, lower(hex(id)) AS id, size, name
  FROM lists CROSS JOIN entries ON parent = lists.list * ${LIST_SPAN} WHERE peer_id != '' AND added_at != @downloaded`

type ItemRef = Omit<Item, 'name'>

/** What the catalogue says of who holds an item, and so whom a download or a preview need ask. */
export class ListedHolders {
  readonly #circle: Circle
  readonly #lists: CircleLists

  constructor(circle: Circle, lists: CircleLists) {
    this.#circle = circle
    this.#lists = lists
  }

  /** Those online whose lists have any of these. */
  of(items: ItemRef[]): string[] {
    return this.#online(items.flatMap((item) => this.#lists.listing(item)))
  }

  /** Those online whom the link names, or who list the item or any of `files`, in that order. */
  likely({ item, hints }: Wanted, files: ItemRef[] = []): string[] {
    return this.#online([...hints, ...this.of([item, ...files])])
  }

  /** Those online of whom the catalogue has no whole and current list. */
  unlisted(): string[] {
    return this.#circle.onlinePeers().filter((peerId) => !this.#lists.isWhole(peerId))
  }

  /** Fetches what has changed on the shelves of those online, unless that takes long. */
  catchUp(): Promise<void> {
    return within(CATCH_UP_MS, [this.#circle.lifetime.signal], (soon) =>
      unlessAborted(this.#lists.members.pullAll(), soon, undefined),
    )
  }

  /**
   * Ever wider groups of members to ask, each for when the one before has failed. An open download ends with everyone,
   * since a list may be stale and names no partial copy. `files` gives some of a folder's that are still missing.
   */
  async *askingOrder(wanted: Wanted, files = (): ItemRef[] => []): AsyncGenerator<() => string[]> {
    if (wanted.isPrivate) return yield* this.#fewestFirst(wanted, files)
    yield () => this.#online([...this.likely(wanted), ...this.unlisted()])
    yield () => this.#circle.onlinePeers()
  }

  /** The folders that a file lies in, on the shelves of the link's holders. */
  parentsOf({ item: { id, size }, hints }: Wanted): Uint8Array[] {
    const asked = { id: fromHex(id), size, peers: JSON.stringify(hints) }
    return this.#lists.file.lookUp<{ id: Uint8Array }>(PARENTS, asked).map((folder) => folder.id)
  }

  /** What the lines select in a folder, as one of the link's holders last listed it. Nothing, unless all of it is known. */
  async selected(
    { item, hints }: Wanted,
    lines: readonly string[] | null,
  ): Promise<ListedFolder[] | undefined> {
    const peerId = this.#lists.listing(item).find((one) => hints.includes(one) && this.#lists.isWhole(one))
    return peerId === undefined ? undefined : this.#lists.run('selected', { peerId, id: item.id, lines })
  }

  /** What is at the top of the members' shelves, without their downloads. */
  shared(): (Item & { readonly peerId: string })[] {
    const tops = this.#lists.file.lookUp<Item & { peerId: string }>(SHARED, { downloaded: DOWNLOADED })
    return tops.filter(({ peerId }) => this.#lists.members.isMember(peerId))
  }

  /** By the id of each folder that the user shares, the names of the members who list all of its files. */
  async wholeCopies(): Promise<Record<string, string[]>> {
    const names: Record<string, string[]> = {}
    for (const [id, peerId] of await this.#lists.run('wholeCopies', undefined))
      if (this.#lists.members.isMember(peerId))
        names[id] = [...new Set([...(names[id] ?? []), this.#circle.members.nameOf(peerId)])]
    return names
  }

  /** A file is named to one more member at a time. A folder's holders are asked together, to find its newest version. */
  async *#fewestFirst(wanted: Wanted, files: () => ItemRef[]): AsyncGenerator<() => string[]> {
    const asked: string[] = []
    for (let hasCaughtUp = false; ;) {
      const left = this.likely(wanted, files()).filter((peerId) => !asked.includes(peerId))
      const named = left.filter((peerId) => wanted.hints.includes(peerId))
      if (left.length > 0) {
        asked.push(...(wanted.item.kind === 'file' ? left.slice(0, 1) : named.length > 0 ? named : left))
        yield () => this.#online(asked)
      } else if (hasCaughtUp) break
      else hasCaughtUp = await this.catchUp().then(() => true)
    }
    asked.push(...this.unlisted())
    yield () => this.#online(asked)
  }

  #online(peers: string[]): string[] {
    return [...new Set(peers)].filter((peerId) => this.#circle.isOnline(peerId))
  }
}
