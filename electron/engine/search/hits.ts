import type { Snippet } from '../../../shared/api/crawl.ts'
import type { Work } from '../../../shared/api/library.ts'
import type { FoundPage, HitWork, Holder, SearchHit } from '../../../shared/api/search.ts'
import { extensionOf } from '../../../shared/file-types.ts'
import { itemKey } from '../../../shared/items.ts'
import { holderOf, namedOf, Presenter, type FoundWork } from '../catalog/index.ts'
import type { Circle } from '../network/index.ts'
import { shelfEntry } from '../shelf/index.ts'
import type { FoundCopy, MergedItem } from './found-items.ts'
import type { OfferedPage } from './messages.ts'
import type { SearchParts } from './parts.ts'

/** Marks in order and apart, whatever a member sent. */
function withValidMarks({ text, marks }: Snippet): Snippet {
  let reached = 0
  return { text, marks: marks.filter(([start, end]) => start >= reached && end > start && (reached = end)) }
}

const distinct = (values: string[]): string[] => [...new Set(values)].filter(Boolean)
const holdersOf = ({ peerId, listedBy }: FoundCopy): string[] => [peerId, ...listedBy]

/** Turns what one search found into what the API gives. */
export class HitMaker {
  readonly #parts: SearchParts
  readonly #circle: Circle
  readonly #from: string[] | null
  readonly #presenter: Presenter
  readonly #holders = new Map<string, Holder>()

  constructor(parts: SearchParts, circle: Circle, from: string[] | null) {
    this.#parts = parts
    this.#circle = circle
    this.#from = from
    this.#presenter = new Presenter(circle)
  }

  others(peerIds: Iterable<string>): Holder[] {
    const [circle, known] = [this.#circle, this.#holders]
    return distinct([...peerIds])
      .filter((peerId) => peerId !== circle.peerId)
      .map((peerId) => known.get(peerId) ?? known.set(peerId, holderOf(circle, peerId)).get(peerId)!)
  }

  pageOf({ url, title, topic, snippet }: OfferedPage, holders: Set<string>): Omit<FoundPage, 'score'> {
    const name = title || url
    return { kind: 'page', name, url, topic, snippet: withValidMarks(snippet), holders: this.others(holders) }
  }

  async hitsOf(items: MergedItem[]): Promise<SearchHit[]> {
    const wholes = items.map((item) => this.#wholeWorkOf(item))
    const works = await this.#parts.library.present(
      this.#circle,
      wholes.filter((work) => work !== undefined),
    )
    const byKey = new Map(works.map((work) => [work.key, work]))
    return Promise.all(
      items.map(async (item, at) => {
        const whole = wholes[at]
        return whole ? this.#workHit(item, whole, byKey.get(whole.key)!) : this.#itemHit(item)
      }),
    )
  }

  /** With `from:`, its link fetches that member's copy. */
  #wholeWorkOf({ copies }: MergedItem): FoundWork | undefined {
    const work = copies.find(({ place }) => place.workScore !== undefined)?.place.work
    const theirs = work?.copies.filter(({ peerId }) => this.#from?.includes(peerId || this.#circle.peerId))
    return work && theirs?.length ? { ...work, copies: theirs } : work
  }

  #workOf({ key, kind, title, creator, year, copies }: FoundWork, isWhole: boolean): HitWork {
    const { parts } = this.#presenter.bestOf(copies)
    return { key, kind, title, creator, year, parts, picture: this.#presenter.pictureOf(copies), isWhole }
  }

  #workHit({ key, score, copies }: MergedItem, found: FoundWork, work: Work): SearchHit {
    const { name, title, link, size, parts, holders, have } = work
    const { kind, id } = this.#presenter.bestOf(found.copies).item
    const same = copies.find(({ entry }) => entry.id === id)
    const { entry } = same ?? copies[0]!
    return {
      key,
      kind,
      id,
      size,
      name,
      title,
      link,
      score,
      holders,
      have,
      path: same || entry.kind === 'folder' ? entry.path : namedOf(entry).folder || name,
      files: parts,
      formats: distinct(found.copies.map(({ quality }) => quality)),
      work: this.#workOf(found, true),
    }
  }

  async #itemHit({ key, score, copies }: MergedItem): Promise<SearchHit> {
    const circle = this.#circle
    const insides = new Map(
      copies.filter(({ inside }) => inside).map(({ entry, inside }) => [itemKey(entry), inside]),
    )
    // A snippet's page holds only for the bytes that it is from.
    const rankOf = (copy: FoundCopy): number =>
      16 * Number(insides.has(itemKey(copy.entry))) +
      8 * Number(copy.peerId === circle.peerId) +
      4 * Number(holdersOf(copy).some((peerId) => circle.isOnline(peerId))) +
      copy.score
    const { entry, localPath } = copies.reduce((best, copy) => (rankOf(copy) > rankOf(best) ? copy : best))
    const inside = insides.get(itemKey(entry))
    const work = copies.find(({ place }) => place.work)?.place.work
    const sameBytes = copies.filter((copy) => itemKey(copy.entry) === itemKey(entry))
    const isWork = work?.copies[0]!.item.kind === 'file'
    return {
      ...shelfEntry(circle, distinct(sameBytes.flatMap(holdersOf)), entry),
      key,
      score,
      title: (isWork && work.title) || entry.details?.title || entry.name,
      formats: distinct(
        copies.map((copy) => (copy.entry.kind === 'file' ? extensionOf(copy.entry.name).toUpperCase() : '')),
      ),
      holders: this.others(copies.flatMap(holdersOf)),
      have: await this.#parts.have(circle, entry),
      ...(localPath && { localPath }),
      ...(work && { work: this.#workOf(work, false) }),
      ...(inside && { snippet: withValidMarks(inside.snippet) }),
      ...(inside?.page && { page: inside.page }),
    }
  }
}
