import type { Ranker } from '../../../shared/api/recommend.ts'
import { itemKey, type Item } from '../../../shared/items.ts'
import type { ItemWorks, NamedItem } from '../catalog/index.ts'
import type { Circle } from '../network/index.ts'
import { DAY_MS, tagged, tagOf, type Tag, type Tagged } from './cards/card.ts'
import { isDownloaded } from './downloaded.ts'
import type { Library, Taken } from './environment.ts'
import { Marks } from './marks.ts'
import { fitsInName } from './messages.ts'
import type { RecommendParts } from './parts.ts'

/** The history reaches back this many downloads. */
const MAX_HISTORY = 2000
const MAX_PROFILE = 1000
const TOP_ENTRIES_READ = 200
const MAX_SHARED = 30

export interface Transaction extends Taken {
  readonly takenAt: number
}

/** The user's cart, shelf and choices in one circle. */
export class StoredLibrary implements Library {
  readonly marks: Marks
  readonly #parts: RecommendParts
  readonly #circle: Circle
  #history: Map<Tag, Transaction> | undefined
  #shared: Tagged[] | undefined
  /** By the tag of a download. */
  #works = new Map<Tag, ItemWorks & { readonly entries: Tagged[] }>()
  #takenWorks = new Set<Tag>()
  #ownWorks: Tagged[] = []

  constructor(parts: RecommendParts, circle: Circle) {
    this.#parts = parts
    this.#circle = circle
    this.marks = new Marks(parts.core.store, circle.number)
  }

  cartChanged(): void {
    this.#history = undefined
    this.shelfChanged()
  }

  shelfChanged(): void {
    this.#shared = undefined
  }

