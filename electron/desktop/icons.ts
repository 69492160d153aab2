import { join } from 'node:path'

const RESOURCES = join(import.meta.dirname, '../../resources')

export const APP_ICON = join(RESOURCES, 'icon.png')

/** Electron takes the @2x file beside it by itself, and macOS recolours one that is named a template. */
export function trayIcon(): string {
  return join(RESOURCES, process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png')
}
