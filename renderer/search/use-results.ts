import { skipToken, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import type { SearchResults } from '../../shared/api/search.ts'
import { looksLikeLink } from '../../shared/link-text.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import type { Ranking } from './TopicChoice.tsx'

export interface CircleSearch {
  readonly results?: SearchResults
  readonly finished: boolean
}

interface Typed {
  readonly query: string
  readonly results: SearchResults
  /** The keys of the hits that this query has found at any time. */
  readonly everFound: string[]
}

interface Shown {
  readonly results?: SearchResults
  /** The query that `results` are for. While keys are typed it lags. */
  readonly query?: string
  readonly remote?: CircleSearch
  readonly error?: string
  readonly askAgain: () => void
}

/** Members are asked only by the user, so what changes after they answered comes from the catalogue. */
function withChanges(answered: SearchResults, { results, everFound }: Typed): SearchResults {
  const [before, now] = [answered, results].map(({ hits }) => new Set(hits.map(({ key }) => key)))
  const gone = new Set(results.isCut ? [] : everFound.filter((key) => !now!.has(key)))
  // A typed search may have taken for a typo a word that members' documents have.
  const added =
    results.correction && !answered.correction ? [] : results.hits.filter(({ key }) => !before!.has(key))
  return { ...answered, hits: [...answered.hits.filter(({ key }) => !gone.has(key)), ...added] }
}

/** What is known here of a query, and with `further` what the circle answers. */
export function useResults(
  circle: string,
  query: string,
  ranking: Ranking,
  further: number | undefined,
): Shown {
  const input = { circle, query, ...ranking }
  const local = useQuery({
    queryKey: queries.search.local.key({ input }),
    async queryFn({ client, queryKey }): Promise<Typed | null> {
      if (query === '' || looksLikeLink(query)) {
        await api.search.warmUp({ circle })
        return null
      }
      const results = await api.search.local(input)
      const before = client.getQueryData<Typed>(queryKey)?.everFound ?? []
      return { query, results, everFound: [...new Set([...before, ...results.hits.map(({ key }) => key)])] }
    },
  })
  const asked = useQuery(
    queries.search.circle.experimental_liveOptions({
      input: further === undefined ? skipToken : { ...input, further },
      placeholderData: undefined,
    }),
  )
  const answered = further === undefined ? undefined : asked.data
  const later = !local.isPlaceholderData && local.dataUpdatedAt > asked.dataUpdatedAt ? local.data : undefined
  const current = useMemo(
    () => (answered && later ? withChanges(answered, later) : answered),
    [answered, later],
  )
  const error = (asked.error ?? local.error)?.message
  return {
    results: query && error === undefined ? (current ?? local.data?.results) : undefined,
    query: answered ? query : local.data?.query,
    remote: further === undefined ? undefined : { results: answered, finished: !asked.isFetching },
    error,
    askAgain: () => void asked.refetch(),
  }
}
