import { LineChart } from '@mantine/charts'
import { Button, Group, Pill, Slider, Table, Text, Title } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { Accuracy, Quality as Report, TopicSummary, ViewName } from '../../shared/api/topics.ts'
import { plural } from '../../shared/format.ts'
import { LABELS_TO_TELL, STRICTNESS } from '../../shared/topic-limits.ts'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { Name } from '../components/Name.tsx'
import { attempt } from '../components/notify.ts'
import { Panel } from '../components/Page.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { ScoredList } from './ScoredList.tsx'
import classes from './Topics.module.css'
import { percent } from './wording.ts'

/** Below this many of the rarer label, one text more or less moves a figure by several points. */
const ROUGH_BELOW = 30

const VIEW_NAMES: Record<ViewName, string> = {
  words: 'All the words',
  themes: 'Broad themes',
  topical: 'Subject words',
  phrases: 'Pairs of words',
  evidence: 'One-sided words',
  opening: 'The opening',
  keywords: 'The 500 most telling',
}

const FIGURES: Record<keyof Accuracy, [name: string, meaning: string]> = {
  precision: ['Precision', 'of what it keeps is relevant'],
  recall: ['Recall', 'of what is relevant is kept'],
  f1: ['F1', 'the two in one figure'],
}

interface Props {
  readonly topic: TopicSummary
  readonly report: Report
}

function Card({ title, children }: { readonly title: string; readonly children: ReactNode }): ReactNode {
  return (
    <section className={classes.card} aria-label={title}>
      <Title order={2} size="1.05rem">
        {title}
      </Title>
      {children}
    </section>
  )
}

function Figures({
  topic,
  accuracy,
}: {
  readonly topic: TopicSummary
  readonly accuracy: Accuracy | null
}): ReactNode {
  if (!accuracy) {
    return (
      <Text c="dimmed">
        <b>Too few labels to tell.</b> That takes {LABELS_TO_TELL} relevant examples and {LABELS_TO_TELL} that
        are not.
      </Text>
    )
  }
  return (
    <>
      <dl className={classes.figures}>
        {Object.entries(FIGURES).map(([figure, [name, meaning]]) => (
          <div key={figure}>
            <dt>{name}</dt>
            <dd>
              <b>{percent(accuracy[figure as keyof Accuracy])}</b>
              {meaning}
            </dd>
          </div>
        ))}
      </dl>
      <Text size="xs" c="dimmed">
        {Math.min(topic.yes, topic.no) < ROUGH_BELOW && 'Rough, with so few labels. '}Each label was tested on
        networks that had not seen it. Labels from the queue are the hard cases, so they make these figures
        look low.
      </Text>
    </>
  )
}

function Curve({ topic }: { readonly topic: TopicSummary }): ReactNode {
  const answer = useAsk(() => api.topics.learningCurve({ topic: topic.id }), [], `${topic.yes} ${topic.no}`)
  return (
    <Answered answer={answer}>
      {(points) =>
        points.length === 0 ? (
          <Text c="dimmed">It appears once there are enough labels.</Text>
        ) : (
          <>
            <div
              role="img"
              aria-label={points
                .map(({ labels, f1 }) => `F1 ${percent(f1)} with ${labels} labels`)
                .join(', ')}
            >
              <LineChart
                h={150}
                data={points}
                dataKey="labels"
                series={[{ name: 'f1', label: 'F1', color: 'var(--accent)' }]}
                curveType="linear"
                valueFormatter={percent}
                yAxisProps={{ domain: [0, 1], ticks: [0, 0.5, 1], width: 44 }}
                accessibilityLayer={false}
              />
            </div>
            <Text size="xs" c="dimmed">
              F1 by the number of labels learnt from. While it still rises, more labels will help.
            </Text>
          </>
        )
      }
    </Answered>
  )
}

