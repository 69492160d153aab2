import { LRUCache } from 'lru-cache'
import type { Circle } from '../../network/index.ts'
import { MAX_FILES_ANNOUNCED, MAX_TAKERS, takersProtocol } from '../messages.ts'
import { contentKey, type Fetch, type FetchOwner } from './fetch.ts'

const MAX_FILES_TRACKED = 2000
/** A member whose download is paused still offers its pieces. */
const REMEMBERED_MS = 600_000
const HOLDERS_TOLD = 2
const DEADLINE_MS = 5000

/**
 * Lets members who download one large file find each other, since the catalogue lists no partial copy. Each tells a holder
 * of the whole file, and learns who else has. A private download or a preview tells nobody.
 */
export class Tracker {
  readonly #circle: Circle
  /** By content: who has told this peer, and when. The latest comes last. */
  readonly #takers = new LRUCache<string, Map<string, number>>({ max: MAX_FILES_TRACKED })
  readonly #learnt = new WeakMap<FetchOwner, Set<string>>()

  constructor(circle: Circle, holds: (id: Uint8Array, size: number) => boolean) {
    this.#circle = circle
    circle.answer(takersProtocol, (files, peerId) => {
      const others = files.flatMap(([id, size]) =>
        holds(id, size) ? this.#note(contentKey(id, size), peerId) : [],
      )
      return [...new Set(others)].slice(0, MAX_TAKERS)
    })
  }

  takersFor(owner: FetchOwner): string[] {
    return [...(this.#learnt.get(owner) ?? [])]
  }

  /** Returns whether it learnt of anyone new. */
  async announce(owner: FetchOwner, fetches: Fetch[]): Promise<boolean> {
    const large = fetches.filter(({ picker }) => picker.count > 1).slice(0, MAX_FILES_ANNOUNCED)
    const picker = large[0]?.picker
    if (owner.isPrivate || !picker) return false
    // Sorted, so that all who take the file tell the same ones.
    const holders = [...picker.holders].filter((peerId) => picker.isAllHeldBy(peerId)).toSorted()
    const files = large.map(({ file }): [Uint8Array, number] => [file.id, file.size])
    const asking = holders
      .slice(0, HOLDERS_TOLD)
      .map((peerId) =>
        this.#circle.ask(peerId, takersProtocol, files, AbortSignal.timeout(DEADLINE_MS)).catch(() => []),
      )
    const named = (await Promise.all(asking)).flat().filter((peerId) => this.#circle.isOnline(peerId))
    const before = this.#learnt.get(owner) ?? new Set()
    const known = before.union(new Set(named))
    this.#learnt.set(owner, known)
    return known.size > before.size
  }

  #note(content: string, peerId: string): string[] {
    const others = [...(this.#takers.get(content) ?? [])]
      .filter(([other, at]) => other !== peerId && Date.now() - at < REMEMBERED_MS)
      .slice(-MAX_TAKERS)
    this.#takers.set(content, new Map([...others, [peerId, Date.now()]]))
    return others.map(([other]) => other)
  }
}
