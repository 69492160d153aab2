import { endsInTime } from '../../lib/waiting.ts'
import type { Circle } from '../../network/index.ts'
import type { Listed, Shelf } from '../../shelf/index.ts'
import type { CircleLists } from '../circle-lists.ts'
import type { NameHit } from './find.ts'
import { placeAlone } from './merger.ts'
import type { NameQuery } from './query.ts'
import type { Correction } from './typos.ts'

const PULL_WAIT_MS = 1000
const CATCH_UP_MS = 1500

type Placement = Pick<NameHit, 'place' | 'listedBy'>
export type FoundName = NameHit & { readonly localPath?: string }

/** Searches the names, paths and tags of one circle's catalogue. `from` names the members to search, if not all. */
export class Names {
  readonly #circle: Circle
  readonly #shelf: Shelf
  readonly #lists: CircleLists
  /** A long spell of describing or indexing holds up only its first search. */
  #isFarBehind = false

  constructor(circle: Circle, shelf: Shelf, lists: CircleLists) {
    this.#circle = circle
    this.#shelf = shelf
    this.#lists = lists
  }

  /** Starts the thread and has it read the index. */
  async warmUp(): Promise<void> {
    await this.withDocuments([])
  }

  /** Waits briefly for what was shared a moment ago to be described and indexed. */
  async catchUp(): Promise<void> {
    if (this.#isFarBehind) return
    const { publisher, file } = this.#lists
    const caughtUp = this.#shelf.descriptions
      .idle()
      .then(() => publisher.caughtUp())
      .then(() => file.indexed())
    if (await endsInTime(caughtUp, CATCH_UP_MS)) return
    this.#isFarBehind = true
    void Promise.allSettled([caughtUp]).then(() => (this.#isFarBehind = false))
  }

  /** Waits briefly for what some members have changed to be fetched and indexed. */
  async pull(peerIds: string[]): Promise<void> {
    const { file, members } = this.#lists
    const online = peerIds.filter((peerId) => this.#circle.isOnline(peerId))
    const pulled = Promise.all(online.map((peerId) => members.pull(peerId))).then(() => file.indexed())
    await endsInTime(pulled, PULL_WAIT_MS)
  }

  /** The user's own are checked against the shelf as it is now. With `merges`, all of a work counts once toward `limit`. */
  async find(
    query: NameQuery,
    {
      from,
      ...options
    }: { readonly from: string[] | null; readonly limit: number; readonly merges: boolean },
  ): Promise<{ hits: FoundName[]; isCut: boolean }> {
    await this.#lists.current()
    if (this.#isEmpty) return { hits: [], isCut: false }
    const { hits, isCut } = await this.#lists.run('findNames', {
      query,
      peers: this.#listed(from),
      ...options,
    })
    const { number: circle, peerId: self } = this.#circle
    const shown = this.#shelf.view.shown(
      circle,
      hits.filter(({ peerId }) => peerId === '').map(({ number }) => number),
    )
    const checked = hits.flatMap((hit): FoundName[] => {
      const listedBy = hit.listedBy.filter(Boolean)
      if (hit.peerId !== '') return [{ ...hit, listedBy }]
      const now = shown.get(hit.number)
      const isShown = now?.id === hit.entry.id && now.path === hit.entry.path
      return isShown ? [{ ...hit, listedBy, peerId: self, localPath: now.disk_path }] : []
    })
    return { hits: checked, isCut }
  }

  /** For entries that a member sent, or that were found by their text. Those just shared are first fetched, so that they merge. */
  async place(query: NameQuery, entries: Listed[], member: string): Promise<Placement[]> {
    const { run } = this.#lists
    const peerId = member === this.#circle.peerId ? '' : member
    const place = async (): Promise<(Placement & { isKnown: boolean })[]> =>
      this.#isEmpty || entries.length === 0
        ? entries.map((entry) => ({ place: placeAlone(entry), listedBy: [], isKnown: false }))
        : run('placeEntries', { query, entries, peerId })
    let placed = await place()
    if (peerId !== '' && !this.#circle.isLarge && placed.some(({ isKnown }) => !isKnown)) {
      await this.pull([peerId])
      placed = await place()
    }
    return placed.map(({ place: at, listedBy }) => ({ place: at, listedBy: listedBy.filter(Boolean) }))
  }

  /** For a query that finds little: the words with which it would find much more. */
  async corrections(query: NameQuery, from: string[] | null): Promise<Correction[]> {
    return this.#isEmpty ? [] : this.#lists.run('findCorrections', { query, peers: this.#listed(from) })
  }

  /** Those of the members whose lists have a document. */
  async withDocuments(members: string[]): Promise<string[]> {
    return this.#isEmpty ? [] : this.#lists.run('withDocuments', members)
  }

  /** Then no file is made and no thread started. */
  get #isEmpty(): boolean {
    return this.#lists.file.lists.size === 0
  }

  #listed(from: string[] | null): string[] | null {
    return from && from.map((peerId) => (peerId === this.#circle.peerId ? '' : peerId))
  }
}
