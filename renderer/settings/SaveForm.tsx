import { Button, Group, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Settings } from '../../shared/api/settings.ts'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { api } from '../connection/client.ts'
import { useTask } from '../connection/use-task.ts'

interface Props {
  /** What the button saves, for those who cannot see what it stands beside. */
  readonly what: string
  /** Left out while there is nothing to save. */
  readonly change?: Partial<Settings>
  readonly children: ReactNode
}

/** Fields that are typed in, with the button that saves them. */
export function SaveForm({ what, change, children }: Props): ReactNode {
  const { error, run } = useTask(() => api.settings.update(change ?? {}))
  return (
    <Stack
      component="form"
      gap="xs"
      onSubmit={(event) => {
        event.preventDefault()
        run()
      }}
    >
      <Group gap="xs" align="flex-end" wrap="nowrap">
        {children}
        <Button type="submit" flex="none" aria-label={`Save ${what}`} disabled={change === undefined}>
          Save
        </Button>
      </Group>
      <ErrorNote error={error} />
    </Stack>
  )
}
