import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { UserError } from '../../../../shared/errors.ts'
import { parseItemLink, type ItemLink } from '../../../../shared/links.ts'
import { isWithin } from '../../lib/files/user-fs.ts'
import { fromHex } from '../../lib/hex.ts'
import type { CircleParts } from '../parts.ts'
import type { Queue } from '../queue/queue.ts'
import { FollowedRows, inState } from './followed-rows.ts'
import { Follower, type FollowerParts } from './follower.ts'
import { Groups } from './groups.ts'
import type { FollowRow } from './schema.ts'
import { earlierPlaceOf, startFollow, type Settings } from './starting.ts'
import type { Room } from './update.ts'

/** A small circle's catalogue tells of changes at once. This covers a large one, and what a catalogue leaves out. */
const POLL_MS = 120_000
const BUSY_CHECK_MS = 250
const DAY_MS = 86_400_000

/** One circle's follows: what the user adds, changes and removes, and what wakes them. */
export class Follows {
  readonly groups: Groups
  readonly #parts: FollowerParts
  readonly #followers = new Map<number, Follower>()
  readonly #inTurn = pLimit(1)

  constructor(parts: CircleParts, queue: Queue) {
    const { circle, lists, disk } = parts
    const { lifetime } = circle
    const { runner } = queue
    this.#parts = {
      ...parts,
      async occupy(path, signal) {
        while (runner.isWritingIn(path)) await sleep(BUSY_CHECK_MS, undefined, { signal })
        return runner.keepOutOf(path)
      },
    }
    this.groups = new Groups(parts, queue, this)
    for (const { number, link } of this.all()) if (link !== null) this.#open(number)

