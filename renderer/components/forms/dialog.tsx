import { Button, Group } from '@mantine/core'
import { modals } from '@mantine/modals'
import { createContext, use, type ReactNode } from 'react'
import { useTask } from '../../connection/use-task.ts'
import { ErrorNote } from '../ErrorNote.tsx'
import { focusIfLost } from '../focus.ts'
import { notifyFailure } from '../notify.ts'
import { Form } from './Form.tsx'

/** Closes the dialog that a component is in. */
export const CloseDialog = createContext(() => {})

export function openDialog(
  title: string,
  content: ReactNode,
  options: { readonly size?: string; readonly onClose?: () => void } = {},
): void {
  const modalId = crypto.randomUUID()
  // The key keeps one dialog from inheriting the state of another that it covers.
  const children = (
    <div key={modalId} ref={focusIfLost} tabIndex={-1}>
      <CloseDialog value={() => modals.close(modalId)}>{content}</CloseDialog>
    </div>
  )
  modals.open({ modalId, title, children, ...options })
}

interface Props {
  readonly confirm: string
  readonly onConfirm: () => Promise<unknown>
  /** When it changes, the last failure no longer applies. */
  readonly about?: string
  /** Offers another way after a failure. */
  readonly alternative?: (error: string) => ReactNode
  readonly children: ReactNode
}

/** A dialog's body. It stays open, with the cause, if what was confirmed fails. If it was hidden, a notice says so. */
export function DialogForm({ confirm, onConfirm, about, alternative, children }: Props): ReactNode {
  const close = use(CloseDialog)
  const onUnseen = (error: unknown): void => notifyFailure(`“${confirm}” did not work`, error)
  const task = useTask(() => onConfirm().then(close), { about, onUnseen })
  return (
    <Form onSend={task.run}>
      {children}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" data-autofocus onClick={close}>
          {task.busy ? 'Hide' : 'Cancel'}
        </Button>
        <Button type="submit" loading={task.busy}>
          {confirm}
        </Button>
      </Group>
      <ErrorNote error={task.error} />
      {task.error !== undefined && alternative?.(task.error)}
    </Form>
  )
}

type Question = Pick<Props, 'confirm' | 'onConfirm'> & { readonly title: string; readonly body: ReactNode }

export function askToConfirm({ title, body, ...form }: Question): void {
  openDialog(title, <DialogForm {...form}>{body}</DialogForm>)
}
