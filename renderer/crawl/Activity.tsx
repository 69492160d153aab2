import { AreaChart } from '@mantine/charts'
import { Button, Text } from '@mantine/core'
import { useRef, type ReactNode } from 'react'
import type { Page } from '../../shared/api/common.ts'
import type { Visit } from '../../shared/api/crawl.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { Name } from '../components/Name.tsx'
import { attempt } from '../components/notify.ts'
import { Panel } from '../components/Page.tsx'
import { PagedList } from '../components/PagedList.tsx'
import { plainText } from '../components/plain-text.ts'
import { Row } from '../components/Row.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { percent } from '../topics/wording.ts'
import { PageMenu } from './blocking.tsx'
import classes from './Crawl.module.css'
import { openKeptPage } from './open-page.tsx'
import { shortUrl } from './wording.ts'

const HOLD_MS = 2000

function Harvest({ topic }: { readonly topic: number }): ReactNode {
  const points = useAsk(() => api.crawl.harvest({ topic }), ['crawl']).data ?? []
  const latest = points.at(-1)
  if (!latest) return null
  return (
    <section className={classes.harvest} aria-label="Harvest rate">
      <div>
        <div className={classes.rate}>{percent(latest.rate)}</div>
        <Text size="xs" c="dimmed">
          of the latest pages were relevant
        </Text>
      </div>
      <div role="img" aria-label="The share of relevant pages, by pages fetched">
        <AreaChart
          h="100%"
          data={points}
          dataKey="pages"
          series={[{ name: 'rate', label: 'Relevant', color: 'var(--accent)' }]}
          curveType="linear"
          withDots={false}
          valueFormatter={percent}
          xAxisProps={{ minTickGap: 50 }}
          yAxisProps={{ domain: [0, 1], ticks: [0, 0.5, 1], width: 44 }}
          accessibilityLayer={false}
        />
      </div>
    </section>
  )
}

function VisitRow({ topic, visit }: { readonly topic: number; readonly visit: Visit }): ReactNode {
  const { url, score, label, isKept, page } = visit
  const name = plainText(visit.title || shortUrl(url))
  const answer = (relevant: boolean, word: string): ReactNode => (
    <Button
      size="compact-sm"
      variant={label === relevant ? 'filled' : 'default'}
      aria-pressed={label === relevant}
      aria-label={`${word}: ${name}`}
      title={relevant ? 'This page is relevant' : 'This page is not relevant'}
      onClick={() => attempt('The label was not saved', () => api.crawl.label({ page: page ?? 0, relevant }))}
    >
      {word}
    </Button>
  )
  return (
    <Row
      icon={
        <span className={classes.score} data-kept={isKept} title="How well it fits the topic">
          {percent(score)}
        </span>
      }
      title={<Name>{name}</Name>}
      detail={`${isKept ? 'Kept' : 'Not kept'} · ${shortUrl(url)}`}
      open={page === null ? undefined : { label: `Read ${name}`, run: () => openKeptPage(page) }}
    >
      {page !== null && answer(true, 'Yes')}
      {page !== null && answer(false, 'No')}
      <PageMenu topic={topic} url={url} name={name} />
    </Row>
  )
}

/** Pages as they arrive. New ones wait while the pointer moves over the list, or a click would land on the wrong row. */
export function Activity({
  topic,
  isGoing,
}: {
  readonly topic: number
  readonly isGoing: boolean
}): ReactNode {
  const shown = useRef({ newest: 0, heldUntil: 0 })

  async function load(page: { offset: number; limit: number }): Promise<Page<Visit>> {
    const isHeld = isGoing && performance.now() < shown.current.heldUntil && shown.current.newest > 0
    const visits = await api.crawl.visits({ topic, upTo: isHeld ? shown.current.newest : undefined, ...page })
    if (page.offset === 0) shown.current.newest = visits.rows[0]?.id ?? 0
    return visits
  }

  return (
    <>
      <Harvest topic={topic} />
      <div
        className={classes.fill}
        onPointerMove={() => (shown.current.heldUntil = performance.now() + HOLD_MS)}
      >
        <Panel>
          <PagedList
            key={String(isGoing)}
            label="Fetched pages"
            load={load}
            subjects={['crawl']}
            keyOf={({ url }) => url}
            empty={
              <EmptyState title="No pages yet">
                Each page shows up here as it is fetched. Your yes or no steers the crawl.
              </EmptyState>
            }
          >
            {(visit) => <VisitRow topic={topic} visit={visit} />}
          </PagedList>
        </Panel>
      </div>
    </>
  )
}
