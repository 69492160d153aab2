import { AxeBuilder } from '@axe-core/playwright'
import type { Page } from '@playwright/test'
import { expect, test } from './support/test.ts'

async function expectAccessible(page: Page, view: string) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme)
    // Colours that are still fading would be measured halfway.
    await page.waitForFunction(() =>
      document.getAnimations().every(({ playState }) => playState !== 'running'),
    )
    // Legacy mode opens no second window, which Electron would refuse.
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze()
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    )
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([])
  }
}

test('the demo fills every screen, axe finds nothing in either theme, and leaving it changes nothing', async ({
  cast,
}) => {
  const person = await cast.newcomer()
  const { page } = person
  const rows = page.getByRole('listitem')
  await expectAccessible(page, 'first run')

  await person.button('Try the demo').click()
  await expect(page.getByText('This is a demo')).toBeVisible()
  await expect(rows.first()).toContainText('Because you downloaded')

  for (const screen of ['For you', 'Search', 'Shelf', 'Downloads', 'Peers', 'Settings']) {
    await (screen === 'Search' ? person.askCircle('mountain') : person.open(screen))
    await expect(rows.first()).toBeVisible()
    await expectAccessible(page, screen)
  }

  await person.browse('Demo: kitchen', 'Recipes')
  await expect(person.button('Open Baking')).toBeVisible()
  await expectAccessible(page, 'a shelf of a peer')
  await person.itemAction('Baking', 'Download privately')
  await expect(person.dialog).toBeVisible()
  await expectAccessible(page, 'a confirmation')
  await person.confirm('Download')
  await person.open('Downloads')
  await expect(person.row('Baking')).toContainText('Done')

  await page.reload()
  await person.button('Leave the demo').click()
  await expect(person.heading('Set up your shelf')).toBeVisible()
  await expect(page.getByText('This is a demo')).toBeHidden()
  expect((await person.home.api.settings.get()).name).toBe('')
})
