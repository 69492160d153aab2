import type { Browser } from '@playwright/test'
import type { Home } from './home.ts'
import { serve } from './serve.ts'
import type { AppWindow, Watch } from './window.ts'

export async function openInBrowser(browser: Browser, home: Home, watch: Watch): Promise<AppWindow> {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] })
  const page = await context.newPage()
  await watch(page)
  let node = await serve(home)
  await page.goto(node.ui)
  return {
    page,
    stop: () => node.stop(),
    // The page is left alone: it has to find the engine again by itself.
    async start() {
      node = await serve(home)
    },
    async pickFolder(button, path) {
      await button.click()
      const picker = page.getByRole('dialog')
      await picker.getByLabel('Folder path').fill(path)
      await picker.getByLabel('Folder path').press('Enter')
      await picker.getByRole('button', { name: 'Choose this folder' }).click()
    },
    async close() {
      await context.close()
      await node.stop()
    },
  }
}
