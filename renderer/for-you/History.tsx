import type { ReactNode } from 'react'
import type { HistoryEntry } from '../../shared/api/recommend.ts'
import { itemKey, type LinkedItem } from '../../shared/items.ts'
import { useCircle } from '../circles/current-circle.ts'
import { FindSomething } from '../circles/FindSomething.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { PagedList, pagesOf } from '../components/lists/PagedList.tsx'
import { RowButton } from '../components/lists/Row.tsx'
import { attempt } from '../components/notify.ts'
import { plainText } from '../components/text/plain-text.ts'
import { timeAgo } from '../components/text/time.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { ItemRow } from '../items/ItemRow.tsx'

const NOT_SAVED = 'The change was not saved'
const STATES: Record<HistoryEntry['state'], string> = {
  listed: 'members can see it',
  used: 'not in the list that members see',
  old: 'too old to count',
  removed: 'removed from your history',
}

/** Takes a download out of the history and off the card, or puts it back. */
function ForgetButton({ item, undo }: { readonly item: LinkedItem; readonly undo: boolean }): ReactNode {
  const verb = undo ? 'Put back' : 'Remove'
  const change = (): void => attempt(NOT_SAVED, () => api.recommend.forget({ link: item.link, undo }))
  return (
    <RowButton label={`${verb} ${plainText(item.name)}`} onClick={change}>
      {verb}
    </RowButton>
  )
}

export function History(): ReactNode {
  const circle = useCircle().id
  return (
    <PagedList
      label="History"
      pages={pagesOf(queries.recommend.history, { circle })}
      keyOf={itemKey}
      empty={
        <EmptyState title="No history yet" actions={<FindSomething />}>
          What you download in this circle is listed here, unless you download it privately.
        </EmptyState>
      }
    >
      {(item) => (
        <ItemRow item={item} note={`${timeAgo(item.takenAt)} · ${STATES[item.state]}`}>
          <ForgetButton item={item} undo={item.state === 'removed'} />
        </ItemRow>
      )}
    </PagedList>
  )
}

export function Dismissed(): ReactNode {
  const circle = useCircle().id
  return (
    <PagedList
      label="Hidden"
      pages={pagesOf(queries.recommend.dismissed, { circle })}
      keyOf={itemKey}
      empty={
        <EmptyState title="Nothing is hidden">
          Choose “Not interested” on a suggestion, and it moves here.
        </EmptyState>
      }
    >
      {(item) => (
        <ItemRow item={item}>
          <RowButton
            label={`Bring back ${plainText(item.name)}`}
            onClick={() => attempt(NOT_SAVED, () => api.recommend.dismiss({ link: item.link, undo: true }))}
          >
            Bring back
          </RowButton>
        </ItemRow>
      )}
    </PagedList>
  )
}
