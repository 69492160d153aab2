// Takes the README's picture from the demo: node bin/run.cjs scripts/screenshot.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium, type Browser } from '@playwright/test'
import { Home } from '../e2e/support/home.ts'
import { serve } from '../e2e/support/serve.ts'
import { ensureChromium } from './lib/chromium.ts'
import { ensureFreshBuild } from './lib/fresh-build.ts'
import { root } from './lib/project.ts'

const PICTURE = join(root, 'docs/images/library.png')

async function photograph(browser: Browser, url: string): Promise<void> {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    deviceScaleFactor: 1.5,
    colorScheme: 'light',
    reducedMotion: 'reduce',
  })
  page.setDefaultTimeout(90_000)
  await page.goto(url)
  await page.getByRole('button', { name: 'Try the demo' }).click()
  await page.getByText('5 others online').waitFor()
  await page.getByRole('link', { name: 'Library' }).click()
  await page.getByText('Four Rêveries').waitFor()
  await page.getByRole('button', { name: 'Photos' }).waitFor()
  await page.locator('main [data-loading]').first().waitFor({ state: 'hidden' })
  await page.mouse.move(0, 0)
  await page.screenshot({ path: PICTURE, animations: 'disabled' })
}

await ensureFreshBuild()
const browser = await chromium.launch({ executablePath: await ensureChromium() })
const home = new Home(mkdtempSync(join(tmpdir(), 'shelfmate-screenshot-')))
const node = await serve(home)
try {
  await photograph(browser, node.ui)
  console.log(PICTURE)
} finally {
  await browser.close()
  await node.stop()
  rmSync(home.dir, { recursive: true })
}
