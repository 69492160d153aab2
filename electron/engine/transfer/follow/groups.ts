import { UserError } from '../../../../shared/errors.ts'
import { itemKey, type Item } from '../../../../shared/items.ts'
import { fromHex } from '../../lib/hex.ts'
import type { CircleParts } from '../parts.ts'
import type { Queue } from '../queue/queue.ts'
import { defaultFolder } from '../queue/save-folder.ts'
import type { ItemLink } from '../../../../shared/links.ts'
import type { Follower } from './follower.ts'
import { roomIn } from './room.ts'
import { kindsOf, type FollowRow } from './schema.ts'
import { addRow, type Settings } from './starting.ts'
import { isOfKinds } from '../../../../shared/options/follow-kinds.ts'

const GATHER_MS = 500

interface Follows {
  all(): FollowRow[]
  follower(number: number): Follower | undefined
  add(link: ItemLink, settings: Settings, folder: string, isFolderGiven: boolean): Promise<number>
  change(follow: FollowRow, changes: Partial<FollowRow>): Promise<void>
}

type Shared = Item & { readonly peerId: string }

/** The follows of a member or of the whole circle. Each starts a follow of its own for every folder that is shared. */
export class Groups {
  readonly #parts: CircleParts
  readonly #queue: Queue
  readonly #follows: Follows
  readonly #soon: () => void
  #isAny = true
  #last: Promise<unknown> = Promise.resolve()

  constructor(parts: CircleParts, queue: Queue, follows: Follows) {
    this.#parts = parts
    this.#queue = queue
    this.#follows = follows
    this.#soon = parts.circle.lifetime.coalesced(GATHER_MS, 'following new folders', () => this.startNew())
    parts.lists.file.on('changed', () => this.#isAny && this.#soon())
    this.#soon()
  }

  /** With no member, by everyone. */
  sharedBy(member: string): Shared[] {
    return this.#parts.listed.shared().filter(({ peerId }) => member === '' || member === peerId)
  }

  async add(member: string, settings: Settings, path: string): Promise<number> {
    const { circle, lists } = this.#parts
    if (circle.isLarge)
      throw new UserError(
        'A circle of this size keeps no list of all that is shared. Keep single folders up to date instead.',
      )
    const same = this.#follows.all().find((one) => one.member === member)
    if (same && settings.is_private && !same.is_private)
      throw new UserError('That is already kept up to date openly. Stop that first.')
    if (same) await this.#follows.change(same, { state: 'on' })
    const name = member === '' ? circle.label : circle.members.nameOf(member)
    const number = same?.number ?? addRow(this.#parts, { ...settings, member, name, path })
    this.changed()
    await lists.members.pullAll()
    await this.startNew()
    return number
  }

  changed(): void {
    this.#parts.core.changes.notify('downloads')
    this.#soon()
  }

  /** A part that has stopped counts only with what it has, so that one huge folder does not stop the rest. */
  allowanceOf(follow: Pick<FollowRow, 'number' | 'part_of' | 'size_limit'>): { limit: number; used: number } {
    if (follow.part_of === null) return { limit: follow.size_limit, used: 0 }
    const all = this.#follows.all()
    const others = all.filter(({ number, part_of }) => part_of === follow.part_of && number !== follow.number)
    const sizes = others.map(({ number, size, bytes_done }) =>
      this.#follows.follower(number)?.update?.isWithinLimit ? size : bytes_done,
    )
    const files = this.#parts.core.store.count(
      'SELECT total(file_size) FROM follow_started WHERE follow = ?',
      follow.part_of,
    )
    const limit = all.find(({ number }) => number === follow.part_of)?.size_limit ?? follow.size_limit
    return { limit, used: sizes.reduce((sum, size) => sum + size, files) }
  }

  startNew(): Promise<unknown> {
    return (this.#last = this.#last
      .then(async () => {
        const { circle, core } = this.#parts
        const groups = circle.lifetime.ended
          ? []
          : this.#follows.all().filter(({ member }) => member !== null)
        this.#isAny = groups.length > 0
        for (const group of groups)
          for (const shared of this.sharedBy(group.member!)) {
            const isOn = (): boolean =>
              core.store.count(`SELECT 1 FROM follows WHERE number = ? AND state = 'on'`, group.number) > 0
            const isStarted =
              core.store.count(
                'SELECT 1 FROM follow_started WHERE follow = ? AND item = ?',
                group.number,
                itemKey(shared),
              ) > 0
            if (isStarted || circle.lifetime.ended || !isOn()) continue
            const bytes = await this.#start(group, shared).catch((err: unknown) =>
              circle.log.warn({ err }, 'following a new folder failed'),
            )
            if (typeof bytes === 'number' && isOn())
              core.store.run(
                'INSERT INTO follow_started VALUES (?, ?, ?)',
                group.number,
                itemKey(shared),
                bytes,
              )
          }
      })
      .catch(() => {}))
  }

  /** A file that is shared by itself has no signed listing, so it is downloaded. Returns its size, or nothing if it must wait. */
  async #start(group: FollowRow, { peerId, ...item }: Shared): Promise<number | undefined> {
    const { circle, shelf, rows } = this.#parts
    const { number, kinds, size_limit, mirrors, is_private, path } = group
    const wanted = { item, hints: [peerId], isPrivate: is_private === 1 }
    const within = circle.members.get(peerId)?.name ?? null
    const folder = await defaultFolder(this.#parts, path, wanted, within ?? undefined)
    if (item.kind === 'folder') {
      const settings = { part_of: number, kinds, size_limit, mirrors, is_private, is_once: 0 }
      await this.#follows.add({ circleId: circle.id, item, holders: [peerId] }, settings, folder, false)
      return 0
    }
    const followed = kindsOf(group)
    const isLeftOut = followed !== null && !isOfKinds(item.name, followed)
    if (isLeftOut || shelf.records.has(fromHex(item.id)) || shelf.view.holds(circle.number, item)) return 0
    const { limit, used } = this.allowanceOf({ number: 0, part_of: number, size_limit })
    if (item.size > Math.min(limit - used, (await roomIn(path)) ?? Infinity)) return undefined
    const download = await this.#queue.add(
      { ...wanted, circle: circle.number, chosen: null, isWork: false, within, folder },
      false,
    )
    // The user did not choose it, so it says nothing of their taste.
    rows.update(download.number, { is_unlisted: 1 })
    return item.size
  }
}
