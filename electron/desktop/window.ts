import { join } from 'node:path'
import { app, BrowserWindow, dialog, nativeTheme } from 'electron'
import { codeOf } from '../../shared/errors.ts'
import type { Host } from '../server/index.ts'
import { channels } from './channels.ts'
import { showTextMenu } from './menu.ts'
import { confine } from './security.ts'

/** The app's one window. On macOS the app outlives it, so it is made again when asked for. */
export class AppWindow {
  readonly #host: Host
  #window: BrowserWindow | undefined

  constructor(host: Host) {
    this.#host = host
  }

  show(): void {
    this.#window ??= this.#create()
    if (this.#window.isMinimized()) this.#window.restore()
    this.#window.show()
  }

  announceLinks(): void {
    this.show()
    this.#window?.webContents.send(channels.linksWaiting)
  }

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      title: 'Shelfmate',
      width: 1280,
      height: 800,
      minWidth: 900,
      minHeight: 600,
      icon: join(import.meta.dirname, '../../resources/icon.png'),
      // Shown until the page paints, so that a dark desktop gets no white flash.
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#242424' : '#ffffff',
      autoHideMenuBar: true,
      webPreferences: {
        preload: join(import.meta.dirname, '../preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        navigateOnDragDrop: false,
        spellcheck: false,
      },
    })
    confine(window.webContents, this.#host.origin)
    window.webContents.on('context-menu', (_event, target) => showTextMenu(target))
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason !== 'clean-exit') void this.#offerReload(window, reason)
    })
    window.on('closed', () => (this.#window = undefined))
    this.#load(window)
    return window
  }

  #load(window: BrowserWindow): void {
    // Only the code is logged: Electron's message holds the address, and that can log a browser in.
    window.loadURL(this.#host.loginUrl()).catch((error: unknown) => {
      const code = codeOf(error) ?? 'unknown'
      if (code !== 'ERR_ABORTED' && !window.isDestroyed()) void this.#offerReload(window, code)
    })
  }

  async #offerReload(window: BrowserWindow, reason: string): Promise<void> {
    this.#host.engine.log.error({ reason }, 'the window stopped')
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: 'Shelfmate’s window stopped working.',
      detail: `Sharing and downloads carry on. The cause was: ${reason}.`,
      buttons: ['Reload', 'Quit'],
    })
    if (response === 0) this.#load(window)
    else app.quit()
  }
}
