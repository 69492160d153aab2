import type { FoundPage, SearchResults } from '../../../shared/api/search.ts'
import { namedOf, scoreOf, shareAfter } from '../catalog/index.ts'
import type { Verdict } from '../filter/index.ts'
import type { Evidence, Sample } from '../lib/term-counts.ts'
import type { Circle } from '../network/index.ts'
import type { Listed } from '../shelf/index.ts'
import { isAccepted, type Inside } from './document-search.ts'
import { FoundItems, type FoundCopy, type MergedItem } from './found-items.ts'
import { HitMaker } from './hits.ts'
import type { OfferedPage } from './messages.ts'
import { pageScore, scaleOf, type Scale } from './page-scores.ts'
import { isNamed } from './page-search.ts'
import type { SearchParts } from './parts.ts'
import type { Plan } from './plan.ts'
import { ofText, wantsItems, wantsPages, type Query } from './query.ts'

const MAX_SHOWN = 500

interface Merged {
  readonly holders: Set<string>
  score: number
}
type MergedPage = Merged & { readonly page: OfferedPage; readonly ownId?: number; verdict?: Verdict }

function isOnSite(url: string, site: string | null): boolean {
  const { host, hostname } = new URL(url)
  return site === null || [host, hostname].some((name) => `.${name}`.endsWith(`.${site}`))
}

/** Best first. A hit's score decays with the number of better hits from its holder who has the fewest. */
function rankFairly<Hit extends Merged>(hits: Hit[]): { hit: Hit; score: number }[] {
  const better = new Map<string, number>()
  return hits
    .toSorted((a, b) => b.score - a.score || b.holders.size - a.holders.size)
    .map((hit) => {
      const place = Math.min(...[...hit.holders].map((holder) => better.get(holder) ?? 0))
      for (const holder of hit.holders) better.set(holder, (better.get(holder) ?? 0) + 1)
      return { hit, score: hit.score * shareAfter(place) }
    })
    .toSorted((a, b) => b.score - a.score)
}

/** What one search has found, with copies merged. Everything is checked against the query and scored here. */
export class ResultSet {
  readonly circle: Circle
  readonly plan: Plan
  /** The part of the query that pages and documents are scored by. */
  readonly text: Query
  readonly items = new FoundItems()
  readonly #parts: SearchParts
  readonly #pages = new Map<string, MergedPage>()
  /** By member: one of its pages, and one of its documents. */
  readonly samples = new Map<string, Sample[]>()
  /** Some source gave as many hits as it may. */
  isCut = false
  /** Members whose documents cannot be searched inside now. */
  away: string[] = []
  readonly progress = { asked: 0, answered: 0, canGoFurther: false }
  onAnswer = (): void => {}

  constructor(parts: SearchParts, circle: Circle, plan: Plan) {
    this.#parts = parts
    this.circle = circle
    this.plan = plan
    this.text = ofText(plan.query)
  }

  get scale(): Scale {
    return scaleOf([...this.samples.values()].flat(), this.text)
  }

  addSample(peerId: string, sample: Sample): void {
    this.samples.set(peerId, [...(this.samples.get(peerId) ?? []), sample])
  }

  /** Those of a member's entries and documents that match, each with the result that it belongs to. */
  async copiesOf(
    entries: Listed[],
    documents: (Inside & Pick<FoundCopy, 'entry' | 'localPath'>)[],
    peerId: string,
  ): Promise<FoundCopy[]> {
    const { query } = this.plan
    const copyOf = (entry: Listed): Omit<FoundCopy, 'place' | 'listedBy'> => ({
      entry,
      peerId,
      score: wantsItems(query) ? scoreOf(namedOf(entry), query) : 0,
    })
    const matches = [
      ...entries.map(copyOf).filter(({ score }) => score > 0),
      ...documents
        .filter((document) => isAccepted(document.entry, query) && this.#hasWords(document))
        .map(({ entry, localPath, ...inside }) => ({ ...copyOf(entry), localPath, inside })),
    ]
    const places = await this.#parts.catalog.in(this.circle).names.place(
      query,
      matches.map(({ entry }) => entry),
      peerId,
    )
    return matches.map((copy, at) => ({ ...copy, ...places[at]! }))
  }

  /** Returns whether it matches. The first copy is the one shown, so no member can rewrite the user's own. */
  addPage(page: OfferedPage, holder: string, ownId?: number): boolean {
    const { query } = this.plan
    if (!wantsPages(query) || !isOnSite(page.url, query.site) || !isNamed(page.topic, query.topic))
      return false
    if (!this.#hasWords(page)) return false
    const hit = this.#pages.get(page.url) ?? { page, score: 0, holders: new Set<string>(), ownId }
    this.#pages.set(page.url, hit)
    hit.holders.add(holder)
    return true
  }

  /** The score that a further hit must beat to be among the first `places`. No one member can set it. */
  threshold(places: number, scale: Scale): number {
    const pages = [...this.#pages.values()].map(({ page, holders }) => ({
      holders,
      score: pageScore(page, this.text, scale),
    }))
    return rankFairly([...this.#items(scale), ...pages])[places - 1]?.score ?? 0
  }

  async results(): Promise<SearchResults> {
    const { topicFilter, problem } = this.plan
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
      hit.score = pageScore(hit.page, this.text, scale) * (hit.verdict ? 0.2 + hit.verdict.score : 1)
    const shown = all.filter(({ verdict }) => !topicFilter?.hides || verdict?.relevant)

    const maker = new HitMaker(this.#parts, this.circle, this.plan.from)
    const items: MergedItem[] = []
    const pages: FoundPage[] = []
    const ranked = rankFairly<MergedItem | MergedPage>([...this.#items(scale), ...shown])
    for (const { hit, score } of ranked.slice(0, MAX_SHOWN)) {
      if ('copies' in hit) items.push({ ...hit, score })
      else
        pages.push({
          ...maker.pageOf(hit.page, hit.holders),
          score,
          ownId: hit.ownId,
          relevant: hit.verdict?.relevant,
        })
    }
    return {
      hits: await maker.hitsOf(items),
      pages,
      ...progress,
      hidden: all.length - shown.length,
      isCut: this.isCut || ranked.length > MAX_SHOWN,
      problem,
      correction: null,
      away: maker.others(this.away),
    }
  }

  #items(scale: Scale): MergedItem[] {
    return this.items.merged((inside) => pageScore(inside, this.text, scale))
  }

  #hasWords(evidence: Evidence): boolean {
    return pageScore(evidence, this.text, scaleOf([], this.text)) > 0
  }
}
