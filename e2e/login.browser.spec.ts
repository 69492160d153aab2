import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('the page logs in once, survives a reload, and follows the engine through a restart', async ({
  cast,
}) => {
  const person = await cast.person('first')
  const { page } = person
  expect(page.url()).not.toContain('code=')
  await person.open('Transfers')
  // As when the engine stops before that screen's code has been fetched.
  await page.route('**/SettingsScreen*.js', (route) => route.abort())
  await page.reload()
  await expect(person.heading('No downloads yet')).toBeVisible()
  expect(await page.context().cookies()).toEqual([])

  await person.window.stop()
  await expect(page.getByText('Reconnecting…')).toBeVisible()
  await page.getByRole('link', { name: 'Settings' }).click()
  await expect(person.heading('This screen did not open')).toBeVisible()
  await person.open('Shelf')
  await expect(page.getByText('Shelfmate is not answering')).toBeVisible()
  await expectAccessible(page, 'a stopped engine')
  await person.window.start()
  await expect(person.heading('Your shelf is empty')).toBeVisible()
  await expect(page.getByText('Reconnecting…')).toBeHidden()
  await page.getByRole('link', { name: 'Settings' }).click()
  await page.unrouteAll()
  await person.button('Reload').click()
  await expect(page.getByLabel('Your name')).toHaveValue('first')
})

test('a page without a valid token says how to get in', async ({ cast, chromium }) => {
  const node = await cast.headless('first')
  const context = await chromium!.newContext()
  const [page, otherTab] = [await context.newPage(), await context.newPage()]
  await page.goto(new URL(node.ui).origin)
  await expect(page.getByText('shelfmate ui')).toBeVisible()
  await expectAccessible(page, 'logged out')

  const { invite } = await node.api.circles.invite({})
  await page.goto(`${node.ui}&link=${encodeURIComponent(invite)}`)
  await expect(page.getByRole('dialog', { name: 'Join a circle' })).toBeVisible()

  await otherTab.goto(node.ui)
  await expect(otherTab.getByText('shelfmate ui')).toBeVisible()

  await page.evaluate(() => sessionStorage.setItem(sessionStorage.key(0)!, 'a token of another profile'))
  await page.reload()
  await expect(page.getByText('shelfmate ui')).toBeVisible()
  await context.close()
})
