import { Button } from '@mantine/core'
import type { ReactNode } from 'react'
import { useCircle } from '../circles/current-circle.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { LocateButton } from '../items/open-elsewhere.tsx'
import { diskPathOf, type RowItem } from '../items/row-item.ts'

interface Props {
  readonly item: RowItem
  readonly why: string
  readonly retry: () => unknown
}

/** A file on this disk may open in another program. One of a member's may come on another try. */
export function Unreadable({ item, why, retry }: Props): ReactNode {
  const circle = useCircle()
  const again = (
    <Button variant="default" onClick={() => retry()}>
      Try again
    </Button>
  )
  return (
    <EmptyState
      title="This could not be shown"
      actions={diskPathOf(item) ? <LocateButton item={item} circle={circle} /> : again}
    >
      <span role="alert">{plainText(why)}</span>
    </EmptyState>
  )
}
