import { Anchor, Button, Group } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { TopicSummary } from '../../shared/api/topics.ts'
import { hrefOf } from '../app/address.ts'
import { Page } from '../components/Page.tsx'
import { Tabs, useTab } from '../components/Tabs.tsx'
import { Name } from '../components/text/Name.tsx'
import { addExamples, useDroppedExamples } from './examples/add-examples.tsx'
import { ExampleList } from './examples/ExampleList.tsx'
import { Labelling } from './examples/Labelling.tsx'
import { Quality } from './quality/Quality.tsx'
import { TopicMenu } from './TopicMenu.tsx'
import { countsOf } from './wording.ts'
import { TopicProgress } from './TopicProgress.tsx'

const TABS = {
  label: { label: 'Label', View: Labelling },
  examples: { label: 'Examples', View: ExampleList },
  quality: { label: 'Quality', View: Quality },
}

interface Props {
  readonly topic: TopicSummary
  readonly isPublished: boolean
}

export function TopicPage({ topic, isPublished }: Props): ReactNode {
  const { View } = TABS[useTab(TABS)]
  useDroppedExamples(topic)
  return (
    <Page
      title={<Name>{topic.name}</Name>}
      subtitle={
        <>
          <Anchor href={hrefOf('topics')} inherit underline="always">
            All topics
          </Anchor>
          {` · ${countsOf(topic)}${isPublished ? ' · published' : ''}`}
        </>
      }
      actions={
        <>
          <Button leftSection={<IconPlus size={17} />} onClick={() => addExamples(topic)}>
            Add examples
          </Button>
          <TopicMenu topic={topic} isPublished={isPublished} />
        </>
      }
    >
      <Group justify="space-between" mt={-6}>
        <Tabs tabs={TABS} aria-label="View" />
        {/* The room for progress is kept, so that a label that starts a training moves nothing. */}
        <Group gap="lg" flex="1 1 22rem" justify="flex-end" wrap="nowrap" miw={0} mih="1.5rem">
          <TopicProgress topic={topic} />
          <Anchor href={hrefOf('crawl', String(topic.id))} size="sm" flex="none" underline="always">
            Open its crawl
          </Anchor>
        </Group>
      </Group>

      <View topic={topic} />
    </Page>
  )
}
