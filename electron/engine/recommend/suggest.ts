// Joins what the catalogue and the cards suggest.
import type { Recommendation, Row } from '../../../shared/api/recommend.ts'
import { SECTION_OF, SECTIONS } from '../../../shared/works.ts'
import { endsInTime } from '../lib/waiting.ts'
import { cardOffers } from './card-offers.ts'
import type { RecommendParts } from './parts.ts'
import type { Session } from './session.ts'
import { columnOf, type Evidence } from './shelves/evidence.ts'
import { betterCopies, suggestWorks, type Wanted } from './shelves/suggestions.ts'

/** A topic that has to be trained first counts from the next list on. */
const TOPICS_WAIT_MS = 3000

async function merged(
  parts: RecommendParts,
  session: Session,
  evidence: Evidence | undefined,
  wanted: Wanted,
): Promise<Recommendation[]> {
  const states = wanted.available === undefined ? [true, false] : [wanted.available]
  const limit = wanted.available === undefined ? wanted.limit * SECTIONS.length : wanted.limit
  const offers = (
    await Promise.all(states.map((available) => cardOffers(parts, session, limit, available)))
  ).flat()
  let works: Recommendation[] = []
  if (evidence) {
    const offered = offers.flatMap(({ number = 0 }) => columnOf(evidence.table, number) ?? [])
    works = await suggestWorks(parts, session, evidence, wanted, new Set(offered))
  }
  // The few lists that a large circle's member has say less than its cards.
  const scale = session.circle.isLarge ? 0.5 : 1
  return [
    ...offers.map(({ number: _number, ...offer }) => offer),
    ...works.map((work) => ({ ...work, score: scale * work.score })),
  ].toSorted((a, b) => b.score - a.score)
}

/** Of all kinds in one list, best first. */
export async function suggestions(
  parts: RecommendParts,
  session: Session,
  wanted: Required<Wanted>,
): Promise<Recommendation[]> {
  let evidence = session.shelves.isEmpty ? undefined : await session.shelves.evidence()
  const judging = session.topics.fits(evidence)
  if (evidence && (await endsInTime(judging, TOPICS_WAIT_MS))) {
    const fits = (await judging).flatMap(({ name, scores }) =>
      scores.map(([column]) => [column, name] as const),
    )
    if (fits.length > 0) evidence = { ...evidence, topics: new Map(fits) }
  }
  return (await merged(parts, session, evidence, wanted)).slice(0, wanted.limit)
}

/** By section, online or not. The section that the user has most of comes first. */
export async function suggestionRows(parts: RecommendParts, session: Session, limit: number): Promise<Row[]> {
  const evidence = session.shelves.isEmpty ? undefined : await session.shelves.evidence()
  const [all, better] = await Promise.all([
    merged(parts, session, evidence, { limit }),
    evidence ? betterCopies(parts, session, evidence, limit) : [],
  ])
  const { other = [], ...sections } = Object.groupBy(all, ({ workKind }) =>
    workKind ? SECTION_OF[workKind] : 'other',
  )
  return [...Object.entries(sections), ['other', other] as const, ['better', better] as const]
    .filter(([, some]) => some.length > 0)
    .map(([kind, some]) => ({ kind: kind as Row['kind'], suggestions: some.slice(0, limit) }))
}
