import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Person } from './support/person.ts'
import { expect, test } from './support/test.ts'

const ALBUM = {
  'Morning song.mp3': randomBytes(300_000),
  'Rêverie du soir.flac': randomBytes(1_200_000),
  'Sleeve notes.txt': Buffer.from('Nobody takes this one.'),
}

async function introduce(person: Person, name: string) {
  await person.page.getByLabel('Your name').fill(name)
  await person.window.pickFolder(person.button('Change…'), person.home.downloadsDir)
  await expect(person.page.getByRole('textbox', { name: 'Download folder' })).toHaveValue(
    person.home.downloadsDir,
  )
}

async function expectBothSongs(person: Person) {
  await person.open('Transfers')
  for (const name of ['Morning song.mp3', 'Rêverie du soir.flac'] as const) {
    await expect(person.row(name)).toContainText('Done')
    expect(readFileSync(join(person.home.downloadsDir, name)).equals(ALBUM[name])).toBe(true)
  }
  await expect(person.page.getByRole('listitem')).toHaveCount(2)
}

test('three people share, find, download, get a recommendation and restart', async ({ cast }) => {
  const everyone = await Promise.all([cast.newcomer(), cast.newcomer(), cast.newcomer()])
  const [first, second, third] = everyone

  const invite = await test.step('the first creates a circle and shares a folder', async () => {
    await expect(first.heading('What your circle can see')).toBeVisible()
    await introduce(first, 'first')
    await first.page.getByLabel('Circle name').fill('Listening club')
    await first.page.getByLabel('No, all on this network').check()
    await first.button('Create circle').click()
    await expect(first.heading('Your shelf is empty')).toBeVisible()
    await first.window.pickFolder(first.button('Share a folder'), first.home.write('Album', ALBUM))
    await expect(first.row('3 files · 1.5 MB')).toContainText('Album')
    await first.circleAction('Invite someone')
    const link = await first.dialog.getByLabel('Invite link').inputValue()
    await first.dismiss()
    return link
  })

  async function joinAs(person: Person, name: string) {
    await introduce(person, name)
    await person.paste(invite)
    await expect(person.page.getByText('An invite to Listening club')).toBeVisible()
    await person.button('Join circle').click()
    await expect(person.switcher).toContainText('Listening club')
  }

  await test.step('the second joins, browses, searches and downloads two files', async () => {
    await joinAs(second, 'second')
    await second.browse('first', 'Album')
    await second.button('Download Morning song.mp3').click()
    await expect(second.row('Morning song.mp3')).toContainText('You have it')

    await second.askCircle('REVER')
    await expect(second.page.getByText('1 of 1 member answered')).toBeVisible()
    await expect(second.row('Rêverie du soir.flac')).toContainText('From first')
    await second.button('Download Rêverie du soir.flac').click()
    await expectBothSongs(second)
  })

  await test.step('the third downloads one, and is offered the other', async () => {
    await joinAs(third, 'third')
    await third.browse('first', 'Album')
    await third.button('Download Morning song.mp3').click()
    await expect(third.row('Morning song.mp3')).toContainText('You have it')
    await third.open('For you')
    await expect(third.row('Rêverie du soir')).toContainText(
      'second and first have this and your “Morning song”',
    )
    await third.itemAction('Rêverie du soir', /^Download$/)
    await expectBothSongs(third)
  })

  await test.step('all three restart and reconnect, and nothing is lost', async () => {
    await Promise.all(everyone.map(({ window }) => window.stop()))
    await Promise.all(everyone.map(({ window }) => window.start()))
    for (const person of everyone) {
      await expect
        .poll(async () => (await person.home.api.circles.list()).find(({ current }) => current)?.online)
        .toBe(2)
      await expect(person.page.getByText('Reconnecting…')).toBeHidden()
      await expect(person.switcher).toContainText('Listening club2 others online')
    }
    await expectBothSongs(second)
    await expectBothSongs(third)
    await third.open('Settings')
    await expect(third.page.getByText('your history in Listening club lists 2 items')).toBeVisible()
    await first.browse('third')
    await expect(first.row('Rêverie du soir.flac')).toContainText('You have it')
    await second.browse('first', 'Album')
    await expect(second.button('Download Sleeve notes.txt')).toBeVisible()
  })
})
