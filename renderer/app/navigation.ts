import type { Icon } from '@tabler/icons-react'
import { useSyncExternalStore, type ComponentType } from 'react'

/** An entry of the sidebar and what it opens. `screens.ts` lists them. */
export interface Screen {
  /** The first part of its address, as in `#/shelf`. */
  readonly id: string
  readonly label: string
  readonly icon: Icon
  readonly View: ComponentType
  /** Drawn after the label, such as a count. */
  readonly Badge?: ComponentType
}

export function hrefOf(...parts: string[]): string {
  return `#/${parts.join('/')}`
}

export function goTo(...parts: string[]): void {
  location.hash = hrefOf(...parts)
}

function onNavigation(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

/** The screen's id, then whatever that screen put after it. Kept in the URL, so reload and Back work. */
export function useRoute(): string[] {
  return useSyncExternalStore(onNavigation, () => location.hash)
    .split('/')
    .slice(1)
}
