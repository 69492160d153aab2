import { Button, Group } from '@mantine/core'
import type { ReactNode } from 'react'
import { useTask } from '../../connection/use-task.ts'
import { ErrorNote } from '../ErrorNote.tsx'
import { Form } from './Form.tsx'
import classes from './SaveForm.module.css'

interface Props {
  /** What the button saves, for those who cannot see what it stands beside. */
  readonly what: string
  readonly isChanged: boolean
  readonly save: () => Promise<unknown>
  readonly children: ReactNode
}

/** Fields that are typed in, with the button that saves them. */
export function SaveForm({ what, isChanged, save, children }: Props): ReactNode {
  const { error, run } = useTask(save)
  return (
    <Form gap="xs" onSend={run}>
      <Group gap="xs" align="flex-end" className={classes.fields}>
        {children}
        <Button type="submit" flex="none" aria-label={`Save ${what}`} disabled={!isChanged}>
          Save
        </Button>
      </Group>
      <ErrorNote error={error} />
    </Form>
  )
}
