import { useEffect, useState } from 'react'
import type { SearchResults } from '../../shared/api/search.ts'
import { messageOf } from '../../shared/errors.ts'
import { api } from '../connection/client.ts'
import type { Ranking } from './TopicChoice.tsx'

export interface CircleSearch {
  readonly results?: SearchResults
  readonly error?: string
  readonly finished: boolean
}

/** One press of Enter. A new object asks again, even with the same words. */
export interface Question extends Ranking {
  readonly circle: string
  readonly query: string
  readonly further: number
}

/** Follows the answers to a question as they come in, and gives up on it when it is replaced. */
export function useCircleSearch(question: Question | undefined): CircleSearch | undefined {
  const [progress, setProgress] = useState<CircleSearch & { readonly question: Question }>()

  useEffect(() => {
    if (question === undefined) return undefined
    const controller = new AbortController()
    const { signal } = controller

    async function follow(asked: Question): Promise<void> {
      let results: SearchResults | undefined
      function report(state: Omit<CircleSearch, 'results'>): void {
        if (!signal.aborted) setProgress({ question: asked, results, ...state })
      }
      try {
        for await (results of await api.search.circle(asked, { signal })) report({ finished: false })
        report({ finished: true })
      } catch (error) {
        report({ finished: true, error: messageOf(error) })
      }
    }

    void follow(question)
    return () => controller.abort()
  }, [question])

  if (question === undefined) return undefined
  return progress?.question === question ? progress : { finished: false }
}
