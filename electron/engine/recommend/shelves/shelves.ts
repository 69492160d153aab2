import {
  groupHashOf,
  type CircleCatalog,
  type Likeness,
  type NamedItem,
  type WorkTable,
} from '../../catalog/index.ts'
import type { RecommendParts } from '../parts.ts'
import type { Circle } from '../../network/index.ts'
import type { StoredLibrary } from '../library.ts'
import type { Recommender } from '../recommender.ts'
import { columnOf, memberOf, WEIGHT, type Evidence, type Member } from './evidence.ts'

/** A larger table takes too long to read while the user waits, so the last one serves meanwhile. */
const QUICKLY_READ = 5000
const REREAD_DELAY_MS = 2000
/** What one song or episode that was played to its end counts for. */
const PLAY_WEIGHT = 0.3

interface Session {
  readonly circle: Circle
  readonly library: StoredLibrary
  readonly recommender: Recommender
}

interface Snapshot {
  readonly table: WorkTable
  readonly likenesses: Likeness[]
  /** Of the catalogue, when it was read. */
  readonly revision: number
}

/** Gathers what the catalogue, the cards and the user's own choices say of each work. */
export class Shelves {
  readonly #session: Session
  readonly #catalog: CircleCatalog
  readonly #rereadSoon: () => void
  #revision = 0
  #snapshot: Snapshot | undefined
  #reading: Promise<Snapshot> | undefined
  #gathered: { readonly snapshot: Snapshot; readonly inputs: string; readonly evidence: Evidence } | undefined

  constructor({ catalog, core }: RecommendParts, session: Session) {
    const { circle } = session
    this.#session = session
    this.#catalog = catalog.in(circle)
    const { file } = this.#catalog.lists
    file.on('changed', () => this.#revision++)
    // Its works are then numbered anew.
    file.on('emptied', () => (this.#snapshot = undefined))
    this.#rereadSoon = circle.lifetime.coalesced(REREAD_DELAY_MS, 'reading the works', async () => {
      await this.read()
      core.changes.notify('recommendations')
    })
  }

  /** No member's list is here, so no thread need be started. */
  get isEmpty(): boolean {
    return this.#catalog.lists.file.lists.keys().every((peerId) => peerId === '')
  }

  /** As the catalogue is now. */
  async read(): Promise<Snapshot> {
    await this.#reading?.catch(() => {})
    if (this.#snapshot?.revision === this.#revision) return this.#snapshot
    const read = async (revision: number): Promise<Snapshot> => {
      const table = await this.#catalog.run('workTable', undefined)
      const likenesses = await this.#catalog.run('similarDocuments', undefined)
      return (this.#snapshot = { table, likenesses, revision })
    }
    return (this.#reading ??= read(this.#revision).finally(() => (this.#reading = undefined)))
  }

  async evidence(): Promise<Evidence> {
    const { library, recommender, circle } = this.#session
    await this.#catalog.current()
    const last = this.#snapshot
    const snapshot = last && last.table.numbers.length > QUICKLY_READ ? last : await this.read()
    if (snapshot.revision !== this.#revision) this.#rereadSoon()
    const peerIds = [...snapshot.table.shelves.keys()].filter((peerId) =>
      this.#catalog.lists.members.isMember(peerId),
    )
    const taken = library.counted().flatMap(({ tag }) => library.worksOf(tag).map(({ number }) => number))
    const inputs = JSON.stringify([
      peerIds,
      taken,
      library.marks.revision,
      recommender.replica.cards.revision,
    ])
    if (this.#gathered?.snapshot === snapshot && this.#gathered.inputs === inputs)
      return this.#gathered.evidence
    const members = await this.#members(snapshot.table, peerIds)
    const evidence = { ...(await this.#ownEvidence(snapshot, taken)), members }
    if (!circle.lifetime.ended) this.#gathered = { snapshot, inputs, evidence }
    return evidence
  }

  async #members(table: WorkTable, peerIds: string[]): Promise<Member[]> {
    const cards = this.#session.recommender.cardsByMember()
    const tags = [...new Set(peerIds.flatMap((peerId) => [...(cards.get(peerId)?.tags ?? [])]))]
    const found = tags.length > 0 ? await this.#catalog.run('worksOfTags', tags) : []
    return peerIds.map((peerId) => {
      const works = tags.flatMap((tag, at) => (cards.get(peerId)?.tags.has(tag) ? found[at]! : []))
      const held = works.filter(({ holders }) => holders.includes(peerId))
      return memberOf(
        table,
        peerId,
        held.flatMap(({ number }) => columnOf(table, number) ?? []),
      )
    })
  }

  /** The columns of each marked item. Its name still finds a work when the copy that was marked has gone. */
  async #columnsOf(table: WorkTable, marked: ReadonlyMap<string, NamedItem>): Promise<number[][]> {
    if (marked.size === 0) return []
    const { run } = this.#catalog
    const byTag = await run('worksOfTags', [...marked.keys()])
    const unnamed = [...marked.values()].filter((_, at) => byTag[at]!.length === 0)
    const byItem = (
      await run(
        'worksOfItems',
        unnamed.map((item) => ({ ...item, only: item.work?.only })),
      )
    ).values()
    return byTag.map((named) =>
      (named.length > 0 ? named : byItem.next().value!.works).flatMap(
        ({ number }) => columnOf(table, number) ?? [],
      ),
    )
  }

  async #ownEvidence({ table, likenesses }: Snapshot, taken: number[]): Promise<Omit<Evidence, 'members'>> {
    const { library } = this.#session
    const { marks } = library
    const columnsOf = (numbers: number[]): number[] =>
      numbers.flatMap((number) => columnOf(table, number) ?? [])
    const everTaken = [...library.history().keys()].flatMap((tag) => library.worksOf(tag))
    const excluded = new Set(
      columnsOf(everTaken.map(({ number }) => number)).filter((column) => table.held[column] !== 1),
    )
    const taste = new Float32Array(table.numbers.length)
    const played = [...marks.of('played').values()]
    for (const [at, columns] of (await this.#columnsOf(table, marks.of('played'))).entries())
      for (const column of columns) {
        const isWatched = played[at]!.work?.kind === 'film'
        taste[column] = isWatched ? WEIGHT.owned : Math.min(WEIGHT.owned, PLAY_WEIGHT * played[at]!.plays)
        if (isWatched) excluded.add(column)
      }
    for (const column of table.shelves.get('') ?? []) taste[column] = WEIGHT.owned
    for (const column of columnsOf(taken)) taste[column] = WEIGHT.downloaded
    const dismissed = new Set((await this.#columnsOf(table, marks.of('dismissed'))).flat())
    for (const column of dismissed) {
      excluded.add(column)
      if (table.held[column] === 0) taste[column] = WEIGHT.dismissed
    }

    const creators = [...marks.of('creator').values()]
    const hidden = new Set(
      creators.flatMap(({ name }) =>
        (['album', 'season', 'book'] as const).map((kind) => groupHashOf(kind, name)),
      ),
    )
    return {
      table,
      taste,
      excluded,
      dismissed,
      hiddenGroups: new Set(
        table.groupHashes.keys().filter((group) => hidden.has(table.groupHashes[group]!)),
      ),
      hiddenGenres: new Set(marks.of('genre').keys()),
      likenesses: new Map(
        likenesses.flatMap(({ work, own: ownWork, likeness }) => {
          const [column, own] = [columnOf(table, work), columnOf(table, ownWork)]
          return column !== undefined && own !== undefined && taste[own]! > 0
            ? [[column, { own, likeness }] as const]
            : []
        }),
      ),
      topics: new Map(),
    }
  }
}
