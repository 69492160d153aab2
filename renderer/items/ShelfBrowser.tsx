import { Button, Text } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import { skipToken, useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { BrowsedEntry, ShelfOrder } from '../../shared/api/shelf.ts'
import { itemKey } from '../../shared/items.ts'
import { useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { SortButtons, useOrder, type Order } from '../components/lists/ListBar.tsx'
import { PagedList, pagesOf } from '../components/lists/PagedList.tsx'
import { useSelection } from '../components/lists/selection.ts'
import { Panel } from '../components/Page.tsx'
import { queries } from '../connection/queries.ts'
import { bulkActions } from './bulk-actions.tsx'
import { DownloadButton } from './download/DownloadButton.tsx'
import { FolderPath } from './FolderPath.tsx'
import { findTrail, type Step } from './folders.ts'
import { ItemRow } from './ItemRow.tsx'
import type { RowItem } from './row-item.ts'

const SORT_LABELS: Record<ShelfOrder, string> = { name: 'Name', size: 'Size', type: 'Type' }
const EMPTY_FOLDER = <EmptyState title="Nothing here">This folder holds no shared files.</EmptyState>

interface Props {
  /** Left out, it means the user's own shelf. */
  readonly peer?: string
  /** A folder, or just a name for the top of the shelf. */
  readonly start: RowItem | { readonly name: string; readonly id?: never }
  /** Shown when there is nothing at `start`. */
  readonly empty?: ReactNode
  readonly controls: (entry: BrowsedEntry) => ReactNode
}

function idsOf(trail: Step[]): string {
  return trail.map(({ folder }) => folder.id).join('.')
}

export function ShelfBrowser({ start, empty = EMPTY_FOLDER, ...props }: Props): ReactNode {
  const [params, setParams] = useParams()
  const [order, setOrder] = useOrder(SORT_LABELS)
  const [{ trail, startAt }, setOpened] = useState<{ trail: Step[]; startAt?: number }>({ trail: [] })
  // After a reload, Back or Forward, only the ids of the open folders are known.
  const ids = params.folder ?? ''
  const isKnown = idsOf(trail) === ids
  const top = { circle: useCircle().id, peer: props.peer, folder: start.id, ...order }
  const found = useQuery({
    queryKey: [...queries.shelf.browse.key(), 'trail', top, ids],
    queryFn: isKnown ? skipToken : () => findTrail(top, ids.split('.')),
    placeholderData: undefined,
  })
  if (!isKnown && found.data && idsOf(found.data) === ids) setOpened({ trail: found.data })
  const above = [start, ...trail.map(({ folder }) => folder)]
  const here = above.pop() ?? start
  const folder = here.id === undefined ? undefined : here

  function open(next: Step[], row?: number): void {
    setOpened({ trail: next, startAt: row })
    setParams({ ...params, folder: idsOf(next) }, 'push')
  }

  function goUpTo(depth: number): void {
    if (isKnown && depth >= 0) open(trail.slice(0, depth), trail[depth]?.index)
  }
  useHotkeys([['alt+ArrowUp', () => goUpTo(trail.length - 1)]], [])

  const gone = (left: Step[]): ReactNode => (
    <EmptyState
      title="This folder is no longer here"
      actions={<Button onClick={() => open(left)}>Go to the nearest folder</Button>}
    >
      It was moved, renamed or taken off the shelf.
    </EmptyState>
  )
  if (!isKnown)
    return (
      <Panel>
        <Answered answer={found}>{gone}</Answered>
      </Panel>
    )
  return (
    <Folder
      key={ids}
      {...props}
      folder={folder}
      order={order}
      startAt={startAt}
      empty={trail.length === 0 ? empty : EMPTY_FOLDER}
      onOpen={(step) => open([...trail, step], 0)}
    >
      <FolderPath above={above.map(({ name }) => name)} here={here.name} onGoUp={goUpTo} />
      <SortButtons labels={SORT_LABELS} order={order} onChange={setOrder} />
      {props.peer && folder && <DownloadButton item={folder} label="Download all" />}
    </Folder>
  )
}

interface FolderProps extends Omit<Props, 'start'> {
  readonly folder?: RowItem
  readonly order: Order<ShelfOrder>
  readonly startAt?: number
  readonly onOpen: (step: Step) => void
  /** The strip above the list. */
  readonly children: ReactNode
}

function PartialNote({ peer }: { readonly peer: string }): ReactNode {
  const { data } = useQuery(queries.shelf.isPartial.queryOptions({ input: { circle: useCircle().id, peer } }))
  return (
    data && (
      <Text role="status" size="sm" c="dimmed" px="md" pt="sm">
        This computer has only a part of this shelf. The rest shows while its owner is online.
      </Text>
    )
  )
}

function keyOf(entry: BrowsedEntry): string {
  return `${itemKey(entry)} ${entry.localPath ?? entry.path}`
}

function Folder({ peer, folder, order, startAt, empty, controls, onOpen, children }: FolderProps): ReactNode {
  const circle = useCircle()
  const pages = pagesOf(queries.shelf.browse, { circle: circle.id, peer, folder: folder?.id, ...order })
  const { load } = pages
  const actions = bulkActions({ circle, folder, isOwn: peer === undefined })
  const selection = useSelection({ load, keyOf, nameOf: ({ name }) => name, actions })

  return (
    <PagedList
      label="Files and folders"
      pages={pages}
      keyOf={keyOf}
      selection={selection}
      startAt={startAt}
      bar={children}
      header={peer && <PartialNote peer={peer} />}
      empty={empty}
    >
      {(entry, index) => (
        <ItemRow
          item={entry}
          place={{ load, index }}
          note={entry.origin === 'downloaded' && 'Downloaded'}
          onOpen={entry.kind === 'folder' ? () => onOpen({ folder: entry, index }) : undefined}
        >
          {controls(entry)}
        </ItemRow>
      )}
    </PagedList>
  )
}
