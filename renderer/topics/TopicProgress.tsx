import { Button, Group, Progress, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { TopicSummary } from '../../shared/api/topics.ts'
import { plural } from '../../shared/format.ts'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import classes from './Topics.module.css'

/** How far a topic's fetching or training has come, with a way to stop it. */
export function TopicProgress({
  topic: { id, fetching, training },
}: {
  readonly topic: TopicSummary
}): ReactNode {
  if (fetching === null && training === null) return null
  const { text, share, stop } = fetching
    ? {
        text: `${fetching.ofFiles ? 'Read' : 'Fetched'} ${fetching.done.toLocaleString('en')} of ${plural(fetching.total, fetching.ofFiles ? 'document' : 'page')}`,
        share: fetching.done / fetching.total,
        stop: () => api.topics.stopFetching({ topic: id }),
      }
    : { text: 'Learning', share: training ?? 0, stop: () => api.topics.cancelTraining({ topic: id }) }
  return (
    <Group gap="xs" wrap="nowrap" miw={0} className={classes.working}>
      <Text size="xs" c="dimmed" truncate>
        {text}
      </Text>
      <Progress flex="0 1 6rem" miw="2rem" w="6rem" value={100 * share} aria-label={text} />
      <Button
        size="compact-xs"
        variant="default"
        flex="none"
        onClick={() => attempt('It was not stopped', stop)}
      >
        Stop
      </Button>
    </Group>
  )
}
