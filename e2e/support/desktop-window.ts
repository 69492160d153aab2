import { _electron } from '@playwright/test'
import { findElectronBinary, findElectronPackage } from '../../electron/desktop/binary.ts'
import { appDir, type Home } from './home.ts'
import type { AppWindow, Watch } from './window.ts'

const electronPackage = findElectronPackage(appDir)
export const electronBinary = electronPackage === undefined ? undefined : findElectronBinary(electronPackage)

export async function openOnDesktop(home: Home, watch: Watch): Promise<AppWindow> {
  async function launch() {
    const args = [appDir, `--profile=${home.profileDir}`]
    const app = await _electron.launch({ executablePath: electronBinary, args, env: home.env })
    const page = await app.firstWindow()
    await watch(page)
    return { app, page }
  }

  let running = await launch()
  return {
    get page() {
      return running.page
    },
    stop: () => running.app.close(),
    async start() {
      running = await launch()
    },
    // Playwright cannot reach into a native dialog, so its answer is supplied.
    async pickFolder(button, path) {
      await running.app.evaluate(({ dialog }, picked) => {
        dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [picked] })
      }, path)
      await button.click()
    },
    close: () => running.app.close(),
  }
}
