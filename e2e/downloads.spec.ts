import { expect, test } from './support/test.ts'

test('a private download stays off the shelf and the card', async ({ cast }) => {
  const holder = await cast.headless('holder')
  await holder.share('Books', { 'Open.epub': 'for all to see', 'Secret.epub': 'for me alone' })
  const person = await cast.person('first', holder)

  await person.browse('holder', 'Books')
  await person.itemAction('Secret.epub', 'Download privately')
  await expect(person.dialog).toContainText('The members who hold it still see your request')
  await person.confirm('Download')
  await person.button('Download Open.epub').click()
  await person.open('Downloads')
  await expect(person.row('Secret.epub')).toContainText('PrivateDone')
  await expect(person.row('Open.epub')).toContainText('Done')

  for (const screen of ['Shelf', 'Settings']) {
    await person.open(screen)
    await expect(person.page.getByRole('listitem')).toHaveText([/Open\.epub/])
  }
  await person.page.getByRole('switch', { name: 'List my downloads on my card' }).click()
  await expect(person.page.getByText('lists nothing')).toBeVisible()
})

test('a download waits for its holder, and can be paused, resumed and dropped', async ({ cast }) => {
  const holder = await cast.headless('holder')
  const linkOf = await holder.share('Films', { 'Reel.mp4': 'frames' })
  const person = await cast.person('first', holder)
  await holder.stop()
  await person.home.api.downloads.add({ link: linkOf('Reel.mp4') })

  await person.open('Downloads')
  const waiting = 'Starts when someone who holds it is online'
  await expect(person.row('Reel.mp4')).toContainText(waiting)
  await person.button('Pause Reel.mp4').click()
  await expect(person.row('Reel.mp4')).toContainText('Paused')
  await person.button('Resume Reel.mp4').click()
  await expect(person.row('Reel.mp4')).toContainText(waiting)
  await person.button('Drop Reel.mp4').click()
  await person.confirm('Drop download')
  await expect(person.heading('No downloads yet')).toBeVisible()
})
