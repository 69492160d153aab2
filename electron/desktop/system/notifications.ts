import { Notification } from 'electron'
import type { Download } from '../../../shared/api/downloads.ts'
import { APP_ICON } from '../icons.ts'
import type { AppWindow, ScreenId } from '../window/window.ts'

/** The system keeps notifications, and shows them on a locked screen, so a private download goes unnamed. */
function nameOf([first, ...others]: Download[]): string {
  const name =
    first && !first.isPrivate ? first.name.replace(/[\p{Cc}\p{Bidi_C}]/gu, '') : 'A private download'
  return others.length > 0 ? `${name} and more` : name
}

/** The system's notifications. Each replaces the last of its kind, so that a long queue never piles them up. */
export class Notifications {
  readonly #window: AppWindow
  /** Also keeps them from the garbage collector, after which a click would not be delivered. */
  readonly #last = new Map<string, Notification>()

  constructor(window: AppWindow) {
    this.#window = window
  }

  // Names from peers go in the title alone: on Linux the body is markup.
  finished(downloads: Download[]): void {
    this.#show(nameOf(downloads), 'Downloaded.', 'transfers')
  }

  stopped(downloads: Download[]): void {
    this.#show(nameOf(downloads), 'Could not be downloaded. Click to see why.', 'transfers')
  }

  found(): void {
    this.#show('Something that you are waiting for has appeared', 'Click to see it.', 'for-you')
  }

  stillSharing(): void {
    const body = 'Quit it from its icon in the tray, or change this in Settings.'
    this.#show('Shelfmate is still sharing', body, 'settings')
  }

  damaged(): void {
    this.#show('Shelfmate’s database was damaged', 'Click to see what to do.', 'settings')
  }

  #show(title: string, body: string, screen: ScreenId): void {
    if (this.#window.isFocused || !Notification.isSupported()) return
    this.#last.get(body)?.close()
    const notification = new Notification({ title, body, icon: APP_ICON, silent: true })
    notification.on('click', () => this.#window.goTo(screen))
    notification.show()
    this.#last.set(body, notification)
  }
}
