import { once } from 'node:events'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import type { Circle } from '../network/index.ts'
import { SqliteCardStore } from './cards/card-store.ts'
import { CARD_SIZE, tagOf, type Tag } from './cards/card.ts'
import { MAX_CARDS } from './cards/card-set.ts'
import { StoredLibrary } from './library.ts'
import { createKeyring } from './cards/keyring.ts'
import type { RecommendParts } from './parts.ts'
import { Recommender } from './recommender.ts'
import { NEIGHBOURS_ASKED } from './cards/replica.ts'
import { Shelves } from './shelves/shelves.ts'
import { TopicFits } from './topic-picks.ts'
import type { NamedItem } from '../catalog/index.ts'
import { endsInTime } from '../lib/waiting.ts'

const MAINTENANCE_MS = 600_000
const PUBLISH_DELAY_MS = 300
const PREPARE_DELAY_MS = 400
const REFRESH_DELAY_MS = 1000
const WORKS_DELAY_MS = 1500
/** In a large circle, so that a newcomer with no downloads has shelves to be suggested from. */
const FIRST_LISTS = 3
const MAX_FOLDERS_EXPLORED = 5
const SETTLE_MS = 5000
const LEAVE_DEADLINE_MS = 4000

/** Runs a recommender in one circle: gives it the real network and database, and tells it when to act. */
export class Session {
  readonly circle: Circle
  readonly library: StoredLibrary
  readonly recommender: Recommender
  readonly shelves: Shelves
  readonly topics: TopicFits
  /** Settles once the stored cards are read. */
  readonly loaded: Promise<void>
  readonly #parts: RecommendParts
  readonly #catchUpSoon: () => void
  /** The profile as it was when its tables were last synced. */
  #synced: ReadonlySet<Tag> = new Set()
  /** Whether each member is blocked or gone, which one list asks thousands of times. */
  readonly #muted = new LRUCache<string, boolean>({
    max: 2 * MAX_CARDS,
    memoMethod: (peerId) => this.circle.members.isBlocked(peerId) || this.circle.members.hasLeft(peerId),
  })
  #isBehind = false
  #caughtUp: Promise<void> = Promise.resolve()
  readonly #readingWorks = pLimit(1)
  readonly #oneAtATime = pLimit(1)

  constructor(parts: RecommendParts, circle: Circle) {
    const { lifetime } = circle
    this.#parts = parts
    this.circle = circle
    const library = (this.library = new StoredLibrary(parts, circle))
    const cardStore = new SqliteCardStore(parts.core.store, circle.number)
    this.#catchUpSoon = lifetime.coalesced(PUBLISH_DELAY_MS, 'publishing the card', () => this.catchUp())
    const prepareSoon = lifetime.coalesced(PREPARE_DELAY_MS, 'naming offers', () =>
      this.#inTurn(() => this.recommender.prepare()),
    )
    const refreshSoon = lifetime.coalesced(REFRESH_DELAY_MS, 'refreshing', () => this.refresh())
    const { holders, onPresence, lists } = parts.catalog.in(circle)
    const recommender = (this.recommender = new Recommender({
      holders,
      answer: (protocol, handler) =>
        circle.answer(protocol, async (request, peerId) => {
          await this.catchUp()
          return handler(request, peerId)
        }),
      onlinePeers: () => circle.onlinePeers(),
      isBlocked: (peerId) => this.#muted.memo(peerId),
      keyring: createKeyring(circle),
      cardStore,
      library,
      now: Date.now,
      onChange: () => {
        parts.core.changes.notify('recommendations')
        prepareSoon()
      },
      inBackground: (work) => lifetime.run('publishing the card', work),
    }))
    this.shelves = new Shelves(parts, this)
    this.topics = new TopicFits(parts, this)
    const readWorksSoon = lifetime.coalesced(WORKS_DELAY_MS, 'finding the downloaded works', async () => {
      if (this.#readingWorks.pendingCount === 0 && (await this.#readWorks())) this.changed()
      parts.core.changes.notify('recommendations')
    })
    lists.file.on('changed', readWorksSoon)
    this.loaded = this.#load(cardStore)
    lifetime.run('reading cards', () => this.loaded)

    const blockedChanged = (): void => {
      this.#muted.clear()
      recommender.blockedChanged()
      this.changed()
      prepareSoon()
    }
    for (const event of ['blocked', 'unblocked', 'left'] as const) circle.on(event, blockedChanged)
    onPresence((peerId) => {
      prepareSoon()
      if (circle.isOnline(peerId) && circle.onlinePeers().length <= NEIGHBOURS_ASKED) refreshSoon()
    })
    circle.on('online', (peerId) => {
      if (this.#muted.get(peerId)) blockedChanged()
      if (circle.onlinePeers().length <= 1) refreshSoon()
      lifetime.run('comparing cards', () => this.loaded.then(() => recommender.replica.syncSample([peerId])))
    })
    lifetime.every(MAINTENANCE_MS, 'maintaining the tables', async () => {
      await this.#inTurn(() => recommender.maintain())
      await this.refresh()
    })
    this.changed()
  }

  /** The cart, the shelf or a setting is different. */
  changed(): void {
    this.#isBehind = true
    this.#catchUpSoon()
    this.#parts.core.changes.notify('recommendations')
  }

  /** Makes the card true now. Handing it round, and fetching the tables of new downloads, go on in the background. */
  async catchUp(): Promise<void> {
    await this.loaded
    if (this.#isBehind) this.#caughtUp = this.#caughtUp.catch(() => {}).then(() => this.#publish())
    this.#isBehind = false
    await this.#caughtUp
  }

  /** Waits until the card and the works reflect all that the members who are online have. */
  async settle(): Promise<void> {
    const { lists } = this.#parts.catalog.in(this.circle)
    if (this.circle.isLarge && this.library.profile().length === 0 && lists.file.lists.size <= FIRST_LISTS)
      for (const peerId of this.circle.onlinePeers().slice(0, FIRST_LISTS))
        this.circle.lifetime.run('copying a shelf', () => lists.members.browsed(peerId))
    await endsInTime(lists.refresh(), SETTLE_MS)
    if (await this.#readWorks()) this.changed()
    await this.catchUp()
    if (!this.shelves.isEmpty) await this.shelves.read()
  }

  /** Without the catalogue, as on a full disk, downloads go on the card as the items that they are. */
  #readWorks(): Promise<boolean> {
    return this.#readingWorks(() => this.library.readWorks()).catch((err: unknown) => {
      if (!this.circle.lifetime.ended) this.circle.log.warn({ err }, 'finding the downloaded works failed')
      return false
    })
  }

  async #publish(): Promise<void> {
    if (this.library.hasUnreadDownloads) await this.#readWorks()
    if (this.circle.lifetime.ended) return
    const recent = this.library.profile().slice(0, CARD_SIZE)
    const fresh = recent.filter(({ tag }) => !this.#synced.has(tag))
    this.#synced = new Set(recent.map(({ tag }) => tag))
    this.circle.lifetime.run('publishing the card', async () => {
      await this.recommender.took(fresh)
      if (fresh.length > 0) await this.#inTurn(() => this.recommender.prepare())
    })
  }

  refresh(limit?: number): Promise<void> {
    return this.#inTurn(() => this.recommender.refresh(limit))
  }

  /** Fetches the tables of an item and of the folders around it. A private download is never asked about. */
  async explore(item: NamedItem, holders: string[]): Promise<void> {
    if (this.library.has(item) && !this.library.holds(item)) return
    const around = [item, ...this.#parts.shelf.view.ancestors(this.circle.number, item)]
    for (const tag of around.slice(0, MAX_FOLDERS_EXPLORED).map(tagOf)) {
      await this.recommender.explore({ tag, sources: holders })
      if (this.recommender.matrix.takenBy(tag) > 0) return
    }
  }

  async leave(): Promise<void> {
    await this.loaded
    const withdrawn = this.recommender.replica.leave()
    this.circle.lifetime.run('withdrawing the card', () => withdrawn)
    await Promise.race([withdrawn, once(AbortSignal.timeout(LEAVE_DEADLINE_MS), 'abort')])
  }

  /** One at a time, or each would fetch what the other is fetching. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#oneAtATime(() => this.loaded.then(() => (this.circle.lifetime.ended ? undefined : work())))
  }

  async #load(cardStore: SqliteCardStore): Promise<void> {
    const { replica, names } = this.recommender
    for await (const batch of cardStore.cardBatches()) {
      for (const card of batch) this.recommender.restore(card)
      await nextTurn()
      if (this.circle.lifetime.ended) return
    }
    names.restore(cardStore.names())
    replica.sweep()
    this.#synced = new Set(replica.kept().map(({ tag }) => tag))
  }
}
