import type { Item } from '../../../shared/items.ts'
import type { Core } from '../store/core.ts'
import type { PreferenceStore } from './preferences.ts'

/** Says in which circle something changed. */
interface Changing {
  on(event: 'changed', listener: (circle: number) => void): unknown
}

interface Shelf extends Changing {
  readonly view: {
    holds(circle: number, item: Item): boolean
    top(circle: number, limit: number): Item[]
    beside(circle: number, item: Item, limit: number): Item[]
    ancestors(circle: number, item: Item): Item[]
  }
}

interface Cart extends Changing {
  list(circle: number, limit: number): { item: Item; takenAt: number; sources?: string[] }[]
  has(circle: number, item: Item): boolean
}

/** What recommendations need of the rest of the engine. */
export interface RecommendParts {
  readonly core: Core
  readonly shelf: Shelf
  readonly cart: Cart
  readonly preferences: PreferenceStore
}
