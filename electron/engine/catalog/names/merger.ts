import { itemKey, type Item } from '../../../../shared/items.ts'
import type { Db } from '../../lib/databases.ts'
import { wordsOf } from '../../lib/words.ts'
import { placeOf, storedFilesOf, worksByNumber, type FoundWork } from '../works/library/read-works.ts'
import { fieldsOf, type Named } from './fields.ts'
import type { NameQuery } from './query.ts'
import { scoreOfFields } from './score.ts'

/** So few songs are more use listed than as their album, unless the query has its title. */
const FEW_PARTS = 3
/** A work comes before a file that matches as well. */
const WORK_BONUS = 0.05
const TYPES_OF_WORKS = ['audio', 'video', 'book']

/** Which result an entry belongs to. */
export interface Place {
  /** The same for all entries of one result. */
  readonly result: string
  readonly work?: FoundWork
  /** If the result is the whole work: how well that matches. */
  readonly workScore?: number
}

/** For an entry that is in no work here, as most in a large circle are. Rips of a song have the same tags. */
export function placeAlone(entry: Item & Pick<Named, 'details'>): Place {
  const { title, creators, album = '', disc = 1, track } = entry.details ?? {}
  if (!title || !creators || track === undefined) return { result: itemKey(entry) }
  return { result: `song ${[title, creators[0] ?? '', album].map(wordsOf).join()} ${disc} ${track}` }
}

/** Decides, for one query, which entries are one result. */
export class Merger {
  readonly #db: Db
  readonly #query: NameQuery
  /** A size, an extension or `type:file` asks for files or folders as they are. */
  readonly #showsWorks: boolean
  readonly #works = new Map<number, FoundWork | undefined>()
  /** The keys of the files of each copy that is a result as a whole. */
  readonly #covered = new Set<number>()

  constructor(db: Db, query: NameQuery) {
    this.#db = db
    this.#query = query
    this.#showsWorks = query.size === null && query.types.every((type) => TYPES_OF_WORKS.includes(type))
  }

  /** Whether the entry is a further file of a work that is already a result. */
  isCovered(key: number): boolean {
    return this.#covered.has(key)
  }

  /** Notes that a member's copy of a work is a result, so that its other files need not be read. */
  cover({ copies }: FoundWork, peerId: string): void {
    for (const { number } of copies.filter((copy) => copy.peerId === peerId))
      for (const { key } of storedFilesOf(this.#db, number)) this.#covered.add(key)
  }

  /** `key` is that of any entry with the same bytes. */
  placeOf(key: number | undefined, entry: Item & Named): Place {
    const place = key === undefined ? undefined : placeOf(this.#db, key)
    const work = place && this.#read(place.work)
    if (!place || !work) return placeAlone(entry)
    const result = `work ${work.key}`
    const workScore = this.#showsWorks ? this.#scoreOf(work, entry) : 0
    if (workScore > 0 || (place.role === null && this.#showsWorks)) return { result, work, workScore }
    if (place.role !== 'part') return { result: itemKey(entry) }
    return { result: work.copies[0]!.item.kind === 'file' ? result : `${result} ${place.part}`, work }
  }

  #read(number: number): FoundWork | undefined {
    if (!this.#works.has(number)) this.#works.set(number, worksByNumber(this.#db, [number])[0])
    return this.#works.get(number)
  }

  /** 0 if the query asks for a part of the work, or the work is no more than one file. */
  #scoreOf({ kind, title, creator, year, genres, copies }: FoundWork, entry: Named): number {
    const { parts, item } = copies[0]!
    const isOfSeveral =
      kind === 'film'
        ? copies.some((copy) => copy.item.kind === 'folder')
        : parts !== 1 && item.kind === 'folder'
    if (!isOfSeveral) return 0
    const { context, album, genre } = fieldsOf(entry)
    const by = creator ?? ''
    const about = {
      artist: by,
      author: kind === 'book' ? by : '',
      genre: [genre, ...genres].join(),
      context: `${year ?? ''}; ${context}`,
    }
    const named = { title, album: kind === 'album' ? `${title}; ${album}` : '' }
    const score = scoreOfFields({ ...about, ...named }, this.#query)
    const hasFewParts = kind !== 'film' && parts > 0 && parts <= FEW_PARTS
    const least = hasFewParts ? scoreOfFields(about, this.#query) : 0
    return score > least ? score + WORK_BONUS : 0
  }
}
