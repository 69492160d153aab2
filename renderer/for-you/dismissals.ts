import { useState } from 'react'
import type { Recommendation } from '../../shared/api/recommend.ts'
import { itemKey } from '../../shared/items.ts'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'

export const suggestionKey = (item: Recommendation): string =>
  item.work?.key ?? `${itemKey(item)} ${item.title}`

/** "Not interested" in a suggestion, or in all of its artist or genre. */
export interface Dismissal {
  readonly item: Recommendation
  readonly kind: 'item' | 'creator' | 'genre'
  readonly name: string
}

export interface Dismissals {
  /** The one made on this visit that covers the suggestion. */
  readonly of: (item: Recommendation) => Dismissal | undefined
  readonly set: (dismissal: Dismissal, undo: boolean) => void
  /** The key of the suggestion that was last brought back, which takes the focus from its Undo button. */
  readonly restored: string | undefined
}

export function useDismissals(circle: string): Dismissals {
  const [made, setMade] = useState<Dismissal[]>([])
  const [restored, setRestored] = useState<string>()
  const covers = (item: Recommendation, { kind, name, item: chosen }: Dismissal): boolean =>
    suggestionKey(chosen) === suggestionKey(item) ||
    (kind === 'creator' && item.creator === name) ||
    (kind === 'genre' && item.genres.includes(name))
  return {
    restored,
    of: (item) => made.find((dismissal) => covers(item, dismissal)),
    set(dismissal, undo) {
      const { kind, name, item } = dismissal
      attempt(undo ? 'It was not brought back' : 'It was not hidden', async () => {
        await (kind === 'item'
          ? api.recommend.dismiss({ link: item.link, undo })
          : api.recommend.dismissAll({ circle, kind, name, undo }))
        setMade((others) => (undo ? others.filter((other) => other !== dismissal) : [...others, dismissal]))
        setRestored(undo ? suggestionKey(item) : undefined)
      })
    },
  }
}
