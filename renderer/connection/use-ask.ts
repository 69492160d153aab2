import { useEffect, useEffectEvent, useState } from 'react'
import type { Subject } from '../../shared/api/common.ts'
import { messageOf } from '../../shared/errors.ts'
import { onChange } from './changes.ts'

export interface Answer<Data> {
  /** The latest answer. It stays while the next is awaited, and when asking again fails. */
  readonly data?: Data
  readonly error?: string
  readonly retry: () => void
}

/**
 * Asks, and asks again when one of `subjects` changes or the engine comes back.
 * `question` stands for whatever else `ask` depends on.
 */
export function useAsk<Data>(
  ask: () => Promise<Data>,
  subjects: readonly Subject[],
  question: string | number = '',
): Answer<Data> {
  const [answer, setAnswer] = useState<Omit<Answer<Data>, 'retry'>>({})
  const [retries, setRetries] = useState(0)
  const askNow = useEffectEvent(ask)
  const matters = useEffectEvent((subject: Subject) => subjects.includes(subject))

  useEffect(() => {
    const state = { wanted: true, asking: false, outdated: false }

    // One call at a time, so that answers keep their order and a burst of changes costs one more call.
    async function refresh(): Promise<void> {
      state.outdated = true
      if (state.asking) return
      state.asking = true
      while (state.outdated && state.wanted) {
        state.outdated = false
        try {
          const data = await askNow()
          if (state.wanted) setAnswer({ data })
        } catch (error) {
          if (state.wanted) setAnswer(({ data }) => ({ data, error: messageOf(error) }))
        }
      }
      state.asking = false
    }

    void refresh()
    const stopListening = onChange((changed) => {
      if (changed === 'everything' || changed.some(matters)) void refresh()
    })
    return () => {
      state.wanted = false
      stopListening()
    }
  }, [question, retries])

  return { ...answer, retry: () => setRetries(retries + 1) }
}
