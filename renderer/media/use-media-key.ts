import { useEffect } from 'react'

/** Lets the keyboard's and the headphones' own keys step through the songs. */
export function useMediaKey(action: 'previoustrack' | 'nexttrack', step: (() => void) | undefined): void {
  useEffect(() => {
    navigator.mediaSession.setActionHandler(action, step ?? null)
    return () => navigator.mediaSession.setActionHandler(action, null)
  }, [action, step])
}
