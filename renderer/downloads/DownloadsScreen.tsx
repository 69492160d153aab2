import { SegmentedControl } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import type { DownloadSummary } from '../../shared/api/downloads.ts'
import { formatBytes } from '../../shared/format.ts'
import type { Screen } from '../app/navigation.ts'
import { useCircle } from '../circles/current-circle.ts'
import { FindSomething } from '../circles/FindSomething.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { PagedList } from '../components/PagedList.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { DownloadRow } from './DownloadRow.tsx'

export const downloadsScreen: Screen = {
  id: 'downloads',
  label: 'Downloads',
  icon: IconDownload,
  View: Downloads,
  Badge: UnfinishedCount,
}

type Show = 'all' | 'unfinished' | 'done'

const EMPTY_TITLES: Record<Show, string> = {
  all: 'No downloads yet',
  unfinished: 'Nothing is under way',
  done: 'Your cart is empty',
}

function useSummary(): DownloadSummary | undefined {
  const circle = useCircle().id
  return useAsk(() => api.downloads.summary({ circle }), ['downloads']).data
}

function UnfinishedCount(): ReactNode {
  return useSummary()?.unfinished || null
}

function describe({ unfinished, done, bytesPerSecond }: DownloadSummary): string {
  const speed = bytesPerSecond > 0 ? ` at ${formatBytes(bytesPerSecond)}/s` : ''
  return `${unfinished.toLocaleString('en')} under way${speed}, ${done.toLocaleString('en')} in your cart.`
}

function Downloads(): ReactNode {
  const circle = useCircle().id
  const summary = useSummary()
  const [show, setShow] = useState<Show>('all')

  return (
    <Page
      title="Downloads"
      subtitle={<>Finished downloads are your cart, which shapes For you. {summary && describe(summary)}</>}
      actions={
        <SegmentedControl<Show>
          aria-label="Show"
          value={show}
          onChange={setShow}
          data={[
            { value: 'all', label: 'All' },
            { value: 'unfinished', label: 'Under way' },
            { value: 'done', label: 'Cart' },
          ]}
        />
      }
    >
      <Panel>
        <PagedList
          key={show}
          label="Downloads"
          load={(page) => api.downloads.list({ circle, show, ...page })}
          subjects={['downloads']}
          keyOf={({ number }) => number}
          empty={
            <EmptyState title={EMPTY_TITLES[show]} actions={<FindSomething />}>
              Find something on a member’s shelf, or paste a link that you were sent.
            </EmptyState>
          }
        >
          {(download) => <DownloadRow download={download} />}
        </PagedList>
      </Panel>
    </Page>
  )
}
