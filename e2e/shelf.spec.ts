import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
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
  await page.keyboard.press('Tab')
  await page.keyboard.press('Tab')
  await page.keyboard.press('ArrowDown')
  await expect(person.button('More for scan 001.txt')).toBeFocused()
  await page.getByRole('group', { name: 'Files and folders' }).press('End')
  await expect(person.row('scan 599.txt')).toBeInViewport()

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
})
