import { messageOf } from '../../../../shared/errors.ts'
import type { Circle } from '../../network/index.ts'
import type { Changes } from '../../store/index.ts'
import type { CatalogueFile } from '../file/catalogue-file.ts'
import { isWhole } from '../file/schema.ts'
import { MAX_BROWSED_LISTS } from './bounds.ts'
import { noticeProtocol } from './messages.ts'
import { Puller } from './puller.ts'

/** A notice can be lost with a connection that is replaced. */
const POLL_MS = 300_000

/** Decides whose lists are copied: everyone's, or in a large circle those that the user browsed last. */
export class MemberLists {
  /** Settles once nothing is left of those who have gone or were blocked. */
  forgotten: Promise<unknown> = Promise.resolve()
  readonly #circle: Circle
  readonly #file: CatalogueFile
  readonly #changes: Changes
  readonly #pullers = new Map<string, Puller>()

  constructor(circle: Circle, file: CatalogueFile, changes: Changes) {
    this.#circle = circle
    this.#file = file
    this.#changes = changes
    circle.answer(noticeProtocol, (_notice, peerId) => {
      this.#pullSoon(peerId)
      return null
    })
    for (const event of ['online', 'offline'] as const)
      circle.on(event, (peerId) => {
        const puller = this.#pullers.get(peerId)
        if (puller?.standing === 'current') puller.standing = 'behind'
      })
    circle.on('online', (peerId) => this.#pullSoon(peerId))
    for (const event of ['left', 'blocked'] as const) circle.on(event, (peerId) => this.#forget(peerId))
    circle.on('refused', (peerId) => this.isMember(peerId) || this.#forget(peerId))
    file.on('emptied', () => circle.lifetime.run('copying shelves', () => this.pullAll()))
    circle.lifetime.every(POLL_MS, 'checking the catalogue', () => {
      this.forgetStrangers()
      return this.pullAll()
    })
    this.forgetStrangers()
  }

  /** Whether all that the member shared at the last contact is in the catalogue. */
  isWhole(peerId: string): boolean {
    const list = this.#file.lists.get(peerId)
    const isCurrent = this.#pullers.get(peerId)?.standing === 'current'
    if (!list) return isCurrent && this.#isWanted(peerId)
    return isWhole(list) && (isCurrent || !this.#circle.isOnline(peerId))
  }

  async pull(peerId: string): Promise<void> {
    if (!this.#isWanted(peerId)) return
    const puller = this.pullerOf(peerId)
    const before = puller.standing
    await puller.pull()
    if (puller.standing === before) return
    this.#circle.members.outdated[puller.standing === 'outdated' ? 'add' : 'delete'](peerId)
    this.#changes.notify('peers')
  }

  async pullAll(): Promise<void> {
    await Promise.all(this.#circle.onlinePeers().map((peerId) => this.pull(peerId)))
  }

  pullerOf(peerId: string): Puller {
    let puller = this.#pullers.get(peerId)
    if (!puller) {
      puller = new Puller(this.#circle, this.#file, peerId, {
        isWanted: () => this.#isWanted(peerId),
        pullAgain: () => this.#pullSoon(peerId),
      })
      this.#pullers.set(peerId, puller)
    }
    return puller
  }

  /** In a large circle, starts keeping this member's list in place of the one that was browsed longest ago. */
  async browsed(peerId: string): Promise<void> {
    const lastFirst = (): string[] =>
      [...this.#file.lists.values()]
        .filter((list) => list.peer_id !== '')
        .toSorted((a, b) => b.used_at - a.used_at)
        .map((list) => list.peer_id)
    if (!this.#circle.isLarge || !this.isMember(peerId)) return
    if (!this.#file.lists.get(peerId)?.used_at || lastFirst()[0] !== peerId)
      await this.#file.write('use', { peerId })
    for (const old of lastFirst().slice(MAX_BROWSED_LISTS)) await this.#file.write('drop', { peerId: old })
    if (this.isWhole(peerId) && this.#circle.isOnline(peerId)) return
    // One who is not online yet is pulled from once greeted.
    if (await this.#circle.reach(peerId)) await this.pull(peerId)
  }

  /** One who has blocked the user counts as none, since no contact would ever bring the copy up to date. */
  isMember(peerId: string): boolean {
    const { members } = this.#circle
    return (
      members.get(peerId) !== undefined &&
      !members.isBlocked(peerId) &&
      members.refusals().get(peerId) !== 'blocked'
    )
  }

  #pullSoon(peerId: string): void {
    this.#circle.lifetime.run('copying a shelf', () => this.pull(peerId))
  }

  #isWanted(peerId: string): boolean {
    return this.isMember(peerId) && (!this.#circle.isLarge || this.#file.lists.has(peerId))
  }

  /** After a crash or a restore, and for a member who was forgotten without a word. */
  forgetStrangers(): void {
    // Only here, so that leaving and coming back renews no allowance.
    for (const peerId of this.#pullers.keys()) if (!this.isMember(peerId)) this.#pullers.delete(peerId)
    for (const peerId of this.#file.lists.keys())
      if (peerId !== '' && !this.isMember(peerId)) this.#forget(peerId)
  }

  #forget(peerId: string): void {
    if (!this.#file.mayHave(peerId)) return
    // Deleting rows takes room on the disk, and deleting the file does not.
    const dropped = this.#file
      .write('drop', { peerId })
      .catch((error: unknown) =>
        this.#circle.lifetime.ended ? undefined : this.#file.empty(messageOf(error)),
      )
    this.forgotten = Promise.all([this.forgotten, dropped]).then(() => {})
  }
}
