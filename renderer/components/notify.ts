import { notifications } from '@mantine/notifications'
import { messageOf } from '../../shared/errors.ts'
import { plainText } from './text/plain-text.ts'

let lastNotice = ''

/** Says that something worked. It replaces the last such notice, so that they never pile up, and takes no clicks. */
export function notify(title: string, message: string): void {
  notifications.hide(lastNotice)
  lastNotice = notifications.show({
    title,
    message: plainText(message),
    color: 'teal',
    role: 'status',
    withCloseButton: false,
  })
}

export function notifyFailure(title: string, error: unknown): void {
  notifications.show({ title, message: plainText(messageOf(error)), color: 'red', autoClose: 12_000 })
}

/** Runs an action that has no form of its own to show a failure in. */
export function attempt(failureTitle: string, action: () => Promise<unknown>): void {
  action().catch((error: unknown) => notifyFailure(failureTitle, error))
}
