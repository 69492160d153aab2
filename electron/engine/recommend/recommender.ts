import type { Reason } from '../../../shared/api/recommend.ts'
import { buddyGraph, type BuddyGraph } from './buddy-graph.ts'
import { candidates, type Candidate } from './candidates.ts'
import { tagOf, type Card, type Tag, type Tagged } from './cards/card.ts'
import { ItemNames } from './cards/item-names.ts'
import { Columns, Matrix } from './ranking/matrix.ts'
import { Replica } from './cards/replica.ts'
import type { NamedItem, ItemHolders } from '../catalog/index.ts'
import type { Environment, Taken } from './environment.ts'
import { buddyTables, byAffinity } from './ranking/buddy-table.ts'

/** How many more candidates are named and checked than asked for, since some will be away. */
const SPARE = 50
/** How far down the ranking the search goes past what the user holds or does not want. */
const MAX_PASSED_OVER = 500
const DEFAULT_LIMIT = 50
/** Below this many downloads the own shelf counts too. */
const LITTLE_HISTORY = 10
const MAX_SHELF_ITEMS = 30
const SMALL_CIRCLE = 16
const NAMED_AHEAD = DEFAULT_LIMIT + SPARE + MAX_PASSED_OVER

export interface Offer extends Tagged, ItemHolders {
  readonly score: number
  readonly reason: Reason
  readonly because: NamedItem[]
  readonly takenBy: number
  /** How many cards list it with the first of `because`. */
  readonly together: number
}

type TagGraph = Record<'buddies' | 'beyond', Tag[]> & Pick<BuddyGraph, 'links'>

/** One peer's recommendations in one circle. It knows nothing but its `Environment` and what messages bring it. */
export class Recommender {
  readonly replica: Replica
  readonly names: ItemNames
  readonly #env: Environment
  #columns = new Columns()
  #built: { readonly matrix: Matrix; readonly revision: number } | undefined
  #ranked: { readonly matrix: Matrix; readonly inputs: string; readonly list: Candidate[] } | undefined

  constructor(env: Environment) {
    this.#env = env
    this.replica = new Replica(env)
    this.names = new ItemNames(env, this.replica)
    env.holders.offers = (item) => env.library.offers(item)
  }

  /** The cards that are ranked from: everyone's but the user's own and those of blocked members. */
  cardsByMember(): Map<string, Card> {
    const { keyring, isBlocked } = this.#env
    const others = this.replica.cards.all().filter(({ signer }) => signer !== keyring.signer)
    return new Map(
      others
        .map((card) => [keyring.peerIdOf(card.signer), card] as const)
        .filter(([peerId]) => !isBlocked(peerId)),
    )
  }

