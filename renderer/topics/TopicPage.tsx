import { Anchor, Button, Group, Menu, Progress, SegmentedControl, Text } from '@mantine/core'
import {
  IconDots,
  IconDownload,
  IconPencil,
  IconPlus,
  IconShare,
  IconShareOff,
  IconTrash,
} from '@tabler/icons-react'
import { lazy, Suspense, use, type ReactNode } from 'react'
import type { ExportFormat, TopicSummary } from '../../shared/api/topics.ts'
import { plural } from '../../shared/format.ts'
import { exportedLabels } from '../../shared/topic-export.ts'
import { goTo, hrefOf } from '../app/navigation.ts'
import { CurrentCircle } from '../circles/current-circle.ts'
import { Waiting } from '../components/Answered.tsx'
import { askToConfirm } from '../components/dialog.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { Name } from '../components/Name.tsx'
import { attempt, notify } from '../components/notify.ts'
import { Page } from '../components/Page.tsx'
import { api } from '../connection/client.ts'
import { addExamples, useDroppedExamples } from './add-examples.tsx'
import { describeTopic } from './describe.tsx'
import { ExampleList } from './ExampleList.tsx'
import { Labelling } from './Labelling.tsx'
import { publishTopic } from './publish.tsx'
import classes from './Topics.module.css'
import { countsOf } from './wording.ts'

const TABS = {
  label: { label: 'Label', View: Labelling },
  examples: { label: 'Examples', View: ExampleList },
  quality: {
    label: 'Quality',
    View: lazy(() => import('./Quality.tsx').then(({ Quality }) => ({ default: Quality }))),
  },
}

async function exportLabels({ id, name }: TopicSummary, format: ExportFormat): Promise<void> {
  const pieces: string[] = []
  for await (const piece of exportedLabels(api, id, format)) pieces.push(piece)
  const href = URL.createObjectURL(new Blob(pieces))
  Object.assign(document.createElement('a'), { href, download: `${name} labels.${format}` }).click()
  URL.revokeObjectURL(href)
}

function confirmDeletion({ id, name, yes, no }: TopicSummary): void {
  askToConfirm({
    title: 'Delete this topic?',
    body: (
      <Text>
        <b>
          <Name>{name}</Name>
        </b>{' '}
        goes for good, with its {plural(yes + no, 'label')} and the pages crawled for it. Your own files stay.
      </Text>
    ),
    confirm: 'Delete',
    onConfirm: () => api.topics.remove({ topic: id }).then(() => goTo('topics')),
  })
}

interface Props {
  readonly topic: TopicSummary
  readonly isPublished: boolean
}

function TopicMenu({ topic, isPublished }: Props): ReactNode {
  const circle = use(CurrentCircle)
  const save = (format: ExportFormat): void =>
    attempt('Nothing was exported', () => exportLabels(topic, format))
  const withdraw = (): void =>
    attempt('It is still published', async () => {
      await api.published.withdraw({ circle: circle?.id, topic: topic.id })
      notify('No longer published', 'Members keep what they have already adopted.')
    })
  const items = [
    { label: 'Edit…', icon: IconPencil, run: () => describeTopic(topic) },
    ...(circle
      ? [
          {
            label: isPublished ? 'Publish again…' : 'Publish…',
            icon: IconShare,
            run: () => publishTopic(topic, circle),
          },
        ]
      : []),
    ...(isPublished ? [{ label: 'Stop publishing', icon: IconShareOff, run: withdraw }] : []),
    { label: 'Export labels as CSV', icon: IconDownload, run: () => save('csv') },
    { label: 'Export labels as JSON Lines', icon: IconDownload, run: () => save('jsonl') },
    { label: 'Delete…', icon: IconTrash, run: () => confirmDeletion(topic) },
  ]
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <IconButton icon={IconDots} label="More for this topic" />
      </Menu.Target>
      <Menu.Dropdown>
        {items.map(({ label, icon: Icon, run }) => (
          <Menu.Item key={label} leftSection={<Icon size={17} />} onClick={run}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}

function Training({ topic: { id, training } }: { readonly topic: TopicSummary }): ReactNode {
  if (training === null) return null
  return (
    <Group gap="xs" wrap="nowrap" className={classes.training}>
      <Text size="xs" c="dimmed">
        Learning
      </Text>
      <Progress w={90} value={100 * training} aria-label="Training" />
      <Button
        size="compact-xs"
        variant="default"
        onClick={() => attempt('It was not stopped', () => api.topics.cancelTraining({ topic: id }))}
      >
        Stop
      </Button>
    </Group>
  )
}

export function TopicPage({ topic, tab, isPublished }: Props & { readonly tab?: string }): ReactNode {
  const current = tab === 'examples' || tab === 'quality' ? tab : 'label'
  const { View } = TABS[current]
  useDroppedExamples(topic)
  return (
    <Page
      scrolls={current === 'quality'}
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
        <SegmentedControl
          aria-label="View"
          value={current}
          onChange={(value) => goTo('topics', String(topic.id), value)}
          data={Object.entries(TABS).map(([value, { label }]) => ({ value, label }))}
        />
        <Training topic={topic} />
      </Group>
      <Suspense fallback={<Waiting />}>
        <View topic={topic} />
      </Suspense>
    </Page>
  )
}