function Borderline({
  topic,
  strictness,
}: {
  readonly topic: TopicSummary
  readonly strictness: number
}): ReactNode {
  const { data } = useAsk(
    () => api.topics.borderline({ topic: topic.id, strictness }),
    ['topics'],
    strictness,
  )
  return Object.entries({ 'Only just kept': data?.kept, 'Only just left out': data?.dropped }).map(
    ([label, examples = []]) =>
      examples.length > 0 && (
        <div key={label}>
          <Text size="xs" fw={600} c="dimmed">
            {label}
          </Text>
          <ScoredList label={label} examples={examples} strictness={strictness} />
        </div>
      ),
  )
}

function Members({ members }: Pick<Report, 'members'>): ReactNode {
  const body = members.map(({ view, inputs, hiddenUnits, weight }) => [
    VIEW_NAMES[view],
    inputs.toLocaleString('en'),
    hiddenUnits,
    percent(weight),
  ])
  return (
    <Table
      verticalSpacing={4}
      horizontalSpacing={4}
      data={{ head: ['Looks at', 'Inputs', 'Hidden units', 'Vote'], body }}
    />
  )
}

function Details({ topic, report }: Props): ReactNode {
  const [strictness, setStrictness] = useState(topic.strictness)
  const setting = report.settings.find((each) => Math.abs(each.strictness - strictness) < 0.001)
  const save = (value: number): void =>
    attempt('The strictness was not saved', () => api.topics.update({ topic: topic.id, strictness: value }))
  return (
    <div className={classes.cards}>
      <div>
        <Card title="How good it is">
          <Figures topic={topic} accuracy={(setting ?? report).accuracy} />
        </Card>
        <Card title="Strictness">
          <Slider
            thumbLabel="Strictness"
            thumbValueText={percent}
            label={null}
            min={STRICTNESS.least}
            max={STRICTNESS.most}
            step={STRICTNESS.step}
            value={strictness}
            onChange={setStrictness}
            onChangeEnd={save}
          />
          <Group justify="space-between" fz="xs" c="dimmed" mt={-6}>
            <span>Miss less</span>
            <span>Let less through</span>
          </Group>
          <Text role="status">
            Keeps what scores {percent(strictness)} or more
            {setting &&
              topic.waiting > 0 &&
              `: ${setting.kept.toLocaleString('en')} of the ${plural(topic.waiting, 'waiting text')}`}
            .
          </Text>
          <Borderline topic={topic} strictness={strictness} />
        </Card>
      </div>
      <div>
        <Card title="Learning curve">
          {report.upToDate ? (
            <Curve topic={topic} />
          ) : (
            <Text c="dimmed">It is drawn when the training ends.</Text>
          )}
        </Card>
        <Card title="Telling words">
          <Group gap={6}>
            {report.words.map((word) => (
              <Pill key={word} bg="var(--hover)">
                <Name>{word}</Name>
              </Pill>
            ))}
          </Group>
        </Card>
        <Card title={`The filter’s ${plural(report.members.length, 'network')}`}>
          <Members members={report.members} />
        </Card>
      </div>
    </div>
  )
}

export function Quality({ topic }: { readonly topic: TopicSummary }): ReactNode {
  const answer = useAsk(() => api.topics.quality({ topic: topic.id }), ['topics'])
  const trainNow = topic.training === null && (
    <Button
      variant="default"
      onClick={() => attempt('It was not trained', () => api.topics.train({ topic: topic.id }))}
    >
      Train now
    </Button>
  )
  return (
    <Answered answer={answer}>
      {(report) =>
        report ? (
          <>
            {!report.upToDate && trainNow && (
              <Group>
                <Text>The filter has not learnt from the latest changes.</Text>
                {trainNow}
              </Group>
            )}
            <Details topic={topic} report={report} />
          </>
        ) : (
          <Panel>
            <EmptyState title="No filter yet" actions={topic.yes > 0 && trainNow}>
              {topic.yes > 0
                ? 'It appears when the training ends.'
                : 'It needs a relevant example, a category or some keywords.'}
            </EmptyState>
          </Panel>
        )
      }
    </Answered>
  )
}
