import type { ReactNode } from 'react'
import type { Hidden, HistoryEntry } from '../../shared/api/recommend.ts'
import { itemKey, type LinkedItem } from '../../shared/items.ts'
import { useCircle } from '../circles/current-circle.ts'
import { FindSomething } from '../circles/FindSomething.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { PagedList, pagesOf } from '../components/lists/PagedList.tsx'
import { Row, RowButton } from '../components/lists/Row.tsx'
import { attempt } from '../components/notify.ts'
import { plainText } from '../components/text/plain-text.ts'
import { timeAgo } from '../components/text/time.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { ItemRow } from '../items/ItemRow.tsx'
import { IconTagOff, IconUserOff } from '@tabler/icons-react'
import { IconTile } from '../components/icons/Tile.tsx'
import { Name } from '../components/text/Name.tsx'

const NOT_SAVED = 'The change was not saved'
const STATES: Record<HistoryEntry['state'], string> = {
  listed: 'members can see it',
  used: 'not in the list that members see',
  old: 'too old to count',
  played: 'played, which only this computer knows',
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
      keyOf={(item) => `${itemKey(item)} ${item.state === 'played' && item.title}`}
      empty={
        <EmptyState title="No history yet" actions={<FindSomething />}>
          What you download in this circle is listed here, unless you download it privately.
        </EmptyState>
      }
    >
      {(item) => (
        <ItemRow
          item={item}
          title={item.workKind ? item.title : undefined}
          note={`${timeAgo(item.takenAt)} · ${STATES[item.state]}`}
        >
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
      keyOf={(one) => ('link' in one ? one.link : `${one.kind} ${one.name}`)}
      empty={
        <EmptyState title="Nothing is hidden">
          Choose “Not interested” on a suggestion, and it moves here.
        </EmptyState>
      }
    >
      {(one) => <HiddenRow circle={circle} one={one} />}
    </PagedList>
  )
}

function HiddenRow({ circle, one }: { readonly circle: string; readonly one: Hidden }): ReactNode {
  const bringBack = (): Promise<void> =>
    'link' in one
      ? api.recommend.dismiss({ link: one.link, undo: true })
      : api.recommend.dismissAll({ circle, ...one, undo: true })
  const button = (
    <RowButton
      label={`Bring back ${plainText('link' in one ? one.title : one.name)}`}
      onClick={() => attempt(NOT_SAVED, bringBack)}
    >
      Bring back
    </RowButton>
  )
  if ('link' in one)
    return (
      <ItemRow
        item={one}
        title={one.workKind ? one.title : undefined}
        note={one.creator && <Name>{one.creator}</Name>}
      >
        {button}
      </ItemRow>
    )
  const [icon, detail] =
    one.kind === 'genre'
      ? [IconTagOff, 'Everything of this genre']
      : [IconUserOff, 'Everything by this artist or author, or of this series']
  return (
    <Row icon={<IconTile icon={icon} hue={30} size={36} />} title={<Name>{one.name}</Name>} detail={detail}>
      {button}
    </Row>
  )
}
