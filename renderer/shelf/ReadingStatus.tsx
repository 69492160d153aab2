import { Button, Group, Loader, Stack, Text } from '@mantine/core'
import { upperFirst } from '@mantine/hooks'
import { IconFileAlert } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { plural } from '../../shared/format.ts'
import { readingLine } from '../../shared/wording/reading.ts'
import { useCircle } from '../circles/current-circle.ts'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { openDialog } from '../components/forms/dialog.tsx'
import { PagedList, pagesOf } from '../components/lists/PagedList.tsx'
import { Row } from '../components/lists/Row.tsx'
import { FileName, Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { useTask } from '../connection/use-task.ts'

function Unreadable({ circle }: { readonly circle: string }): ReactNode {
  const retry = useTask(() => api.descriptions.retry().then(() => api.descriptions.finished()))
  return (
    <Stack>
      <Text>
        These are shared, and members find them by their names. Their titles, tags and text could not be read.
      </Text>
      <PagedList
        height="45vh"
        label="Could not be read"
        pages={pagesOf(queries.descriptions.failures, { circle })}
        keyOf={({ localPath }) => localPath}
        empty={<Text m="auto">Everything has been read.</Text>}
      >
        {({ path, reason }) => (
          <Row
            icon={<IconFileAlert size={20} color="var(--faint)" />}
            title={<FileName>{path}</FileName>}
            detail={<Name>{upperFirst(reason)}</Name>}
          />
        )}
      </PagedList>
      <ErrorNote error={retry.error} />
      <Button variant="default" ml="auto" loading={retry.busy} onClick={() => retry.run()}>
        Try again
      </Button>
    </Stack>
  )
}

/** Below the shelf, so that no row moves when it comes or goes. */
export function ReadingStatus(): ReactNode {
  const circle = useCircle().id
  const { data: reading } = useQuery(queries.descriptions.status.queryOptions())
  const failures = useQuery(queries.descriptions.failures.queryOptions({ input: { circle, limit: 1 } }))
  const failed = failures.data?.total ?? 0
  if (!reading?.files && failed === 0) return null
  return (
    <Group gap="xs" mih={30} flex="none">
      {!!reading?.files && (
        <Group gap="xs" wrap="nowrap">
          <Loader size={14} aria-hidden />
          <Text size="sm" c="dimmed">
            {readingLine(reading)} for search
          </Text>
        </Group>
      )}
      {failed > 0 && (
        <Button
          size="xs"
          ml="auto"
          variant="subtle"
          color="gray"
          leftSection={<IconFileAlert size={15} />}
          onClick={() => openDialog('What could not be read', <Unreadable circle={circle} />, { size: 'lg' })}
        >
          {plural(failed, 'file')} could not be read
        </Button>
      )}
    </Group>
  )
}
