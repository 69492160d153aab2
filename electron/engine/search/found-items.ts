import { itemKey } from '../../../shared/items.ts'
import type { FoundName } from '../catalog/index.ts'
import type { Inside } from './document-search.ts'

/** One member's file or folder. Its `score` is that of its name and tags, and 0 if only its text matches. */
export interface FoundCopy extends Omit<FoundName, 'number'> {
  readonly inside?: Inside
}

/** The copies and rips that are one result. */
export interface MergedItem {
  readonly key: string
  readonly copies: FoundCopy[]
  /** Those whose copies match. */
  readonly holders: Set<string>
  readonly score: number
}

/** The files and folders that one search has found. */
export class FoundItems {
  /** By member, and then by item. */
  readonly #copies = new Map<string, Map<string, FoundCopy>>()

  /** An item that a member has under several names is kept under the one that matches best. */
  add(copy: FoundCopy): void {
    const own = this.#copies.get(copy.peerId) ?? new Map<string, FoundCopy>()
    const known = own.get(itemKey(copy.entry))
    const best = known && known.score > copy.score ? known : copy
    own.set(itemKey(copy.entry), { ...best, inside: copy.inside ?? known?.inside })
    this.#copies.set(copy.peerId, own)
  }

  /** For a member whose whole answer is about to be added, since that is newer than the catalogue. */
  forget(peerId: string): void {
    this.#copies.delete(peerId)
  }

  /** In the order of their paths, which decides between equal scores. */
  merged(scoreOfText: (inside: Inside) => number): MergedItem[] {
    const all = [...this.#copies.values()]
      .flatMap((own) => [...own.values()])
      .toSorted((a, b) => (a.entry.path < b.entry.path ? -1 : 1))
    // The same bytes are one result, even where only one of their names puts them in a work.
    const placed = new Map(
      all.filter(({ place }) => place.work).map(({ entry, place }) => [itemKey(entry), place.result]),
    )
    const scoreOf = ({ score, place, inside }: FoundCopy): number =>
      Math.max(score, place.workScore ?? 0, inside ? scoreOfText(inside) : 0)
    return [...Map.groupBy(all, ({ entry, place }) => placed.get(itemKey(entry)) ?? place.result)].map(
      ([key, copies]) => ({
        key,
        copies,
        holders: new Set(copies.map(({ peerId }) => peerId)),
        score: Math.max(...copies.map(scoreOf)),
      }),
    )
  }
}
