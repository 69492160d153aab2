import { join } from 'node:path'
import { expectAccessible } from './support/accessible.ts'
import { pictureAndFilm, song } from './support/samples.ts'
import { expect, test } from './support/test.ts'

test('a song plays and seeks while it downloads under a limit, and its holder sees the upload', async ({
  cast,
}) => {
  const holder = await cast.person('holder')
  // At the limit set below, all of it would take longer to arrive than a test may run.
  await holder.home.share('Album', { '01.wav': song('Long night', 'Test tones', 1800) })
  const person = await cast.person('first', holder.home)
  const { page } = person

  await person.open('Settings')
  await page.getByLabel('Download limit').fill('1')
  await page.keyboard.press('Enter')
  await expect.poll(() => person.home.api.settings.get()).toMatchObject({ downLimit: 977, upLimit: 0 })

  await person.browse('holder', 'Album')
  await expect(person.row('01.wav')).toContainText('Test tones – Long night · 30:00')
  await person.button('Download 01.wav').click()
  await person.button('Play 01.wav').click()
  const player = page.getByRole('region', { name: 'Player' })
  const playedTo = () =>
    player.locator('audio[data-current]').evaluate((audio: HTMLAudioElement) => audio.currentTime)
  await expect.poll(playedTo).toBeGreaterThan(0)

  await person.open('Transfers')
  const slider = player.getByRole('slider', { name: 'Position' })
  const track = (await slider.locator('..').boundingBox())!
  await page.mouse.click(track.x + track.width * 0.9, track.y + track.height / 2)
  await expect.poll(playedTo).toBeGreaterThan(1500)
  const landed = await playedTo()
  await expect.poll(playedTo).toBeGreaterThan(landed)

  await holder.open('Transfers')
  await expect(holder.row('first')).toContainText(/01\.wav.*first.*B\/s/)
  await person.button('Pause').click()
  await expect(person.button('Play')).toBeVisible()
  await person.button('Pause 01.wav').click()
  await Promise.all([expectAccessible(page, 'the player'), expectAccessible(holder.page, 'uploads')])
})

test('own files open in the viewer and the player, and pictures get thumbnails', async ({ cast }) => {
  const person = await cast.person('first')
  const { page, dialog } = person
  const { picture, film } = await pictureAndFilm(page)
  await person.home.share('Mixed', {
    'a.png': picture,
    'b.webm': film,
    'broken.png': 'not a picture',
    'huge.log': `<b>first line</b>\n${'filler\n'.repeat(500_000)}last line`,
    'one.wav': song('One', 'Test tones', 1),
    'two.wav': song('Two', 'Test tones', 60, picture),
    'ticket.zip': 'for another program',
  })
  await person.open('Shelf')
  await person.button('Open Mixed').click()
  for (const name of ['a.png', 'two.wav'])
    await expect(person.row(name).locator('img')).toHaveJSProperty('naturalWidth', 320)

  await person.button('View a.png').press('Enter')
  await expect(dialog.getByRole('img', { name: 'a.png' })).toHaveJSProperty('naturalWidth', 320)
  await expectAccessible(page, 'a picture', '[role=dialog]')
  await expect(person.button('Next')).toBeEnabled()
  await page.keyboard.press('ArrowRight')
  await expect(dialog).toContainText(/broken\.png.*It may be damaged/)
  await person.dismiss()
  await expect(person.button('View a.png')).toBeFocused()

  await person.button('Play b.webm').click()
  await expect(dialog.locator('video')).toHaveJSProperty('videoWidth', 320)
  await person.dismiss()

  const reply = page.waitForResponse((response) => response.request().headers()['range'] === 'bytes=0-199999')
  await person.button('View huge.log').click()
  expect((await reply).status()).toBe(206)
  await expect(dialog.getByRole('document')).toContainText('<b>first line</b>')
  await expect(dialog.getByText('This is the first 200 KB')).toBeVisible()
  await person.dismiss()

  await person.button('Open ticket.zip').click()
  await expect(dialog).toContainText(join(person.home.dir, 'Mixed', 'ticket.zip'))
  await person.dismiss()

  const player = page.getByRole('region', { name: 'Player' })
  await person.button('Play one.wav').click()
  await expect(player).toContainText('TwoTest tones')
  await expect(person.row('two.wav').getByRole('img', { name: 'In the player' })).toBeVisible()
  await person.button('Pause').click()
  await person.button('Play two.wav').click()
  await expect(player.locator('audio[data-current]')).toHaveJSProperty('paused', false)
})
