import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

test('a private download stays off the shelf and the card', async ({ cast }) => {
  const holder = await cast.headless('holder')
  await holder.share('Books', { 'Open.epub': 'for all to see', 'Secret.mobi': 'for me alone' })
  const person = await cast.person('first', holder)

  await person.browse('holder', 'Books')
  // A click on what cannot be opened yet offers what can be done with it.
  await person.row('Secret.mobi').click()
  await person.page.getByRole('menuitem', { name: 'Download privately' }).click()
  await expect(person.dialog).toContainText('The members who hold it still see your request')
  await person.confirm('Download')
  await person.button('Download Open.epub').press('Enter')
  await expect(person.button('More for Open.epub')).toBeFocused()
  await person.open('Transfers')
  await expect(person.row('Secret.mobi')).toContainText('PrivateDone')
  await expect(person.row('Open.epub')).toContainText('Done')

  for (const screen of ['Shelf', 'Settings']) {
    await person.open(screen)
    await expect(person.page.getByRole('listitem')).toHaveText([/Open\.epub/])
  }
  await person.page.getByRole('switch', { name: 'Share my download history' }).click()
  await expect(person.page.getByText('lists nothing')).toBeVisible()
})

test('some files of a folder, or the whole folder of a search hit, are taken and then cleared', async ({
  cast,
}) => {
  const holder = await cast.headless('holder')
  await holder.share('Trips', {
    'Coast/a.pdf': '1',
    'Coast/b.pdf': '22',
    'Coast/c.pdf': '333',
    'Coast/d.pdf': '4444',
    'Hills/summit.pdf': 'up',
    'Hills/notes.txt': 'down',
  })
  const person = await cast.person('first', holder)
  const { page, home } = person

  await person.browse('holder', 'Trips', 'Coast')
  // The selection below is then downloaded from a folder that was found again by its id.
  await page.reload()
  await person.tick('b.pdf').click()
  await person.row('d.pdf').click({ modifiers: ['Shift'] })
  await expect(page.getByText('3 selected')).toBeVisible()
  await person.row('c.pdf').click({ modifiers: ['ControlOrMeta'] })
  await person.row('d.pdf').click({ button: 'right' })
  await expectAccessible(page, 'a selection and its menu')
  await page.getByRole('menuitem', { name: 'Download', exact: true }).click()
  await expect(person.row('d.pdf')).toContainText('You have it')
  expect(readdirSync(join(home.downloadsDir, 'Coast'))).toEqual(['b.pdf', 'd.pdf'])

  await person.askCircle('summit')
  await person.itemAction('summit.pdf', 'Download its folder')
  await expect(person.dialog).toContainText('Hills2 files')
  await person.confirm('Download')
  await person.open('Transfers')
  await expect(page.getByRole('listitem')).toHaveText([/Hills.*Done/, /Coast.*Part of the folder.*Done/])

  // Escape closes only what lies on top.
  await person.button('Open Hills').click()
  await person.button('More for summit.pdf').press('Enter')
  await expect(page.getByRole('menuitem').first()).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(person.button('More for summit.pdf')).toBeFocused()
  await person.button('View notes.txt').click()
  await expect(page.getByRole('document', { name: 'Text' })).toHaveText('down')
  await page.keyboard.press('Escape')
  await expect(person.button('View notes.txt')).toBeFocused()
  await person.dismiss()

  await page.getByRole('radiogroup', { name: 'Show' }).getByText('Under way').click()
  await page.reload()
  await expect(person.heading('Nothing is under way')).toBeVisible()
  await page.goBack()
  await person.button('Clear finished').click()
  await person.confirm('Clear')
  await expect(person.heading('No downloads yet')).toBeVisible()
  expect(readdirSync(join(home.downloadsDir, 'Hills'))).toEqual(['notes.txt', 'summit.pdf'])
})

