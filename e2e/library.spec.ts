import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { songOf } from '../electron/engine/content/testing/song.ts'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

/** Ten minutes of one colour, with a sound track in AC3. */
const FILM = readFileSync(join(import.meta.dirname, 'support/vp8-ac3.mkv'))

const track = (album: string, number: number, title: string, seconds: number) => ({
  [`${album}/${number}.mp3`]: songOf({ title, artist: 'Test tones', album, track: number }, { seconds }),
})

test('a member’s album plays through and a film resumes, with nothing downloaded until Keep', async ({
  cast,
}) => {
  const holder = await cast.headless('holder')
  await holder.share('Shared', {
    ...track('Night', 1, 'Dusk', 0.3),
    ...track('Night', 2, 'Moon', 600),
    'Harbour (2011)/Harbour (2011).mkv': FILM,
    'Harbour (2011)/Harbour (2011).en.srt': '1\n00:00:00,000 --> 00:10:00,000\n<i>Fish</i> <chips>\n',
  })
  await holder.api.library.settle({})
  const person = await cast.person('first', holder)
  const { page, dialog, home } = person
  const link = (name: string) => page.getByRole('link', { name, exact: true })

  await person.open('Library')
  await expect(page.getByRole('navigation', { name: 'Sections' })).toHaveText('MusicFilmsFolders')
  await link('Night').click()
  await person.button('Play').click()
  const player = page.getByRole('region', { name: 'Player' })
  await expect(player).toContainText('MoonTest tones')
  await expectAccessible(page, 'an album')

  await person.button('Back').click()
  await person.button('Films').click()
  await expect(player.locator('audio[data-current]')).toHaveJSProperty('paused', false)
  await person.button('Play Harbour').press('Enter')
  await expect(player.locator('audio[data-current]')).toHaveJSProperty('paused', true)
  await expect(dialog.getByRole('alert')).toContainText('sound')
  const video = dialog.locator('video')
  const subtitle = (film: HTMLVideoElement) =>
    (film.textTracks[0]?.activeCues?.[0] as VTTCue | undefined)?.getCueAsHTML().textContent
  await expect.poll(() => video.evaluate(subtitle)).toBe('Fish <chips>')
  await video.evaluate(async (film: HTMLVideoElement) => {
    film.pause()
    film.currentTime = 300
    await new Promise((resolve) => film.addEventListener('seeked', resolve))
  })
  await page.keyboard.press('Escape')
  await expect.poll(() => home.api.positions.list({})).toMatchObject([{ seconds: 300 }])
  await page.reload()
  await link('Harbour').click()
  await person.button('Resume at 5:00').click()
  await expect
    .poll(() => video.evaluate((film: HTMLVideoElement) => film.played.length && film.played.start(0)))
    .toBe(300)
  await page.keyboard.press('Escape')
  expect(readdirSync(home.downloadsDir)).toEqual([])

  await person.button('Keep').click()
  await expect(person.button('You have it')).toBeFocused()
  expect(readdirSync(join(home.downloadsDir, 'Harbour (2011)'))).toHaveLength(2)

  await holder.stop()
  await person.open('Library')
  await page.getByLabel('Where it is').selectOption('Available now')
  await person.button('Show everything').click()
  await link('Night').click()
  await expect(page.getByText('holder is offline')).toBeVisible()
})
