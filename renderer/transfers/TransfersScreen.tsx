import { Button, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Download, DownloadSummary } from '../../shared/api/downloads.ts'
import { formatBytes } from '../../shared/format.ts'
import { useCircle } from '../circles/current-circle.ts'
import { FindSomething } from '../circles/FindSomething.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { askToConfirm } from '../components/forms/dialog.tsx'
import { SortButtons, useOrder } from '../components/lists/ListBar.tsx'
import { PagedList, pagesOf } from '../components/lists/PagedList.tsx'
import { useSelection } from '../components/lists/selection.ts'
import { Page } from '../components/Page.tsx'
import { Tabs, useTab } from '../components/Tabs.tsx'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { bulkActions, removeChosen } from './download-actions.tsx'
import { DownloadRow } from './DownloadRow.tsx'
import classes from './Transfers.module.css'
import { Uploads } from './Uploads.tsx'
import { Following, needsUser, useFollows } from '../following/Following.tsx'

const SHOWN = {
  all: { label: 'All', heading: 'All downloads', empty: 'No downloads yet' },
  unfinished: { label: 'Under way', heading: 'Downloads under way', empty: 'Nothing is under way' },
  done: { label: 'Finished', heading: 'Finished downloads', empty: 'Nothing has finished' },
}
type Show = keyof typeof SHOWN
const TABS = { ...SHOWN, following: { label: 'Following' } }

const SORT_LABELS = { queue: 'Queue', name: 'Name', size: 'Size' }

function useSummary(): DownloadSummary | undefined {
  const circle = useCircle().id
  return useQuery(queries.downloads.summary.queryOptions({ input: { circle } })).data
}

export function TransfersBadge(): ReactNode {
  const follows = useFollows().data?.filter(needsUser).length ?? 0
  return (useSummary()?.unfinished ?? 0) + follows || null
}

function describe(summary: DownloadSummary | undefined): string {
  if (!summary?.unfinished) return 'What you download, and what members take.'
  const { unfinished, done, bytesPerSecond } = summary
  const speed = bytesPerSecond > 0 ? ` at ${formatBytes(bytesPerSecond)}/s` : ''
  return `${unfinished.toLocaleString('en')} under way${speed}, ${done.toLocaleString('en')} finished.`
}

function confirmClear(circle: string): void {
  askToConfirm({
    title: 'Clear finished downloads?',
    body: (
      <Text>They leave this list. The files stay on your disk and your shelf, and still shape For you.</Text>
    ),
    confirm: 'Clear',
    onConfirm: () => api.downloads.clear({ circle }),
  })
}

export function TransfersScreen(): ReactNode {
  const circle = useCircle().id
  const summary = useSummary()
  const show = useTab(TABS)
  const waiting = useFollows().data?.filter(needsUser).length

  return (
    <Page
      title="Transfers"
      subtitle={describe(summary)}
      actions={
        <>
          <Tabs tabs={waiting ? { ...TABS, following: { label: `Following (${waiting})` } } : TABS} />
          <Button variant="default" disabled={!summary?.done} onClick={() => confirmClear(circle)}>
            Clear finished
          </Button>
        </>
      }
    >
      <div className={classes.lists}>
        {show === 'following' ? <Following /> : <Downloads key={show} show={show} />}
        <Uploads />
      </div>
    </Page>
  )
}

function keyOf({ number }: Download): number {
  return number
}

function Downloads({ show }: { readonly show: Show }): ReactNode {
  const circle = useCircle().id
  const [order, setOrder] = useOrder(SORT_LABELS)
  const pages = pagesOf(queries.downloads.list, { circle, show, ...order })
  const selection = useSelection({
    load: pages.load,
    keyOf,
    nameOf: ({ name }) => name,
    actions: show === 'done' ? [removeChosen] : bulkActions,
  })
  return (
    <PagedList
      label="Downloads"
      pages={pages}
      keyOf={keyOf}
      selection={selection}
      bar={
        <>
          <Text fw={600} truncate>
            {SHOWN[show].heading}
          </Text>
          <SortButtons labels={SORT_LABELS} order={order} onChange={setOrder} />
        </>
      }
      empty={
        <EmptyState title={SHOWN[show].empty} actions={<FindSomething />}>
          Find something in the library, or paste a link that you were sent.
        </EmptyState>
      }
    >
      {(download) => <DownloadRow download={download} />}
    </PagedList>
  )
}
