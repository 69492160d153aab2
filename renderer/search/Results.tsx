import { memo, useState, type ReactNode } from 'react'
import type { SearchResults } from '../../shared/api/search.ts'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { heldRowsOf, rowsOf } from './result-rows.ts'
import { ResultLine } from './ResultLine.tsx'

/** For a title, a passage or facts, and who has it. */
const ROW_HEIGHT = 74

interface Props {
  readonly results: SearchResults
  /** It changes when the user asks for other results, which then take their proper places at once. */
  readonly request: string
  /** The folders that show all their matches, one on each line. */
  readonly unfolded?: string
  readonly onUnfold: (unfolded: string) => void
}

/** Not drawn again for each key that is typed, which would hold up the search that the key starts. */
export const Results = memo(({ results, request, unfolded = '', onUnfold }: Props): ReactNode => {
  // What was shown when the pointer came. Its rows keep their places until the pointer leaves.
  const [held, setHeld] = useState<{ request: string; results: SearchResults }>()
  const isHeld = held?.request === request
  const folders = new Set(unfolded.split('\n'))
  return (
    <div
      style={{ display: 'contents' }}
      onPointerMove={() => isHeld || setHeld({ request, results })}
      onPointerLeave={() => setHeld(undefined)}
    >
      <VirtualList
        label="Results"
        rows={isHeld ? heldRowsOf(held.results, results, folders) : rowsOf(results, folders)}
        rowHeight={ROW_HEIGHT}
        keyOf={({ key }) => key}
      >
        {(row) => <ResultLine row={row} unfold={(folder) => onUnfold(`${unfolded}\n${folder}`)} />}
      </VirtualList>
    </div>
  )
})
