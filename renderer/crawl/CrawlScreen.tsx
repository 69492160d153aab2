import { Badge, Button } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { formatBytes } from '../../shared/format.ts'
import { goTo, useRoute } from '../app/address.ts'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { Initial } from '../components/icons/Tile.tsx'
import { Row } from '../components/lists/Row.tsx'
import { VirtualList } from '../components/lists/VirtualList.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { openTopicForm } from '../topics/topic-form.tsx'
import { CrawlPage } from './CrawlPage.tsx'
import { editQuota } from './quota.tsx'
import { RunButton } from './RunButton.tsx'
import type { TopicCrawl } from './topic-crawl.ts'
import { describeStatus } from './wording.ts'

function CrawlRow({ topic, status }: TopicCrawl): ReactNode {
  const { pages, newPages = 0 } =
    useQuery(queries.crawl.totals.queryOptions({ input: { topic: topic.id } })).data ?? {}
  return (
    <Row
      icon={<Initial id={topic.name} name={topic.name} />}
      title={<Name>{topic.name}</Name>}
      detail={plainText(`${describeStatus(status, pages)} ${status.note ?? ''}`)}
      open={{ label: `Open ${plainText(topic.name)}`, run: () => goTo('crawl', String(topic.id)) }}
    >
      {newPages > 0 && <Badge>{newPages.toLocaleString('en')} new</Badge>}
      <RunButton topic={topic} status={status} isSmall />
    </Row>
  )
}

function Overview({ crawls }: { readonly crawls: TopicCrawl[] }): ReactNode {
  const storage = useQuery(queries.crawl.storage.queryOptions()).data
  return (
    <Page
      title="Crawl"
      subtitle="Follows links from your start pages, and keeps what fits a topic to read offline."
      actions={
        storage && (
          <Button variant="default" onClick={() => editQuota(storage)}>
            Space: {formatBytes(storage.usedBytes)} of {formatBytes(storage.quotaBytes)}
          </Button>
        )
      }
    >
      <Panel>
        {crawls.length === 0 ? (
          <EmptyState
            title="A crawl needs a topic"
            actions={<Button onClick={() => openTopicForm()}>Create a topic</Button>}
          >
            Say what you want to read about, and then come back here to collect pages on it.
          </EmptyState>
        ) : (
          <VirtualList label="Crawls" holdsStill rows={crawls} keyOf={({ topic }) => topic.id}>
            {(crawl) => <CrawlRow {...crawl} />}
          </VirtualList>
        )}
      </Panel>
    </Page>
  )
}

async function loadCrawls(): Promise<TopicCrawl[]> {
  const topics = await api.topics.list()
  return Promise.all(
    topics.map(async (topic) => ({ topic, status: await api.crawl.status({ topic: topic.id }) })),
  )
}

/** At `#/crawl`, and at `#/crawl/TOPIC` for one topic's. */
export function CrawlScreen(): ReactNode {
  const [, id] = useRoute()
  const answer = useQuery({ queryKey: queries.crawl.status.key(), queryFn: loadCrawls })
  return (
    <Answered answer={answer} keepsData>
      {(crawls) => {
        const open = crawls.find(({ topic }) => String(topic.id) === id)
        return open ? <CrawlPage {...open} /> : <Overview crawls={crawls} />
      }}
    </Answered>
  )
}
