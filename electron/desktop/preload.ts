import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { DesktopBridge } from '../../shared/desktop-bridge.ts'
import { channels } from './channels.ts'

// The preload shares the page's address, and with it the way to change screens.
declare const location: { hash: string }

const linkListeners = new Set<(link: string) => void>()

// Links wait in the main process until someone listens, so that a reload loses none.
async function deliverLinks(): Promise<void> {
  if (linkListeners.size === 0) return
  const links: string[] = await ipcRenderer.invoke(channels.takeLinks)
  for (const link of links) for (const listener of linkListeners) listener(link)
}

ipcRenderer.on(channels.linksWaiting, () => void deliverLinks())
ipcRenderer.on(channels.goTo, (_event, screen: string) => (location.hash = `#/${screen}`))

const bridge: DesktopBridge<File> = {
  pickPaths: (kind) => ipcRenderer.invoke(channels.pickPaths, kind),
  pathOfFile: (file) => webUtils.getPathForFile(file),
  showInFolder: (path) => ipcRenderer.invoke(channels.showInFolder, path),
  openInPlayer: (address, name) => ipcRenderer.invoke(channels.openInPlayer, address, name),
  onLink(listener) {
    linkListeners.add(listener)
    void deliverLinks()
    return () => void linkListeners.delete(listener)
  },
  preferences: () => ipcRenderer.invoke(channels.preferences),
  setPreference: (name, isOn) => ipcRenderer.invoke(channels.setPreference, name, isOn),
}

contextBridge.exposeInMainWorld('shelfmate', bridge)
