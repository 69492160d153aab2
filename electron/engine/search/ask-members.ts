import { ANSWER_DEADLINE_MS, type CircleCatalog, type Outcome } from '../catalog/index.ts'
import { likeliestCategories } from '../filter/index.ts'
import { within } from '../lib/waiting.ts'
import { MAX_DOCUMENTS_PER_MEMBER, MAX_PAGES_PER_MEMBER, searchProtocol } from './messages.ts'
import { estimateSample, estimateScore } from './overlay/estimates.ts'
import type { Scale } from './page-scores.ts'
import type { ResultSet } from './result-set.ts'

/** In a large circle, further members are asked only if their summaries suggest a hit for the first so many places. */
const PLACES = 10
/** Summaries are rough, so a near miss is asked too. */
const SLACK = 0.98

async function askMember(
  found: ResultSet,
  peerId: string,
  scale: Scale | null,
  deadline: AbortSignal,
): Promise<Outcome> {
  const reply = await found.circle.ask(peerId, searchProtocol, { query: found.plan.query, scale }, deadline)
  const { entries, hasAllEntries, documents, pages, samples, referrals } = reply
  const copies = await found.copiesOf(entries, documents, peerId)
  if (hasAllEntries) found.items.forget(peerId)
  for (const copy of copies) found.items.add(copy)
  const matchingPages = pages.filter((page) => found.addPage(page, peerId))
  found.samples.set(peerId, samples)
  found.isCut ||=
    !hasAllEntries || documents.length === MAX_DOCUMENTS_PER_MEMBER || pages.length === MAX_PAGES_PER_MEMBER
  found.progress.answered++
  found.onAnswer()
  return { hasHits: copies.length + matchingPages.length > 0, referrals }
}

/** In a large circle a member who is not connected may still be there. */
async function askNamed(found: ResultSet, members: string[], signal: AbortSignal): Promise<void> {
  const { circle, progress } = found
  const asked = members.filter(
    (peerId) => peerId !== circle.peerId && (circle.isLarge || circle.isOnline(peerId)),
  )
  progress.asked = asked.length
  await within(ANSWER_DEADLINE_MS, [signal], (deadline) =>
    Promise.allSettled(
      asked.map(
        async (peerId) => (await circle.reach(peerId, deadline)) && askMember(found, peerId, null, deadline),
      ),
    ),
  )
}

/** Puts the query of `found` to a circle, and adds the answers to it. */
export async function askMembers(
  { holders }: CircleCatalog,
  found: ResultSet,
  further: number,
  signal: AbortSignal,
): Promise<void> {
  const { circle, progress, text } = found
  const { query, from } = found.plan
  if (from) return askNamed(found, from, signal)
  let scale: Scale | null = null
  progress.canGoFurther = await holders.search({
    signal,
    further,
    onAsking: () => progress.asked++,
    ask: (peerId, deadline) => askMember(found, peerId, scale, deadline),
    rank(held) {
      // The scale is sent to members, so nothing unpublished may shape it.
      found.samples.delete(circle.peerId)
      for (const { peerId, summary } of held) found.samples.set(peerId, [estimateSample(summary, text)])
      const sent = (scale = found.scale)
      const words = [query.topic, ...query.groups.flat().map((term) => term.words)].join(' ')
      return {
        segment: likeliestCategories(words, 1)[0]?.id,
        estimate: (summary) => estimateScore(summary, query, sent),
        threshold: () => SLACK * found.threshold(PLACES, sent),
      }
    },
  })
}
