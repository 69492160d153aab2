import { Suspense, type ReactNode } from 'react'
import { lazyView } from '../components/lazy-view.tsx'
import type { Shares } from './ShareArea.tsx'

// The chart library takes longer to load than all the rest of a screen.
const ShareArea = lazyView(async () => (await import('./ShareArea.tsx')).ShareArea)

interface Props extends Shares {
  /** What the chart says, for someone who cannot see it. */
  readonly description: string
  readonly height: number | string
}

/** A share from 0 to 100%, against a count. */
export function ShareChart({ description, height, ...shares }: Props): ReactNode {
  return (
    <div role="img" aria-label={description} style={{ height }}>
      <Suspense>
        <ShareArea {...shares} />
      </Suspense>
    </div>
  )
}
