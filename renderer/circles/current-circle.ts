import { createContext, use } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'

export const CurrentCircle = createContext<CircleInfo | undefined>(undefined)

/** The circle on screen. Calls name it, so that they cannot land in one chosen elsewhere meanwhile. */
export function useCircle(): CircleInfo {
  const circle = use(CurrentCircle)
  if (circle === undefined) throw new Error('useCircle needs a CurrentCircle above it.')
  return circle
}