  get matrix(): Matrix {
    const { cards } = this.replica
    if (this.#built?.revision !== cards.revision) {
      const heard = [...this.cardsByMember().values()]
      // Tags that no card lists any more keep their numbers until they outnumber the rest.
      const entries = heard.reduce((sum, { tags }) => sum + tags.size, 0)
      if (this.#columns.tags.length > 2 * entries) this.#columns = new Columns()
      this.#built = { matrix: new Matrix(heard, this.#columns), revision: cards.revision }
    }
    return this.#built.matrix
  }

  /** Loads a stored card, and does its share of the first ranking's work now. */
  restore(card: Card): void {
    this.replica.cards.add(card)
    this.#columns.rowOf(card)
    this.#env.keyring.peerIdOf(card.signer)
  }

  /** For when the blocked members change. */
  blockedChanged(): void {
    this.#built = undefined
  }

  /** The paper's transaction: the new card goes into each item's table, and the downloader holds that table from then on. */
  async took(entries: readonly Taken[]): Promise<void> {
    const onShelf = entries.filter(({ item }) => this.#env.library.holds(item))
    await Promise.all([this.replica.publish(), this.replica.syncTables(onShelf)])
  }

  /** One round of gossip about every table that this peer keeps. */
  async gossip(): Promise<void> {
    const { replica } = this
    await replica.syncSample()
    const shelf = this.#shelfItems().map(({ tag }) => ({ tag, sources: [] }))
    await replica.syncTables([...replica.kept(), ...shelf])
  }

  async refresh(limit = DEFAULT_LIMIT): Promise<void> {
    await Promise.all([this.replica.publish(), this.gossip()])
    await this.prepare(limit)
  }

  /** Fetches the names of the best candidates, and finds out which of them can be had now. */
  async prepare(limit = DEFAULT_LIMIT): Promise<void> {
    const best = await this.#nameCandidates(limit)
    await this.#checkAvailability(best.map(({ tag }) => tag))
    if (this.replica.cards.size <= SMALL_CIRCLE) await this.#nameAhead()
  }

  /** With a refresh after it, this keeps a peer that is left running up to date and within its limits. */
  async maintain(): Promise<void> {
    this.replica.sweep()
    this.names.sweep()
    this.#env.holders.forget()
    await this.replica.recheck()
  }

  /** From what is stored, best first: those that can be fetched now, or with `later` those that cannot. */
  offers(limit: number, later = false): Offer[] {
    const offers: Offer[] = []
    for (const { tag, score, why } of this.#shortlist(limit)) {
      const item = this.names.itemOf(tag)
      if (!item || this.#env.library.has(item)) continue
      const found = this.holdersOf(tag)
      if (found.available === later) continue
      const { reason, because } = why()
      const { matrix } = this
      const counts = {
        takenBy: matrix.takenBy(tag),
        together: because[0] ? matrix.together(tag, because[0].tag) : 0,
      }
      offers.push({ tag, item, score, reason, because: because.map((own) => own.item), ...counts, ...found })
      if (offers.length === limit) break
    }
    return offers
  }

  itemOf(tag: Tag): NamedItem | undefined {
    return this.replica.itemOnCard(tag) ?? this.names.itemOf(tag)
  }

  holdersOf(tag: Tag): ItemHolders {
    return this.#env.holders.offering(tag, this.names.holdersOf(tag))
  }

  graphOf(tag: Tag, isShown = (buddy: Tag): boolean => this.itemOf(buddy) !== undefined): TagGraph {
    const { matrix } = this
    const centre = matrix.columnOf(tag)
    if (centre === undefined) return { buddies: [], beyond: [], links: [] }
    const tagAt = (column: number): Tag => matrix.tagAt(column)
    const graph = buddyGraph(centre, buddyTables(matrix, byAffinity), (column) => isShown(tagAt(column)))
    return { buddies: graph.buddies.map(tagAt), beyond: graph.beyond.map(tagAt), links: graph.links }
  }

  /** Syncs one item's table, and names and checks what its graph shows. */
  async explore(entry: Pick<Taken, 'tag' | 'sources'>): Promise<void> {
    await this.replica.syncTables([entry])
    const shown = this.graphOf(entry.tag, () => true)
    const tags = [...shown.buddies, ...shown.beyond]
    await this.names.fetch(tags)
    await this.#checkAvailability(tags)
  }

  #checkAvailability(tags: Tag[]): Promise<void> {
    const items = new Map(
      tags.flatMap((tag) => this.names.itemOf(tag) ?? []).map((item) => [tagOf(item), item]),
    )
    return this.#env.holders.confirm(items, (tag) => this.names.holdersOf(tag), this.#env.onChange)
  }

  /** A name can show that the user holds the item, which brings further candidates into view. */
  async #nameCandidates(limit: number): Promise<Candidate[]> {
    const asked = new Set<Tag>()
    for (;;) {
      const best = [...this.#shortlist(limit)]
      const tags = best.flatMap(({ tag }) => (asked.has(tag) || !this.names.isWanting(tag) ? [] : tag))
      if (tags.length === 0 || asked.size > limit + MAX_PASSED_OVER) return best
      for (const tag of tags) asked.add(tag)
      await this.names.fetch(tags)
    }
  }

  /** The best candidates that are neither held nor unwanted. Private downloads stay in, since it shapes requests. */
  *#shortlist(limit: number): Generator<Candidate> {
    const { library } = this.#env
    let room = Math.max(limit, DEFAULT_LIMIT) + SPARE
    for (const candidate of this.#candidates(room + MAX_PASSED_OVER)) {
      const item = this.names.itemOf(candidate.tag)
      if (
        library.took(candidate.tag) ||
        library.isDismissed(candidate.tag) ||
        (item && !item.work?.only && library.holds(item))
      )
        continue
      yield candidate
      if (--room === 0) return
    }
  }

  /** In a small circle an item's only taker is often away, so names are fetched while it is there. */
  async #nameAhead(): Promise<void> {
    const { asker } = this.#env.holders
    const tags = this.#candidates(NAMED_AHEAD).map(({ tag }) => tag)
    await this.names.fetch(
      tags.filter((tag) => this.replica.holdersOf(tag).some((peerId) => asker.isPresent(peerId))),
    )
  }

  /** A refresh and a screen each ask several times over, so the last ranking is kept while its inputs are the same. */
  #candidates(limit: number): Candidate[] {
    const { library } = this.#env
    const { matrix } = this
    const [profile, shelf] = [library.profile(), this.#shelfItems()]
    const ranker = library.ranker()
    const inputs = JSON.stringify([limit, ranker, profile.map(({ tag }) => tag), shelf])
    if (this.#ranked?.matrix !== matrix || this.#ranked.inputs !== inputs)
      this.#ranked = {
        matrix,
        inputs,
        list: [...candidates({ matrix, profile, shelf, ranker }, limit)],
      }
    return this.#ranked.list
  }

  /** What the user shares and others took, which may lie deep in a folder, and then the top of the shelf. */
  #shelfItems(): Tagged[] {
    const { library } = this.#env
    if (library.profile().length >= LITTLE_HISTORY) return []
    const taken = this.names.held().filter(({ tag }) => !library.took(tag))
    const byTag = new Map([...taken, ...library.shared()].map((entry) => [entry.tag, entry]))
    return [...byTag.values()].slice(0, MAX_SHELF_ITEMS)
  }
}
