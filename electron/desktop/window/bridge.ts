import { isAbsolute } from 'node:path'
import { BrowserWindow, ipcMain, shell } from 'electron'
import { channels } from '../channels.ts'
import type { LinkQueue } from '../system/deep-links.ts'
import { openInPlayer } from './open-in-player.ts'
import { pickPaths } from './pick-paths.ts'
import { isPreference, type Preferences } from '../preferences.ts'
import { isAppPage } from './security.ts'

/** Answers the preload, for the app's own page alone. */
export function serveBridge(origin: string, links: LinkQueue, preferences: Preferences): void {
  function handle(channel: string, answer: (args: unknown[], window: BrowserWindow) => unknown): void {
    ipcMain.handle(channel, ({ sender, senderFrame }, ...args: unknown[]) => {
      const window = BrowserWindow.fromWebContents(sender)
      if (window === null || senderFrame?.parent !== null || !isAppPage(senderFrame.url, origin)) {
        throw new Error('Only the app’s own page may ask this.')
      }
      return answer(args, window)
    })
  }

  handle(channels.pickPaths, ([kind], window) => {
    if (kind !== 'folder' && kind !== 'files') throw new TypeError('The kind must be "folder" or "files".')
    return pickPaths(window, kind)
  })
  // Revealed and never opened: a download may be a program.
  handle(channels.showInFolder, ([path]) => {
    if (typeof path !== 'string' || !isAbsolute(path)) throw new TypeError('The path must be absolute.')
    shell.showItemInFolder(path)
  })
  handle(channels.openInPlayer, ([address, name]) => openInPlayer(origin, String(address), String(name)))
  handle(channels.takeLinks, () => links.take())
  handle(channels.preferences, () => preferences.all())
  handle(channels.setPreference, ([name, isOn]) => {
    if (!isPreference(name) || typeof isOn !== 'boolean') throw new TypeError('There is no such preference.')
    preferences.set(name, isOn)
  })
}
