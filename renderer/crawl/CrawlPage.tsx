import { Anchor, Button, Group } from '@mantine/core'
import { IconAdjustments, IconBan, IconDownload } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { CrawlStatus } from '../../shared/api/crawl.ts'
import { plural } from '../../shared/format.ts'
import { MAX_COUNTED, type ExportFormat } from '../../shared/options/crawl.ts'
import { hrefOf } from '../app/address.ts'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { attempt, notify } from '../components/notify.ts'
import { Page } from '../components/Page.tsx'
import { MenuButton } from '../components/popup-menu.tsx'
import { Tabs, useTab } from '../components/Tabs.tsx'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { showBlocked } from './blocking.tsx'
import type { TopicCrawl } from './topic-crawl.ts'
import { editQuota } from './quota.tsx'
import { RunButton } from './RunButton.tsx'
import { startCrawl } from './start.tsx'
import { Activity } from './tabs/Activity.tsx'
import { Files } from './tabs/Files.tsx'
import { Hubs } from './tabs/Hubs.tsx'
import { KeptPages } from './tabs/KeptPages.tsx'
import { Skipped } from './tabs/Skipped.tsx'
import { isActive, describeStatus } from './wording.ts'

const TABS = {
  activity: { label: 'Activity', View: Activity },
  pages: { label: 'Kept pages', View: KeptPages },
  hubs: { label: 'Hubs', View: Hubs },
  files: { label: 'Files', View: Files },
  skipped: { label: 'Skipped', View: Skipped },
}
const EXPORTS: [ExportFormat, string][] = [
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
  ['bookmarks', 'bookmarks'],
]

function exportPages(topic: number, format: ExportFormat): void {
  attempt('Nothing was exported', async () => {
    const { path, pages } = await api.crawl.export({ topic, format })
    notify(`Exported ${plural(pages, 'page')}`, `Saved as ${path}`)
  })
}

function Trouble({ state, cause, note }: CrawlStatus): ReactNode {
  if (note === null) return null
  const askForSpace = (): void => attempt('That did not work', () => api.crawl.storage().then(editQuota))
  return (
    <Group wrap="nowrap" gap="xs">
      <div style={{ flex: 1 }}>
        <ErrorNote
          error={
            state === 'offline'
              ? `${note} Check your connection and the start pages. The crawl goes on by itself when a site answers.`
              : note
          }
        />
      </div>
      {cause === 'quota' && <Button onClick={askForSpace}>Allow more space</Button>}
    </Group>
  )
}

export function CrawlPage({ topic, status }: TopicCrawl): ReactNode {
  const { id } = topic
  const totals = useQuery(queries.crawl.totals.queryOptions({ input: { topic: id } })).data
  const { View } = TABS[useTab(TABS)]
  const fresh = totals?.newPages ? ` ${plural(totals.newPages, 'new page')} to read.` : ''
  const waiting = totals && isActive(status) ? totals.waiting : 0
  const menu = [
    {
      label: 'Change start pages or limits…',
      icon: IconAdjustments,
      run: () => startCrawl({ topic, status }),
    },
    ...EXPORTS.map(([format, name]) => ({
      label: `Export as ${name}`,
      icon: IconDownload,
      run: () => exportPages(id, format),
    })),
    { label: 'Blocked sites…', icon: IconBan, run: () => showBlocked(id) },
  ]
  return (
    <Page
      title={<Name>{topic.name}</Name>}
      subtitle={
        <>
          <Anchor href={hrefOf('crawl')} inherit underline="always">
            All crawls
          </Anchor>{' '}
          · {describeStatus(status, totals?.pages)}
          {waiting > 0 && ` ${waiting === MAX_COUNTED ? 'Over ' : ''}${plural(waiting, 'link')} in line.`}
          {fresh}
        </>
      }
      actions={
        <>
          <RunButton topic={topic} status={status} />
          <MenuButton label="More for this crawl" entries={() => menu} />
        </>
      }
    >
      <Group justify="space-between" mt={-6}>
        <Tabs tabs={TABS} />
        <Anchor href={hrefOf('topics', String(id))} size="sm" underline="always">
          {topic.waiting > 0 ? 'Label unsure pages' : 'Open the topic'}
        </Anchor>
      </Group>
      <Trouble {...status} />
      <View topic={topic} status={status} />
    </Page>
  )
}
