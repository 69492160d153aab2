import { UserError } from '../../../shared/errors.ts'
import { holdsPartOfLink } from '../../../shared/link-text.ts'
import type { Verdict } from '../filter/index.ts'
import { wordsOf } from '../lib/words.ts'
import type { Circle } from '../network/index.ts'
import { isNamed, type NamedTopic } from './page-search.ts'
import { parseQuery } from './parse-query.ts'
import type { SearchParts } from './parts.ts'
import { problemOf, wantsItems, wantsPages, type Query } from './query.ts'

/** Of the members that one `from:` names, those who were seen last. */
const MAX_NAMED = 24

export interface SearchInput {
  readonly query: string
  readonly topic?: number | string
  readonly hideIrrelevant: boolean
}

/** The user's filter, as one search applies it. */
interface TopicFilter {
  judge(texts: string[]): Promise<Verdict[]>
  readonly hides: boolean
}

export interface Plan {
  /** As members are asked it. */
  readonly query: Query
  /** The only members to search, among whom the user may be. */
  readonly from: string[] | null
  /** Why nothing can match. */
  readonly problem: string | null
  /** The user's topics whose pages are searched. */
  readonly topics: NamedTopic[]
  /** Leaves out older pages. */
  readonly keptSince?: number
  readonly topicFilter?: TopicFilter
}

/** Those with that very name, or else those with a word in theirs that starts so. */
function membersNamed(circle: Circle, ownName: string, typed: string): string[] {
  const wanted = wordsOf(typed)
  if (wanted === 'me') return [circle.peerId]
  const all = [{ peerId: circle.peerId, name: ownName }, ...circle.members.list()].map(
    ({ peerId, name }) => ({
      peerId,
      words: wordsOf(name),
      isExact: peerId === typed || name === typed || (wanted !== '' && wordsOf(name) === wanted),
    }),
  )
  const exact = all.filter(({ isExact }) => isExact)
  const named =
    exact.length > 0 || wanted === '' ? exact : all.filter(({ words }) => ` ${words}`.includes(` ${wanted}`))
  return named.slice(0, MAX_NAMED).map(({ peerId }) => peerId)
}

/** A `topic:` that names one of the user's own is applied here, by its filter, and so its name never leaves. */
export function planOf({ core, filter }: SearchParts, circle: Circle, input: SearchInput): Plan {
  // Members would see it, and an invite holds a circle's secret.
  if (holdsPartOfLink(input.query))
    throw new UserError(
      'This looks like a link or a piece of one, so it is not searched for. Copy the whole link and paste it.',
    )
  const { from: member, ...typed } = parseQuery(input.query)
  const from = member === null ? null : membersNamed(circle, core.settings.current.name, member)
  const isMemberAlone =
    from !== null &&
    typed.types.length === 0 &&
    !wantsItems(typed) &&
    !wantsPages(typed) &&
    !typed.site &&
    !typed.topic
  const all = filter.topics.all().map(({ id, name }) => ({ topic: id, name }))
  const own = typed.topic === null ? undefined : all.find(({ name }) => isNamed(name, typed.topic))
  const judging = own?.topic ?? (input.topic === undefined ? undefined : filter.topics.get(input.topic).id)
  const hides = own !== undefined || input.hideIrrelevant
  const query = own
    ? { ...typed, topic: null, types: ['page'] }
    : isMemberAlone
      ? { ...typed, types: ['file', 'folder'] }
      : typed
  return {
    query,
    from,
    problem: from?.length === 0 ? `Nobody in this circle is called "${member}".` : problemOf(query),
    topics: own ? [own] : all,
    topicFilter:
      judging === undefined ? undefined : { hides, judge: (texts) => filter.judge(judging, texts) },
  }
}