    const wakeAll = lifetime.coalesced(50, 'waking follows', () =>
      this.#followers.forEach((one) => void one.wake()),
    )
    circle.on('online', () => circle.isLarge || wakeAll())
    circle.on('unblocked', wakeAll)
    lifetime.every(POLL_MS, 'checking follows', wakeAll)
    const onListed = lifetime.coalesced(10, 'checking follows', () =>
      this.#followers.forEach((one) => one.wakeIfListedNewer()),
    )
    lists.file.on('changed', () => this.#followers.size > 0 && onListed())
    let expiredAt = 0
    lifetime.every(POLL_MS, 'deleting old versions', async () => {
      if (Date.now() < expiredAt + DAY_MS) return
      expiredAt = Date.now()
      for (const follower of this.#followers.values())
        await follower
          .inTurn(() =>
            disk.reading.run('deleteOldVersions', { root: follower.rows.own.path, now: Date.now() }),
          )
          .catch(() => {})
    })
    wakeAll()
  }

  get bytesPerSecond(): number {
    return this.#followers
      .values()
      .reduce((sum, { update }) => sum + (update?.progress.meter.perSecond() ?? 0), 0)
  }

  /** A member's or the circle's follow comes just before its parts. */
  all(): FollowRow[] {
    const { core, circle } = this.#parts
    return core.store.all(
      'SELECT * FROM follows WHERE circle = ? ORDER BY ifnull(part_of, number), number',
      circle.number,
    )
  }

  follower(number: number): Follower | undefined {
    return this.#followers.get(number)
  }

  /** The followed folder that a path lies in, or is. */
  around(path: string): FollowRow | undefined {
    return this.#followers.size === 0
      ? undefined
      : this.all().find((one) => one.link !== null && one.state !== 'ended' && isWithin(one.path, path))
  }

  /** Returns the follow's number. `isFolderGiven`: the user named the folder, so a copy elsewhere will not do. */
  add(link: ItemLink, settings: Settings, folder: string, isFolderGiven: boolean): Promise<number> {
    return this.#inTurn(async () => {
      const { shelf, circle } = this.#parts
      const { item } = link
      if (item.kind === 'file')
        throw new UserError(
          `"${item.name}" is a single file. Keep the folder that it is in up to date instead.`,
        )
      if (
        shelf.view
          .copies(fromHex(item.id), null)
          .some(({ nonce, origin }) => nonce !== null && origin === 'shared')
      )
        throw new UserError(`"${item.name}" is your own folder.`)
      const isPrivate = settings.is_private === 1
      let place = await earlierPlaceOf(this.#parts, link, folder, isPrivate, isFolderGiven)
      const same = this.#sameAs(link, place, isFolderGiven ? folder : undefined)
      if (same) return this.#addAgain(same, settings)
      // Following a member must not publish a copy that the user has kept to themselves.
      const mayTakeOver =
        settings.part_of === null ||
        isPrivate ||
        (!!place && shelf.downloads.isShelved(circle, place) && !shelf.records.isAnyPrivate(place))
      const inside = this.all().find(
        (one) =>
          one.link !== null && place !== undefined && isWithin(place, one.path) && one.state !== 'ended',
      )
      if (!mayTakeOver || (inside && settings.part_of !== null)) place = undefined
      else if (inside)
        throw new UserError(`"${inside.name}" lies in it, and is kept up to date by itself. Stop that first.`)
      for (const ended of this.all().filter((one) => one.state === 'ended' && one.path === place))
        await this.remove(ended)
      const number = await startFollow(this.#parts, link, settings, folder, place)
      void this.#open(number).wake()
      return number
    })
  }

  async change(follow: FollowRow, changes: Partial<FollowRow>): Promise<void> {
    await this.#withParts(follow, async (rows, follower) => {
      if (!follower) return rows.updateOwn(changes)
      await follower.interrupt(async () => {
        rows.updateOwn(changes)
        // What was kept until now goes too, once it has been judged.
        if (changes.mirrors) await rows.move('gone', 'new', 'file')
        follower.outcome = undefined
      })
      void follower.wake()
    })
    this.groups.changed()
  }

  async accept(follow: FollowRow): Promise<void> {
    await this.#withParts(follow, async (_rows, follower) => {
      await follower?.interrupt(() => follower.guard.acceptAll())
      if (follower?.rows.own.state === 'ended') follower.rows.updateOwn({ state: 'on' })
      if (follower) follower.outcome = undefined
      void follower?.wake()
    })
  }

  async remove(follow: FollowRow): Promise<void> {
    const { shelf, partials, disk, rows: downloads } = this.#parts
    if (follow.link === null)
      new FollowedRows(this.#parts.core.store, follow.number).updateOwn({ state: 'paused' })
    await this.#withParts(follow, async (rows, follower) => {
      if (!follower) return rows.removeAll()
      this.#followers.delete(rows.follow)
      await follower.interrupt(async () => {
        const { share, path } = rows.own
        rows.updateOwn({ state: 'ended' })
        partials.removeAllOf(-rows.follow)
        if (share !== null && !downloads.isShareInUse(share, 0)) shelf.downloads.discard(share)
        await disk.writing.run('tidyHiddenFolder', { root: path, keptAt: 0, isWhole: true }).catch(() => {})
        await rows.removeAll()
      })
    })
    this.groups.changed()
  }

  /** The parts come first. */
  async #withParts(
    follow: FollowRow,
    work: (rows: FollowedRows, follower?: Follower) => Promise<void>,
  ): Promise<void> {
    const parts = this.all().filter(({ part_of }) => part_of === follow.number)
    for (const { number, link } of [...parts, follow]) {
      const follower = this.#followers.get(number)
      if (follower || link === null)
        await work(follower?.rows ?? new FollowedRows(this.#parts.core.store, number), follower)
    }
  }

  #sameAs(
    { item, only }: ItemLink,
    place: string | undefined,
    folder: string | undefined,
  ): FollowRow | undefined {
    const isSame = ({ link, path, state }: FollowRow): boolean => {
      const other = link === null || state === 'ended' ? undefined : parseItemLink(link)
      const isSameItem =
        other?.item.id === item.id && !other.only === !only && (!only || other.item.name === item.name)
      return isSameItem && (folder === undefined || isWithin(folder, path))
    }
    return this.all().find(isSame) ?? (place === undefined ? undefined : this.around(place))
  }

  async #addAgain(same: FollowRow, { part_of, is_private, is_once, kinds }: Settings): Promise<number> {
    if (part_of !== null) return same.number
    if (is_private && !same.is_private)
      throw new UserError(`"${same.name}" is already kept up to date openly. Stop that first.`)
    if (kinds !== null && kinds !== same.kinds)
      throw new UserError(
        `"${same.name}" is already kept up to date, with other kinds of file. Stop that first.`,
      )
    await this.change(same, { state: 'on', is_once: same.is_once && is_once })
    return same.number
  }

  #open(number: number): Follower {
    const room: Room = {
      allowance: () => this.groups.allowanceOf(follower.rows.own),
      promised: () =>
        this.#followers
          .values()
          .filter((other) => other !== follower)
          .reduce((sum, { update }) => sum + (update?.bytesLeft ?? 0), 0),
    }
    const follower: Follower = new Follower(this.#parts, number, room, () => {
      if (
        follower.rows.own.is_once &&
        follower.rows.own.checked_at !== null &&
        !follower.rows.first(inState('held', 'file'))
      )
        follower.rows.updateOwn({ state: 'ended' })
    })
    this.#followers.set(number, follower)
    this.#parts.core.changes.notify('downloads')
    return follower
  }
}
