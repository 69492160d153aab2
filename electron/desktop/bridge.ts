import { isAbsolute } from 'node:path'
import { BrowserWindow, dialog, ipcMain, shell, type OpenDialogOptions } from 'electron'
import { channels } from './channels.ts'
import type { LinkQueue } from './deep-links.ts'
import { isAppPage } from './security.ts'

async function pickPaths(kind: unknown, window: BrowserWindow): Promise<string[]> {
  if (kind !== 'folder' && kind !== 'files') throw new TypeError('The kind must be "folder" or "files".')
  const properties: OpenDialogOptions['properties'] =
    kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile', 'multiSelections']
  const { canceled, filePaths } = await dialog.showOpenDialog(window, { properties })
  return canceled ? [] : filePaths
}

// Revealed and never opened: a download may be a program.
function showInFolder(path: unknown): void {
  if (typeof path !== 'string' || !isAbsolute(path)) throw new TypeError('The path must be absolute.')
  shell.showItemInFolder(path)
}

/** Answers the preload, for the app's own page alone. */
export function serveBridge(origin: string, links: LinkQueue): void {
  function handle(channel: string, answer: (argument: unknown, window: BrowserWindow) => unknown): void {
    ipcMain.handle(channel, ({ sender, senderFrame }, argument: unknown) => {
      const window = BrowserWindow.fromWebContents(sender)
      if (window === null || senderFrame?.parent !== null || !isAppPage(senderFrame.url, origin)) {
        throw new Error('Only the app’s own page may ask this.')
      }
      return answer(argument, window)
    })
  }
  handle(channels.pickPaths, pickPaths)
  handle(channels.showInFolder, showInFolder)
  handle(channels.takeLinks, () => links.take())
}
