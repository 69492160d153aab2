import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('the demo fills every screen, axe finds nothing in either theme, and leaving it changes nothing', async ({
  cast,
}) => {
  const person = await cast.newcomer()
  const { page } = person
  const rows = page.getByRole('listitem')
  await expectAccessible(page, 'first run')

  await person.button('Try the demo').click()
  // Six engines start, share and download first.
  await expect(page.getByText('This is a demo')).toBeVisible({ timeout: 90_000 })
  await expect(rows.first()).toContainText('Because you downloaded')

  for (const screen of ['For you', 'Search', 'Shelf', 'Transfers', 'Members', 'Settings']) {
    await (screen === 'Search' ? person.askCircle('mountain') : person.open(screen))
    await expect(rows.first()).toBeVisible()
    await expectAccessible(page, screen)
  }

  for (const screen of ['Topics', 'Crawl']) {
    await person.open(screen)
    await expect(page.getByRole('main')).toContainText('Stargazing')
  }

  await person.browse('Demo: kitchen', 'Recipes')
  await expect(person.button('Open Baking')).toBeVisible()
  await expectAccessible(page, 'a shelf of a peer')
  await person.itemAction('Baking', 'Download privately')
  await expect(person.dialog).toBeVisible()
  await expectAccessible(page, 'a confirmation')
  await person.confirm('Download')
  await person.open('Transfers')
  await expect(person.row('Baking')).toContainText('Done')

  await page.reload()
  await person.button('Leave the demo').click()
  await expect(person.heading('Set up your shelf')).toBeVisible()
  await expect(page.getByText('This is a demo')).toBeHidden()
  expect((await person.home.api.settings.get()).name).toBe('')
})
