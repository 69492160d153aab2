import { Group, Loader, SegmentedControl, Stack, Text } from '@mantine/core'
import { IconArrowLeft } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { Suspense, useRef, useState, type ReactNode } from 'react'
import type { Buddies, Buddy } from '../../shared/api/recommend.ts'
import { itemKey, type LinkedItem } from '../../shared/items.ts'
import { Answered, Waiting } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { FileIcon } from '../components/icons/FileIcon.tsx'
import { lazyView } from '../components/lazy-view.tsx'
import { Row } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { Panel } from '../components/Page.tsx'
import { FileName, Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { describeItem } from '../items/row-item.ts'
import { joinFacts } from '../library/wording.ts'

const BuddyGraph = lazyView(async () => (await import('./BuddyGraph.tsx')).BuddyGraph)

type View = 'List' | 'Graph'

/** An item's buddy table, from which one can walk on to the tables of its buddies. */
export function TakenWith({ start }: { readonly start: LinkedItem }): ReactNode {
  const [trail, setTrail] = useState<Buddy[]>([])
  const [view, setView] = useState<View>('List')
  const header = useRef<HTMLDivElement>(null)
  const buddy = trail.at(-1)
  const item = buddy ?? start

  // The clicked row is removed, so the focus moves to the header.
  function walk(next: Buddy[]): void {
    setTrail(next)
    header.current?.focus()
  }

  return (
    <Stack gap="sm">
      <Group ref={header} tabIndex={-1} gap="sm">
        {buddy && <IconButton icon={IconArrowLeft} label="Back" onClick={() => walk(trail.slice(0, -1))} />}
        <FileIcon item={item} />
        <Text component="div" fw={600} miw={0} flex="1 1 10rem" aria-live="polite">
          <FileName>{item.name}</FileName>
        </Text>
        {buddy && <DownloadButton item={buddy} />}
        <SegmentedControl<View>
          aria-label="View"
          flex="none"
          value={view}
          onChange={setView}
          data={['List', 'Graph']}
        />
      </Group>
      <Table key={item.link} item={item} view={view} onOpen={(next) => walk([...trail, next])} />
    </Stack>
  )
}

interface TableProps {
  readonly item: LinkedItem
  readonly view: View
  readonly onOpen: (buddy: Buddy) => void
}

function Table({ item, view, onOpen }: TableProps): ReactNode {
  const { link } = item
  const sync = useQuery({
    queryKey: ['buddies from the circle', link],
    queryFn: () => api.recommend.refreshBuddies({ link }).then(() => true),
  })
  const isSyncing = sync.isPending
  const answer = useQuery({
    queryKey: [...queries.recommend.buddies.key({ input: { link } }), isSyncing],
    queryFn: () => api.recommend.buddies({ link }),
  })

  function show(table: Buddies): ReactNode {
    if (table.buddies.length > 0 && view === 'List')
      return <BuddyList buddies={table.buddies} onOpen={onOpen} />
    if (table.buddies.length > 0) return <BuddyGraph table={table} onOpen={onOpen} />
    if (isSyncing) return <Waiting />
    return (
      <EmptyState title="Nothing yet">
        Once another member has this and something else of its kind, the other thing shows up here.
      </EmptyState>
    )
  }

  const isFolderAround =
    answer.data && !answer.data.item.workKind && itemKey(answer.data.item) !== itemKey(item)
  return (
    <>
      <ErrorNote error={sync.error?.message} />
      <Panel height="min(480px, 100vh - 250px)">
        <Suspense fallback={<Waiting />}>
          <Answered answer={answer}>{show}</Answered>
        </Suspense>
      </Panel>
      <Group gap="xs" wrap="nowrap" justify="space-between">
        <Text size="xs" c="dimmed">
          {isFolderAround && `Members took the whole folder “${plainText(answer.data.item.name)}”. `}
          {view === 'Graph' && 'Arrows lead to what is most often taken with an item. '}
          Choose one to go on from there.
        </Text>
        {isSyncing && <Loader size={14} role="status" aria-label="Asking the circle" />}
      </Group>
    </>
  )
}

function BuddyList({ buddies, onOpen }: Pick<Buddies, 'buddies'> & Pick<TableProps, 'onOpen'>): ReactNode {
  return (
    <VirtualList label="Taken with this" holdsStill rows={buddies} keyOf={({ link }) => link}>
      {(buddy) => (
        <Row
          icon={<FileIcon item={buddy} />}
          title={
            buddy.workKind ? (
              <Name>{joinFacts(buddy.title, buddy.creator)}</Name>
            ) : (
              <FileName>{buddy.name}</FileName>
            )
          }
          detail={[
            describeItem(buddy),
            buddy.together === 1 ? '1 member has both' : `${buddy.together} members have both`,
            ...(buddy.available || buddy.have ? [] : ['nobody who has it is online']),
          ].join(' · ')}
          open={{ label: `Taken with ${plainText(buddy.name)}`, run: () => onOpen(buddy) }}
        >
          <DownloadButton item={buddy} />
        </Row>
      )}
    </VirtualList>
  )
}
