import { join } from 'node:path'
import { app } from 'electron'
import type { Host } from '../server/index.ts'
import { readDamage } from '../server/upkeep/damage-notice.ts'
import { serveBridge } from './window/bridge.ts'
import type { LinkQueue } from './system/deep-links.ts'
import { DownloadWatch } from './system/download-watch.ts'
import { LoginItem } from './system/login-item.ts'
import { installMenu } from './window/menu.ts'
import { Notifications } from './system/notifications.ts'
import { Preferences } from './preferences.ts'
import { restrictSession } from './window/security.ts'
import { AppTray } from './system/tray.ts'
import { SleepBlocker } from './system/sleep-blocker.ts'
import { AppWindow } from './window/window.ts'
import { watchNews } from './system/news-watch.ts'

interface Desktop {
  readonly window: AppWindow
  readonly tray: AppTray
  readonly notifications: Notifications
  readonly preferences: Preferences
}

function reflectDownloads(host: Host, { window, tray, notifications, preferences }: Desktop): void {
  const downloads = new DownloadWatch(host)
  const sleepBlocker = new SleepBlocker()
  downloads.on('progress', (fraction) => {
    window.showProgress(fraction)
    tray.showProgress(fraction)
    sleepBlocker.update(fraction !== undefined && preferences.get('stayAwake'))
  })
  downloads.on('finished', (some) => preferences.get('notify') && notifications.finished(some))
  downloads.on('stopped', (some) => preferences.get('notify') && notifications.stopped(some))
  app.on('before-quit', () => downloads.stop())
}

function keepSharingWhenClosed({ tray, notifications, preferences }: Desktop): void {
  const placeTray = (): void => tray.setShown(preferences.get('keepSharing'))
  placeTray()
  preferences.on('changed', placeTray)
  // Electron leaves this event out when the app is quitting.
  app.on('window-all-closed', () => {
    if (!preferences.get('keepSharing')) return app.quit()
    if (preferences.get('knowsOfTray')) return
    notifications.stillSharing()
    preferences.set('knowsOfTray', true)
  })
}

/** Everything of the app that the user sees. Call it once Electron is ready. */
export function openInterface(host: Host, links: LinkQueue): void {
  const loginItem = new LoginItem(host.profileDir)
  const preferences = new Preferences(join(app.getPath('userData'), 'shelfmate.json'), loginItem)
  const window = new AppWindow(host)
  const desktop = { window, preferences, tray: new AppTray(window), notifications: new Notifications(window) }

  loginItem.renew()
  restrictSession(host.origin)
  installMenu(host, window)
  serveBridge(host.origin, links, preferences)
  const needsWindow = links.areWaiting || readDamage(host.profileDir) !== undefined
  if (needsWindow || !loginItem.startedThisRun || !preferences.get('keepSharing')) window.show()

  links.on('arrived', () => window.announceLinks())
  app.on('second-instance', () => window.show())
  app.on('activate', () => window.show())
  host.events.on('damaged', () => desktop.notifications.damaged())
  keepSharingWhenClosed(desktop)
  reflectDownloads(host, desktop)
  watchNews(host, () => desktop.notifications.found())
}