  /** The cart, newest first, with each item once. */
  history(): ReadonlyMap<Tag, Transaction> {
    if (!this.#history) {
      this.#history = new Map()
      for (const taken of this.#parts.cart.list(this.#circle.number, MAX_HISTORY)) {
        const tag = tagOf(taken.item)
        if (!this.#history.has(tag)) this.#history.set(tag, { tag, ...taken })
      }
    }
    return this.#history
  }

  get hasUnreadDownloads(): boolean {
    return this.history()
      .keys()
      .some((tag) => !this.#works.has(tag))
  }

  /** Looks up in the catalogue which works the downloads are. Returns whether that has changed. */
  async readWorks(): Promise<boolean> {
    const { run, current } = this.#parts.catalog.in(this.#circle)
    const taken = [...this.history().values()]
    if (taken.length === 0 && !this.#circle.isLarge) return false
    await current()
    const found = await run(
      'worksOfItems',
      taken.map(({ item }) => item),
    )
    const own = this.#circle.isLarge ? await run('ownWorks', MAX_SHARED) : []
    const before = JSON.stringify([[...this.#works], this.#ownWorks])
    const entriesOf = ({ is, works }: ItemWorks, { tag, item }: Tagged): Tagged[] =>
      is === 'works' || is === 'library' ? works.map((work) => tagged(work.item)) : [{ tag, item }]
    this.#works = new Map(
      taken.map((one, at) => [one.tag, { ...found[at]!, entries: entriesOf(found[at]!, one) }]),
    )
    this.#takenWorks = new Set(
      [...this.#works.values()].flatMap(({ entries }) => entries.map(({ tag }) => tag)),
    )
    this.#ownWorks = own.map(tagged)
    this.#shared = undefined
    return JSON.stringify([[...this.#works], this.#ownWorks]) !== before
  }

  /** Of a download. */
  worksOf(tag: Tag): ItemWorks['works'] {
    return this.#works.get(tag)?.works ?? []
  }

  /** What stands for a download on the card: its works, nothing for a whole library, or else the item. */
  entriesOf({ tag, item }: Tagged): Tagged[] {
    return this.#works.get(tag)?.entries ?? [{ tag, item }]
  }

  /** Within the time window, and not forgotten. */
  counted(): Transaction[] {
    const { windowDays } = this.#parts.preferences.current
    const since = windowDays === 0 ? -Infinity : Date.now() - windowDays * DAY_MS
    return [...this.history().values()].filter(
      ({ tag, takenAt }) => takenAt >= since && !this.isForgotten(tag),
    )
  }

  profile(): Transaction[] {
    const profile = new Map<Tag, Transaction>()
    for (const taken of this.counted())
      for (const entry of profile.size < MAX_PROFILE ? this.entriesOf(taken) : []) {
        const isUnlisted = taken.isUnlisted === true || !fitsInName(entry.item)
        if (profile.get(entry.tag)?.isUnlisted ?? true)
          profile.set(entry.tag, { ...taken, ...entry, isUnlisted })
      }
    return [...profile.values()]
  }

  shared(): Tagged[] {
    if (!this.#shared) {
      this.#shared = this.#ownWorks.filter(({ item }) => this.holds(item))
      for (const item of this.#parts.shelf.view.top(this.#circle.number, 'shared', TOP_ENTRIES_READ))
        if (this.#shared.length < MAX_SHARED && !this.#isDownload(item)) this.#shared.push(tagged(item))
    }
    return this.#shared
  }

  holds(item: Item): boolean {
    return this.#parts.shelf.view.holds(this.#circle.number, item)
  }

  offers(asked: Omit<Item, 'name'>): boolean {
    const entry = this.#parts.shelf.view.find(this.#circle.number, asked)
    if (!entry) return false
    // A question does not give a folder's size.
    const item = { ...asked, size: entry.size, name: entry.name }
    const tag = this.#takenAs(item)
    if (tag === undefined) return !isDownloaded(this.#parts.shelf, this.#circle, item)
    return this.sharesHistory() && !this.isForgotten(tag) && !this.history().get(tag)?.isUnlisted
  }

  find(item: NamedItem): NamedItem | undefined {
    const entry = this.#parts.shelf.view.find(this.#circle.number, item)
    return entry && !this.#isDownload(item) ? { ...item, name: entry.name } : undefined
  }

  has(item: NamedItem): boolean {
    // The user may have other works of that folder.
    return !item.work?.only && (this.holds(item) || this.#parts.cart.has(this.#circle.number, item))
  }

  took(tag: Tag): boolean {
    return this.history().has(tag) || this.#takenWorks.has(tag) || this.isForgotten(tag)
  }

  isDismissed(tag: Tag): boolean {
    return this.marks.of('dismissed').has(tag)
  }

  isForgotten(tag: Tag): boolean {
    return this.marks.of('forgotten').has(tag)
  }

  sharesHistory(): boolean {
    return this.#parts.core.settings.current.shareHistory
  }

  ranker(): Ranker {
    return this.#parts.preferences.current.ranker
  }

  /** The downloads that a link stands for: its own, and those of the other files of its work. */
  downloadsOf(item: Item, works: readonly number[]): Transaction[] {
    const isOfWork = ({ tag, item: { kind } }: Tagged): boolean =>
      kind === 'file' && works.length === 1 && this.worksOf(tag)[0]?.number === works[0]
    return [...this.history().values()].filter(
      (taken) => itemKey(taken.item) === itemKey(item) || isOfWork(taken),
    )
  }

  /** The item itself if the user took it, or else the nearest folder around it that the user took. */
  #takenAs({ kind, id, size, name }: Item): Tag | undefined {
    const item = { kind, id, size, name }
    const around = this.#parts.shelf.view.ancestors(this.#circle.number, item)
    return [item, ...around].map(tagOf).find((tag) => this.history().has(tag) || this.isForgotten(tag))
  }

  #isDownload(item: Item): boolean {
    return this.#takenAs(item) !== undefined || isDownloaded(this.#parts.shelf, this.#circle, item)
  }
}
