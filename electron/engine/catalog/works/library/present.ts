// Turns what the catalogue's thread found into what the API gives: with links, members' names and who is online.
import type { Work, WorkCopy } from '../../../../../shared/api/library.ts'
import type { Holder } from '../../../../../shared/api/search.ts'
import { formatItemLink } from '../../../../../shared/links.ts'
import type { PictureSource } from '../../../../../shared/works.ts'
import type { Circle } from '../../../network/index.ts'
import type { FoundCopy, FoundWork } from './read-works.ts'
import type { NamedItem } from '../tag.ts'

export function holderOf(circle: Circle, peerId: string): Holder {
  return { peerId, name: circle.members.nameOf(peerId), online: circle.isOnline(peerId) }
}

/** A title may have a slash, as AC/DC does. The downloader sees to all else that its disk forbids. */
const asFolderName = (title: string): string => title.replace(/[/\\]/g, '-')

/** A work is saved under its title, and below its artist or series. */
export function workLink(
  circleId: string,
  { work, ...item }: NamedItem,
  holders: string[],
): Pick<Work, 'name' | 'link'> {
  const { kind, title = '', creator, year, only } = work ?? {}
  const name =
    (item.kind === 'folder' && asFolderName(kind === 'film' && year ? `${title} (${year})` : title)) ||
    item.name
  const within =
    creator && (kind === 'album' || kind === 'song' || kind === 'season') ? asFolderName(creator) : undefined
  return { name, link: formatItemLink({ circleId, item: { ...item, name }, holders, only, within }) }
}

/** For one answer, in which each member is looked up once. */
export class Presenter {
  readonly #circle: Circle
  readonly #holders = new Map<string, Holder>()

  constructor(circle: Circle) {
    this.#circle = circle
  }

  /** The tables call the user by the empty string. Those who can be asked now come first. */
  peerIdsOf(listed: Iterable<string>): string[] {
    return [...new Set(listed)]
      .toSorted((a, b) => Number(this.#isAtHand(b)) - Number(this.#isAtHand(a)) || (a < b ? -1 : 1))
      .map((peerId) => peerId || this.#circle.peerId)
  }

  /** Of some copies, best first, the best that can be had now, or else the best. */
  bestOf(copies: readonly FoundCopy[]): FoundCopy {
    const whole = copies.some(({ isWhole }) => isWhole) ? copies.filter(({ isWhole }) => isWhole) : copies
    const best = whole.find(({ peerId }) => this.#isAtHand(peerId)) ?? whole[0]!
    // Of members with the same bytes, the choice must not depend on whose list came first.
    const same = whole.filter(
      ({ bytes, peerId }) => bytes === best.bytes && this.#isAtHand(peerId) === this.#isAtHand(best.peerId),
    )
    return same.reduce((a, b) => (b.size > a.size || (b.size === a.size && b.peerId < a.peerId) ? b : a))
  }

  pictureOf(copies: readonly FoundCopy[]): PictureSource | null {
    const pictured = copies.filter(({ picture }) => picture)
    const picture = pictured.length > 0 ? this.bestOf(pictured).picture! : undefined
    if (!picture) return null
    const holders = pictured.filter((copy) => copy.picture!.id === picture.id).map(({ peerId }) => peerId)
    return { ...picture, holders: this.peerIdsOf(holders) }
  }

  /** `here` has the bytes of the copies that are on this disk. */
  work(found: FoundWork, here: ReadonlySet<string>): Work {
    const { number: _number, copies, ...about } = found
    const whole = copies.filter(({ isWhole }) => isWhole)
    const { name, link, size, parts } = this.#linked(found, this.bestOf(whole))
    const have = whole.some(({ bytes }) => here.has(bytes))
    return {
      ...about,
      name,
      link,
      size,
      parts,
      holders: this.#holdersOf(whole),
      have,
      picture: this.pictureOf(whole),
    }
  }

  copies(found: FoundWork, here: ReadonlySet<string>): WorkCopy[] {
    return [...Map.groupBy(found.copies, ({ bytes }) => bytes)].map(([key, same]) => {
      const best = this.bestOf(same)
      const { quality, isWhole } = best
      return {
        key,
        ...this.#linked(found, best),
        quality,
        isWhole,
        holders: this.#holdersOf(same),
        have: here.has(key),
      }
    })
  }

  #linked(work: FoundWork, copy: FoundCopy): Pick<Work, 'name' | 'link' | 'size' | 'parts'> {
    const { item, size, parts, only } = copy
    const holders = this.peerIdsOf(
      work.copies.filter((other) => other.item.id === item.id).map(({ peerId }) => peerId),
    )
    return { ...workLink(this.#circle.id, { ...item, work: { ...work, only } }, holders), size, parts }
  }

  #holdersOf(copies: readonly FoundCopy[]): Holder[] {
    return this.peerIdsOf(copies.map(({ peerId }) => peerId).filter(Boolean)).map((peerId) =>
      this.#holder(peerId),
    )
  }

  #holder(peerId: string): Holder {
    return this.#holders.get(peerId) ?? this.#holders.set(peerId, holderOf(this.#circle, peerId)).get(peerId)!
  }

  #isAtHand(peerId: string): boolean {
    return peerId === '' || this.#holder(peerId).online
  }
}
