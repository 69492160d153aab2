import type { Subject } from '../../shared/api/common.ts'

type Listener = (changed: readonly Subject[] | 'everything') => void

const listeners = new Set<Listener>()

export const announce: Listener = (changed) => {
  for (const listener of listeners) listener(changed)
}

/** Returns how to stop listening. */
export function onChange(listener: Listener): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}
