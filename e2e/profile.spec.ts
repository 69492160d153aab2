import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessible.ts'
import { CIRCLE, expect, test } from './support/test.ts'

test('a damaged database is explained, and a backup brings the profile back', async ({ cast, shell }) => {
  const person = await cast.person('first')
  const { home, window } = person
  const circles = await home.api.circles.list()
  const folder = home.write('Backups', { '.keep': '' })

  await person.open('Settings')
  await window.pickFolder(person.button('Back up…'), folder)
  await expect(person.page.getByText('The backup is saved')).toBeVisible()
  await expect(person.button('Back up…')).toBeFocused()
  const backup = readdirSync(folder).find((name) => name.endsWith('.shelfmate'))!

  await window.stop()
  writeFileSync(join(home.profileDir, 'shelfmate.db'), 'Not a database any more. '.repeat(100))
  await window.start()
  const notice = person.page.getByRole('alert').filter({ hasText: 'database was damaged' })
  await expect(notice).toContainText('set-aside')
  await expect(person.heading('Set up your shelf')).toBeVisible()

  const restore = person.button('Restore from a backup')
  if (shell === 'electron') {
    await window.pickFolder(restore, join(folder, backup))
  } else {
    await restore.click()
    await person.dialog.getByLabel('Folder path').fill(folder)
    await person.dialog.getByLabel('Folder path').press('Enter')
    await person.dialog.getByRole('checkbox', { name: backup }).check()
    await expectAccessible(person.page, 'the picker', '[role=dialog]')
    await person.button('Choose 1 file').click()
  }
  await person.dialog.getByRole('button', { name: 'Restore', exact: true }).click()
  await expect(person.dialog.getByRole('alert')).toContainText('Choose whether')
  await expectAccessible(person.page, 'restoring')
  await person.dialog.getByRole('radio', { name: 'or its replacement' }).check()
  await person.confirm('Restore')

  await expect(person.switcher).toContainText(CIRCLE)
  await expect(notice).toBeHidden()
  expect(await home.api.circles.list()).toEqual(circles)
})
