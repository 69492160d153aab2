import { hash } from 'node:crypto'
import pLimit from 'p-limit'
import type { NewFile, NewPage } from '../../../shared/api/news.ts'
import type { SearchHit, SearchResults } from '../../../shared/api/search.ts'
import { UserError } from '../../../shared/errors.ts'
import { plural } from '../../../shared/format.ts'
import { itemKey } from '../../../shared/items.ts'
import { inBursts } from '../catalog/index.ts'
import type { Circle } from '../network/index.ts'
import type { Line, NewsParts, Wanted } from './parts.ts'

const MAX_SEARCHES = 50
/** Of one search. A member who renames without end cannot fill the profile. */
const MAX_MATCHES = 20_000

interface Row {
  readonly number: number
  readonly query: string
  readonly made_at: number
}

type Found = NewFile | NewPage

const tidied = (query: string): string => query.trim().replace(/\s+/g, ' ')
const hashOf = (key: string): string => hash('sha256', key).slice(0, 16)

function newFile(hit: SearchHit, at: number): NewFile {
  const { kind, id, size, name, link, title, work, holders } = hit
  return {
    kind: work?.isWhole || work?.parts === 1 ? work.kind : 'file',
    title,
    at,
    item: { kind, id, size, name, link },
    work: work?.key ?? null,
    creator: work?.creator ?? null,
    picture: work?.picture ?? null,
    member: holders[0]?.name ?? '',
  }
}

/** Searches that the user wants to hear of again, in one circle. They run on the catalogue and the kept pages. */
export class StandingSearches {
  readonly #parts: NewsParts
  readonly #circle: Circle
  readonly #inTurn = pLimit(1)
  /** By search: what has appeared and is still there. It is worked out again after each change. */
  readonly #found = new Map<number, Found[]>()

  constructor(parts: NewsParts, circle: Circle) {
    this.#parts = parts
    this.#circle = circle
  }

  all(): Row[] {
    return this.#parts.core.store.all(
      'SELECT * FROM standing_searches WHERE circle = ? ORDER BY number',
      this.#circle.number,
    )
  }

  changed(): void {
    this.#found.clear()
  }

  /** Returns its number. */
  add(typed: string): Promise<number> {
    return this.#inTurn(async () => {
      const { store } = this.#parts.core
      const [query, all] = [tidied(typed), this.all()]
      const known = all.find((row) => row.query.toLowerCase() === query.toLowerCase())
      if (known) return known.number
      if (query === '') throw new UserError('Type what you are waiting for.')
      if (all.length >= MAX_SEARCHES)
        throw new UserError(`You can wait for up to ${MAX_SEARCHES} things. Remove one first.`)
      const madeAt = Date.now()
      const results = await this.#parts.search.standing(this.#circle, query, madeAt)
      if (results.problem !== null) throw new UserError(results.problem)
      if (results.isCut)
        throw new UserError('Hundreds of things match this already. Add a word to narrow it.')
      return store.transaction(() => {
        const number = store.insert(
          'INSERT INTO standing_searches VALUES (NULL, ?, ?, ?)',
          this.#circle.number,
          query,
          madeAt,
        )
        this.#record(number, results, 0)
        return number
      })
    })
  }

  remove(typed: string): Promise<void> {
    return this.#inTurn(() => {
      const row = this.all().find(({ query }) => query.toLowerCase() === tidied(typed).toLowerCase())
      if (!row) throw new UserError(`You are not waiting for "${tidied(typed)}".`)
      this.#parts.core.store.run('DELETE FROM standing_searches WHERE number = ?', row.number)
    })
  }

  /** What each search has found since it was made. */
  results(): Promise<(Row & { readonly found: Found[] })[]> {
    return this.#inTurn(async () => {
      const results = []
      for (const row of this.all())
        results.push({ ...row, found: this.#found.get(row.number) ?? (await this.#check(row)) })
      return results
    })
  }

  async lines({ since, things }: Wanted): Promise<Line[]> {
    return (await this.results()).flatMap(({ number, query, found }) =>
      inBursts(found.filter(({ at }) => at >= since)).map((burst): Line => {
        const [source, { at, title }, count] = [`found ${number}`, burst[0]!, burst.length]
        const text = `You were waiting for “${query}”: ${count === 1 ? `“${title}” has` : `${plural(count, 'thing')} have`} appeared`
        return {
          key: `${source} ${burst.at(-1)!.at}`,
          source,
          event: 'found',
          text,
          at,
          query,
          count,
          things: burst.slice(0, things),
        }
      }),
    )
  }

  async #check({ number, query, made_at }: Row): Promise<Found[]> {
    const found: Found[] = []
    // Set first, so that a change during the search clears it.
    this.#found.set(number, found)
    try {
      const results = await this.#parts.search.standing(this.#circle, query, made_at)
      found.push(...this.#parts.core.store.transaction(() => this.#record(number, results, Date.now())))
    } catch (error) {
      this.#found.delete(number)
      // Such as a topic that it names having no examples any more.
      if (!(error instanceof UserError)) throw error
    }
    return found
  }

  /** A match is known by its work and by its bytes, so that neither new tags nor a new name make it appear again. */
  #record(search: number, { hits, pages }: SearchResults, now: number): Found[] {
    const { store } = this.#parts.core
    const rows = store.all<{ hash: string; found_at: number }>(
      'SELECT * FROM standing_matches WHERE search = ?',
      search,
    )
    const known = new Map(rows.map((row) => [row.hash, row.found_at]))
    const timeOf = (keys: string[], ifNew: number): number => {
      if (known.size >= MAX_MATCHES) return 0
      const hashes = [...new Set(keys)].map(hashOf)
      const at = Math.min(
        ...hashes.flatMap((one) => known.get(one) ?? []),
        hashes.some((one) => known.has(one)) ? Infinity : ifNew,
      )
      for (const one of hashes.filter((each) => !known.has(each))) {
        store.run('INSERT INTO standing_matches VALUES (?, ?, ?)', search, one, at)
        known.set(one, at)
      }
      return at
    }
    // A plain folder has a new id under a new name, and its files match for it. A work stands for its files.
    const wholes = new Set(hits.flatMap(({ work }) => (work?.isWhole ? work.key : [])))
    const files = hits.filter(({ kind, work }) =>
      work ? work.isWhole || !wholes.has(work.key) : kind === 'file',
    )
    return [
      ...files.map((hit) => newFile(hit, timeOf([hit.key, itemKey(hit)], hit.have ? 0 : now))),
      ...pages.map(({ ownId, url, name }): NewPage => ({
        kind: 'page',
        id: ownId!,
        url,
        title: name,
        at: timeOf([url], now),
      })),
    ].filter(({ at }) => at > 0)
  }
}
