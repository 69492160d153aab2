import { Menu, Tray } from 'electron'
import { trayIcon } from '../icons.ts'
import type { AppWindow } from '../window/window.ts'

/** The icon that stands for the app while its window is closed. */
export class AppTray {
  readonly #window: AppWindow
  #tray: Tray | undefined

  constructor(window: AppWindow) {
    this.#window = window
  }

  setShown(isShown: boolean): void {
    if (isShown) {
      this.#tray ??= this.#create()
    } else {
      this.#tray?.destroy()
      this.#tray = undefined
    }
  }

  showProgress(fraction: number | undefined): void {
    const status = fraction === undefined ? '' : `: downloading, ${Math.floor(100 * fraction)}%`
    this.#tray?.setToolTip(`Shelfmate${status}`)
  }

  #create(): Tray {
    const tray = new Tray(trayIcon())
    tray.setToolTip('Shelfmate')
    // Many Linux desktops report no click, so the menu can do everything.
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Shelfmate', click: () => this.#window.show() },
        { label: 'Transfers', click: () => this.#window.goTo('transfers') },
        { label: 'Settings', click: () => this.#window.goTo('settings') },
        { type: 'separator' },
        { role: 'quit', label: 'Quit and stop sharing' },
      ]),
    )
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') tray.on('click', () => this.#window.show())
    return tray
  }
}
