import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { photoOf } from '../electron/engine/content/testing/photo.ts'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test("a member's photos are looked through by date without a download, and several are kept at once", async ({
  cast,
}) => {
  const holder = await cast.headless('holder')
  const days = ['2024:07:03', '2024:07:02', '2024:07:01', '2019:12:24', '2019:12:23']
  await holder.share(
    'Summer',
    Object.fromEntries(
      days.map((day, at) => [
        `IMG_${at}.jpg`,
        photoOf({ taken: `${day} 12:30:00`, width: 1600, height: 1200 }),
      ]),
    ),
  )
  const person = await cast.person('viewer', holder)
  const { page, dialog, home } = person
  await person.open('Library')
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([/July 2024 3/, /December 2019 2/])
  await expect(person.button('View IMG_4.jpg').locator('img')).toHaveJSProperty('naturalWidth', 440)
  await expectAccessible(page, 'photos')

  await person.button('View IMG_0.jpg').press('ArrowDown')
  await expect(person.button('View IMG_3.jpg')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('img', { name: 'IMG_3.jpg' })).toHaveJSProperty('naturalWidth', 1600)
  await expect(dialog).toContainText('24 December 2019')
  await dialog.getByRole('button', { name: 'Slideshow' }).click()
  await expect(dialog.getByRole('img', { name: 'IMG_4.jpg' })).toBeVisible()
  await person.dismiss()

  await person.button('View IMG_0.jpg').click()
  await expect(dialog.getByRole('img', { name: 'IMG_0.jpg' })).toBeVisible()
  await person.paste((await holder.api.shelf.files({})).rows[0].link)
  await expect(page.getByRole('img', { name: 'IMG_0.jpg' })).toBeHidden()
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  expect((await home.api.downloads.list({})).total).toBe(0)
  expect(readdirSync(home.downloadsDir)).toEqual([])

  await person.tick('IMG_1.jpg').click()
  await person.button('View IMG_3.jpg').click({ modifiers: ['Shift'] })
  await expect(page.getByText('3 selected')).toBeVisible()
  await person.button('Download').click()
  await expect.poll(async () => (await home.api.downloads.summary({})).done).toBe(3)
  expect(readdirSync(join(home.downloadsDir, 'Summer')).toSorted()).toEqual([
    'IMG_1.jpg',
    'IMG_2.jpg',
    'IMG_3.jpg',
  ])
})
