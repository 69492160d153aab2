import { existsSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('a long folder is paged by keyboard, says what was left out, and can be unshared', async ({ cast }) => {
  const person = await cast.person('first')
  const names = Array.from({ length: 600 }, (_, index) => `scan ${String(index).padStart(3, '0')}.txt`)
  const folder = person.home.write('Scans', {})
  person.home.write('Scans', { '.hidden': 'not for sharing' })
  symlinkSync(person.home.write('Diary', { 'today.txt': 'mine' }), join(folder, 'shortcut'), 'junction')
  await person.home.share('Scans', Object.fromEntries(names.map((name) => [name, name])))
  const { page } = person

  await person.open('Shelf')
  await page.getByRole('button', { name: 'left out' }).click()
  await expect(person.row('shortcut')).toContainText(/link/i)
  await person.dismiss()

  await person.button('Open Scans').press('Enter')
  await expect(person.row('scan 000.txt')).toBeVisible()
  expect(await page.getByRole('listitem').count()).toBeLessThan(40)
  await expect(person.tick('scan 000.txt')).toBeFocused()
  await page.keyboard.press('Shift+ArrowDown')
  await expect(person.tick('scan 001.txt')).toBeFocused()
  await expect(page.getByText('2 selected')).toBeVisible()
  await page.keyboard.press('Shift+End')
  await expect(person.tick('scan 599.txt')).toBeFocused()
  await expect(page.getByText('600 selected')).toBeVisible()
  await page.keyboard.press('Escape')

  await person.button('Name').click()
  await expect(page.getByRole('listitem').first()).toContainText('scan 599.txt')

  await test.step('reload, Back and Forward keep the folder, the order and the scroll position', async () => {
    const list = page.getByRole('group', { name: 'Files and folders' })
    await list.evaluate((element) => element.scrollTo(0, 400 * 60))
    await expect(page).toHaveURL(/top=24000/)
    await page.reload()
    await expect(person.row('scan 199.txt')).toBeInViewport()
    await person.open('Transfers')
    await page.goBack()
    await expect(person.row('scan 199.txt')).toBeInViewport()
    await page.goBack()
    await expect(person.button('Open Scans')).toBeVisible()
    await page.goForward()
    await expect(person.row('scan 199.txt')).toBeInViewport()
    await list.press('Home')
  })

  await person.itemAction('scan 599.txt', 'Copy link')
  await expect(page.getByText('Link copied')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+V')
  await expect(person.dialog).toContainText('scan 599.txt')
  await person.dismiss()

  await person.button('Your shelf').click()
  await person.itemAction('Scans', 'Stop sharing')
  await person.confirm('Stop sharing')
  await expect(person.heading('Your shelf is empty')).toBeVisible()
  expect(existsSync(join(folder, 'scan 000.txt'))).toBe(true)

  await page.goBack()
  await expect(person.heading('This folder is no longer here')).toBeVisible()
  await person.button('Go to the nearest folder').click()
  await expect(person.heading('Your shelf is empty')).toBeVisible()
  await page.goBack()
  await person.home.api.circles.create({ name: 'Another' })
  await expect(person.switcher).toContainText('Another')
  await expect(person.heading('Your shelf is empty'), 'the other circle’s folder is ignored').toBeVisible()
})

test('sharing the home folder asks first, a double click opens one folder, and keys move along a row', async ({
  cast,
}) => {
  const person = await cast.person('first')
  const { page, home } = person
  await person.open('Shelf')
  await expect(page.getByRole('main')).toBeFocused()
  await person.window.pickFolder(person.button('Share a folder'), home.dir)
  await expect(person.dialog).toContainText('Share your whole home folder?')
  await person.dismiss()
  expect(await home.api.shelf.shares({})).toEqual([])

  await home.share('Outer', { 'Middle/Inner/deep.txt': 'text' })
  await expect(page.getByRole('listitem')).toHaveText([/Outer1 file/])
  await person.button('Open Outer').hover()
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount })
    await page.mouse.up({ clickCount })
    await expect(clickCount === 1 ? person.tick('Middle') : person.button('Open Middle')).toBeFocused()
  }
  await page.keyboard.press('ArrowLeft')
  await expect(person.tick('Middle')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(person.tick('Inner')).toBeFocused()
  await page.keyboard.press('Alt+ArrowUp')
  await expect(person.tick('Middle')).toBeFocused()
})

test('a scan is stopped and goes on, and Settings keep files off the shelf', async ({ cast }) => {
  const person = await cast.person('first')
  const { page, home } = person
  const path = home.write('Films', { 'notes.txt': 'kept', 'notes.bak': 'not kept', 'long.mkv': '' })
  // It takes no room, and far longer to read than the test waits.
  truncateSync(join(path, 'long.mkv'), 2 ** 38)
  await person.open('Shelf')
  await home.api.shelf.share({ path })
  await expect(person.row('to go')).toContainText('Films')
  await expectAccessible(page, 'a share that is being read')
  await person.button('Stop reading Films').click()
  await expect(person.row('Stopped')).toContainText('Films')
  rmSync(join(path, 'long.mkv'))
  await person.button('Go on reading Films').click()
  await expect(page.getByRole('listitem')).toHaveText([/Films2 files/])

  await person.open('Settings')
  await page.getByLabel('Never share', { exact: true }).fill('*.BAK\nTaxes\n\n')
  await person.button('Save what is never shared').click()
  await page.getByLabel('Look for missed changes').selectOption('Every day')
  await expect
    .poll(() => home.api.settings.get())
    .toMatchObject({ excluded: ['*.BAK', 'Taxes'], rescanMinutes: 1440 })
  const matches = page.getByRole('group', { name: 'What each line keeps back' })
  await expect(matches).toContainText('*.BAK keeps back Films/notes.bak')
  await expect(matches).toContainText('Taxes keeps nothing back now')
  await expectAccessible(page, 'what Never share matches')
  await person.open('Shelf')
  await person.button('Open Films').click()
  await expect(page.getByRole('listitem')).toHaveText([/notes\.txt/])

  await person.itemAction('notes.txt', 'Keep back')
  await person.confirm('Keep back')
  await expect(person.heading('Nothing here')).toBeVisible()
  await person.open('Settings')
  await expect(matches).toContainText(`${join(path, 'notes.txt')} keeps back Films/notes.txt`)
})
