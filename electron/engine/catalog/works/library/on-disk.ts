import { LRUCache } from 'lru-cache'
import type { Item } from '../../../../../shared/items.ts'
import { fromHex } from '../../../lib/hex.ts'
import type { Circle } from '../../../network/index.ts'
import type { Shelf } from '../../../shelf/index.ts'
import type { Changes } from '../../../store/index.ts'
import type { RunTask } from '../../file/catalogue-file.ts'
import type { Have } from '../../shelves/api.ts'
import type { DiskDifference } from './filters.ts'
import type { FoundCopy } from './read-works.ts'

/** A list waits for this many files to be looked for. Of the rest it is told later. */
const FILES_WAITED_FOR = 300
const WORKS_LOOKED_FOR = 100
const FILES_AT_ONCE = 100
const RECHECK_MS = 15_000
const MAX_REMEMBERED = 20_000

export interface DiskParts {
  readonly circle: Circle
  readonly shelf: Shelf
  readonly changes: Changes
  readonly have: Have
  readonly run: RunTask
}

type Listed = 'works' | 'photos'

/** Says which copies are whole on this disk, by looking there. That covers private downloads, so it is never sent. */
export class OnDisk {
  readonly #parts: DiskParts
  /** By the bytes of a copy of several files. */
  readonly #checked = new LRUCache<string, { isWhole: boolean; at: number }>({ max: MAX_REMEMBERED })
  /** What the tables take to be here, and a look did not find. */
  readonly #lost: Record<Listed, Set<number>> = { works: new Set(), photos: new Set() }
  #offShelf: Promise<string> | undefined
  #gained: Promise<Record<Listed, number[]>> | undefined
  #checkingLater: Promise<unknown> = Promise.resolve()

  constructor(parts: DiskParts) {
    this.#parts = parts
    const { changes, circle } = parts
    const forget = changes.subscribe((changed) => {
      if (changed.includes('shelf') || changed.includes('downloads')) this.forget()
      if (changed.includes('catalog')) this.#gained = undefined
    })
    circle.lifetime.onEnd(forget)
  }

  /** For when files may have come or gone. */
  forget(): void {
    this.#offShelf = this.#gained = undefined
    this.#lost.photos.clear()
  }

  /** The bytes of those copies that are here. With `isThorough` it waits for every file, however many there are. */
  async has(copies: readonly FoundCopy[], isThorough: boolean): Promise<Set<string>> {
    const here = new Set(copies.filter((copy) => this.#isWatched(copy)).map(({ bytes }) => bytes))
    // The user's own come last, and so stand for their bytes.
    const others = copies.filter(({ bytes, isOutline }) => !here.has(bytes) && !isOutline)
    const distinct = [
      ...new Map(
        others.toSorted((a, b) => b.peerId.length - a.peerId.length).map((copy) => [copy.bytes, copy]),
      ).values(),
    ]
    const leads = await Promise.all(distinct.map(({ lead }) => this.hasFile(lead)))

    const [now, later] = [[] as FoundCopy[], [] as FoundCopy[]]
    let files = 0
    for (const copy of distinct.filter((_, at) => leads[at])) {
      if (copy.item.kind === 'file') here.add(copy.bytes)
      else if (isThorough || (files += copy.parts) <= FILES_WAITED_FOR) now.push(copy)
      else later.push(copy)
    }
    await this.#check(now)
    for (const copy of [...now, ...later]) if (this.#lastAnswer(copy)) here.add(copy.bytes)
    this.#checkLater(later)
    return here
  }

  hasFile({ id, size }: Pick<Item, 'id' | 'size'>): Promise<boolean> {
    return this.#parts.have(this.#parts.circle, { kind: 'file', id, size, name: '' })
  }

  async difference(listed: Listed): Promise<DiskDifference> {
    try {
      return { gained: (await (this.#gained ??= this.#findGained()))[listed], lost: [...this.#lost[listed]] }
    } catch (error) {
      this.forget()
      throw error
    }
  }

  /** Corrects what `difference` says of a row that a filter on having it let through wrongly. */
  correct(listed: Listed, number: number, isHere: boolean): void {
    if (!isHere) this.#lost[listed].add(number)
    else if (!this.#lost[listed].delete(number)) this.#offShelf = this.#gained = undefined
  }

  async #findGained(): Promise<Record<Listed, number[]>> {
    const { shelf, circle, run } = this.#parts
    const ids = await (this.#offShelf ??= shelf.idsOffShelf(circle.number))
    const gained = ids === '' ? { works: [], photos: [] } : await run('findAmong', ids)
    // Nothing watches these works' files. Those beyond the first are looked for when a list shows them.
    const lost = this.#lost.works
    const doubted = [...lost.union(new Set(gained.works))].slice(0, WORKS_LOOKED_FOR)
    if (doubted.length === 0) return gained
    const works = await run('worksByNumber', doubted)
    const here = await this.has(
      works.flatMap(({ copies }) => copies),
      false,
    )
    for (const number of doubted) lost.delete(number)
    for (const { number, copies } of works) if (!copies.some(({ bytes }) => here.has(bytes))) lost.add(number)
    return gained
  }

  /** Shared folders are watched, so the own list is right about them. Downloads are not. */
  #isWatched({ peerId, lead }: FoundCopy): boolean {
    if (peerId !== '') return false
    const { shelf, circle } = this.#parts
    const shelved = shelf.view.shelved(circle.number, fromHex(lead.id), lead.size)
    return shelved.some(({ origin }) => origin === 'shared')
  }

  #lastAnswer({ bytes, peerId }: FoundCopy): boolean {
    return this.#checked.get(bytes)?.isWhole ?? peerId === ''
  }

  /** Returns whether any answer has changed. */
  async #check(copies: readonly FoundCopy[]): Promise<boolean> {
    if (copies.length === 0) return false
    const partsOfEach = await this.#parts.run(
      'partsOfCopies',
      copies.map(({ number }) => number),
    )
    let hasChanged = false
    for (const [at, copy] of copies.entries()) {
      const parts = partsOfEach[at] ?? []
      let isWhole = parts.length > 0
      for (let from = 0; isWhole && from < parts.length; from += FILES_AT_ONCE) {
        const found = await Promise.all(
          parts.slice(from, from + FILES_AT_ONCE).map((part) => this.hasFile(part)),
        )
        isWhole = found.every(Boolean)
      }
      hasChanged ||= isWhole !== this.#lastAnswer(copy)
      this.#checked.set(copy.bytes, { isWhole, at: performance.now() })
    }
    return hasChanged
  }

  #checkLater(copies: readonly FoundCopy[]): void {
    const { circle, changes } = this.#parts
    const isDue = ({ bytes }: FoundCopy): boolean =>
      performance.now() - (this.#checked.get(bytes)?.at ?? -Infinity) > RECHECK_MS
    if (!copies.some(isDue)) return
    circle.lifetime.run('looking for works on the disk', async () => {
      const checking = this.#checkingLater.then(() => this.#check(copies.filter(isDue)))
      this.#checkingLater = checking.catch(() => {})
      if (await checking) changes.notify('catalog')
    })
  }
}