test('downloads are retried, and queued, ordered, paused and dropped while their holder is offline', async ({
  cast,
}) => {
  const holder = await cast.headless('holder')
  const linkOf = await holder.share('Films', {
    'Reel.mp4': 'frames',
    'Short.mp4': 'few',
    'Trailer.mp4': 'cuts',
  })
  const person = await cast.person('first', holder)
  const { page, home } = person
  await person.browse('holder', 'Films')

  // A file takes the place of the folder that a paused download was going to.
  await home.api.settings.update({ downLimit: 1 })
  const to = home.write('Drive', { keep: '' })
  const big = await holder.share('Big', { 'Epic.bin': new Uint8Array(3_000_000) })
  const { number } = await home.api.downloads.add({ link: big('Epic.bin'), to })
  await home.api.downloads.pause({ number })
  rmSync(to, { recursive: true })
  writeFileSync(to, '')
  await home.api.settings.update({ downLimit: 0 })
  await person.open('Transfers')
  await person.button('Resume Epic.bin').click()
  await person.button('Why Epic.bin stopped').click()
  await expect(person.dialog).toContainText('Cannot download "Epic.bin"')
  await person.dismiss()
  rmSync(to)
  await person.button('Retry Epic.bin').click()
  await expect(person.row('Epic.bin')).toContainText('Done')
  await person.itemAction('Epic.bin', 'Remove from list')

  await holder.stop()
  await home.api.downloads.add({ link: linkOf('Reel.mp4') })
  await person.browse('holder')
  await expect(page.getByText('Their shelf (saved copy)')).toBeVisible()
  await person.button('Open Films').click()
  await person.button('Download Short.mp4').click()
  await expect(person.row('Short.mp4')).toContainText('Waiting')

  await person.open('Transfers')
  const rows = page.getByRole('listitem')
  await expect(rows).toHaveText([/Reel.*Starts when someone who has it is online/, /Short/])
  await expectAccessible(page, 'waiting downloads')
  await person.itemAction('Short.mp4', 'High priority')
  await expect(rows).toHaveText([/Short.*High/, /Reel/])
  await person.tick('all').click()
  await person.button('Pause').click()
  await expect(rows).toHaveText([/Paused/, /Paused/])
  await person.button('Drop Reel.mp4').click()
  await person.confirm('Drop download')
  await expect(rows).toHaveText([/Short/])
})

test('every row says what is on this disk, and one click never publishes or duplicates', async ({ cast }) => {
  const holder = await cast.headless('holder')
  const files = { 'a.txt': 'first note', 'b.txt': 'second note', 'long.bin': new Uint8Array(3_000_000) }
  await holder.share('Notes', files)
  const person = await cast.person('first', holder)
  const { page, home } = person
  const saved = join(home.downloadsDir, 'Notes')

  await home.api.settings.update({ downLimit: 100 })
  await person.browse('holder')
  await person.itemAction('Notes', 'Download privately')
  await person.confirm('Download')
  await person.button('Open Notes').click()
  await expect(person.row('long.bin')).toContainText('%')
  await expect(person.button('Download long.bin')).toBeHidden()
  await home.api.settings.update({ downLimit: 0 })
  await expect(page.getByRole('listitem')).toHaveText(Array(3).fill(/You have it, privately/))
  await person.button('View a.txt').click()
  await expect(page.getByRole('document', { name: 'Text' })).toHaveText('first note')
  await person.dismiss()

  rmSync(join(saved, 'b.txt'))
  await expect(person.button('Download b.txt')).toBeVisible()
  await person.open('Transfers')
  await expect(person.row('Notes')).toContainText('Some files are missing')
  await expectAccessible(page, 'a download that has lost files')
  await person.button('Get the rest Notes').click()
  await expect(person.row('Notes')).toContainText('PrivateDone')

  await holder.share('Notes', { 'c.txt': 'third note' })
  await person.browse('holder')
  await person.button('Get the new file Notes').click()
  await expect(person.row('Notes')).toContainText('You have it, privately')
  expect(readdirSync(home.downloadsDir)).toEqual(['Notes'])
  expect(readdirSync(saved)).toEqual(['a.txt', 'b.txt', 'c.txt', 'long.bin'])
  expect((await home.api.shelf.files({})).rows).toEqual([])

  await person.itemAction('Notes', 'Share with this circle')
  await person.confirm('Share')
  await person.open('Shelf')
  await expect(page.getByRole('listitem')).toHaveText([/Notes4 files/])
})
