import type { FoundPage, Holder, SearchHit, SearchResults } from '../../../shared/api/search.ts'
import { itemKey, type Item } from '../../../shared/items.ts'
import type { Sample } from '../lib/term-counts.ts'
import type { Verdict } from '../filter/index.ts'
import type { Circle } from '../network/index.ts'
import { shelfEntry, type Listed } from '../shelf/index.ts'
import type { OfferedPage } from './messages.ts'
import { pageScore, scaleOf, type Scale } from './page-scores.ts'
import { isNamed } from './page-search.ts'
import { problemOf, wantsPages, type Query } from './query.ts'
import { scoreOf } from './ranking.ts'

const MAX_SHOWN = 500
/** A member's best hits count in full, and each further one for less, so that nobody fills the top of the list. */
const FULL_HITS = 3
const DECAY = 0.93

/** The user's filter, as one search applies it. */
export interface TopicFilter {
  judge(texts: string[]): Promise<Verdict[]>
  readonly hides: boolean
}

interface Merged {
  readonly holders: Set<string>
  score: number
}
type MergedEntry = Merged & { entry: Listed; readonly localPath?: string }
type MergedPage = Merged & { readonly page: OfferedPage; readonly ownId?: number; verdict?: Verdict }

export function holderOf(circle: Circle, peerId: string): Holder {
  return { peerId, name: circle.members.nameOf(peerId), online: circle.isOnline(peerId) }
}

function isOnSite(url: string, site: string | null): boolean {
  const { host, hostname } = new URL(url)
  return site === null || [host, hostname].some((name) => `.${name}`.endsWith(`.${site}`))
}

/** Marks in order and apart, whatever a member sent. */
function withValidMarks({ text, marks }: OfferedPage['snippet']): OfferedPage['snippet'] {
  let reached = 0
  return { text, marks: marks.filter(([start, end]) => start >= reached && end > start && (reached = end)) }
}

/** Best first. A hit's score decays with the number of better hits from its holder who has the fewest. */
function rankFairly<Hit extends Merged>(hits: Hit[]): { hit: Hit; score: number }[] {
  const better = new Map<string, number>()
  return hits
    .toSorted((a, b) => b.score - a.score || b.holders.size - a.holders.size)
    .map((hit) => {
      const place = Math.min(...[...hit.holders].map((holder) => better.get(holder) ?? 0))
      for (const holder of hit.holders) better.set(holder, (better.get(holder) ?? 0) + 1)
      return { hit, score: hit.score * DECAY ** Math.max(0, place + 1 - FULL_HITS) }
    })
    .toSorted((a, b) => b.score - a.score)
}

/** What one search has found, with copies merged. Everything is checked against the query and scored here. */
export class ResultSet {
  readonly circle: Circle
  readonly query: Query
  readonly #entries = new Map<string, MergedEntry>()
  readonly #pages = new Map<string, MergedPage>()
  /** By member. */
  readonly samples = new Map<string, Sample>()
  /** Some source gave as many hits as it may. */
  isCut = false
  readonly progress = { asked: 0, answered: 0, canGoFurther: false }
  onAnswer = (): void => {}

  constructor(circle: Circle, query: Query) {
    this.circle = circle
    this.query = query
  }

  get scale(): Scale {
    return scaleOf([...this.samples.values()], this.query)
  }

  /** Returns whether it matches. */
  addEntry(entry: Listed, holder: string, localPath?: string): boolean {
    const score = scoreOf(entry, this.query)
    if (score === 0) return false
    const hit = this.#entries.get(itemKey(entry)) ?? { entry, score, holders: new Set<string>(), localPath }
    this.#entries.set(itemKey(entry), score > hit.score ? { ...hit, entry, score } : hit)
    hit.holders.add(holder)
    return true
  }

  /** Returns whether it matches. The first copy is the one shown, so no member can rewrite the user's own. */
  addPage(page: OfferedPage, holder: string, ownId?: number): boolean {
    const query = this.query
    if (!wantsPages(query) || !isOnSite(page.url, query.site) || !isNamed(page.topic, query.topic))
      return false
    if (pageScore(page, query, scaleOf([], query)) === 0) return false
    const hit = this.#pages.get(page.url) ?? { page, score: 0, holders: new Set<string>(), ownId }
    this.#pages.set(page.url, hit)
    hit.holders.add(holder)
    return true
  }

  /** The score that a further hit must beat to be among the first `places`. No one member can set it. */
  threshold(places: number, scale: Scale): number {
    const pages = [...this.#pages.values()].map(({ page, holders }) => ({
      holders,
      score: pageScore(page, this.query, scale),
    }))
    return rankFairly([...this.#entries.values(), ...pages])[places - 1]?.score ?? 0
  }

  async results(have: (item: Item) => Promise<boolean>, topicFilter?: TopicFilter): Promise<SearchResults> {
    // Read first, so that the counts never include an answer whose hits are missing.
    const progress = { ...this.progress }
    const all = [...this.#pages.values()]
    const unjudged = all.filter(({ verdict }) => !verdict)
    if (topicFilter && unjudged.length > 0) {
      const texts = unjudged.map(({ page }) => `${page.title}\n${page.opening}\n${page.snippet.text}`)
      for (const [at, verdict] of (await topicFilter.judge(texts)).entries()) unjudged[at]!.verdict = verdict
    }
    const { scale } = this
    for (const hit of all)
      hit.score = pageScore(hit.page, this.query, scale) * (hit.verdict ? 0.2 + hit.verdict.score : 1)
    const shown = all.filter(({ verdict }) => !topicFilter?.hides || verdict?.relevant)

    const circle = this.circle
    const named = new Map<string, Holder>()
    const others = (holders: Set<string>): Holder[] =>
      [...holders]
        .filter((peerId) => peerId !== circle.peerId)
        .map((peerId) => named.get(peerId) ?? named.set(peerId, holderOf(circle, peerId)).get(peerId)!)
    const entries = [...this.#entries.values()].toSorted((a, b) => (a.entry.path < b.entry.path ? -1 : 1))
    const hits: Omit<SearchHit, 'have'>[] = []
    const pages: FoundPage[] = []
    const ranked = rankFairly<MergedEntry | MergedPage>([...entries, ...shown])
    for (const { hit, score } of ranked.slice(0, MAX_SHOWN)) {
      const found = { score, holders: others(hit.holders) }
      if ('entry' in hit) {
        const { entry, holders, localPath } = hit
        const listed = shelfEntry(circle, [...holders], entry)
        hits.push({ ...listed, ...found, ...(localPath && { localPath }) })
      } else {
        const { url, title, topic, snippet } = hit.page
        const own = { ownId: hit.ownId, relevant: hit.verdict?.relevant }
        pages.push({
          kind: 'page',
          name: title || url,
          url,
          topic,
          snippet: withValidMarks(snippet),
          ...found,
          ...own,
        })
      }
    }
    const isCut = this.isCut || ranked.length > MAX_SHOWN
    return {
      hits: await Promise.all(hits.map(async (hit) => ({ ...hit, have: await have(hit) }))),
      pages,
      ...progress,
      hidden: all.length - shown.length,
      isCut,
      problem: problemOf(this.query),
    }
  }
}
