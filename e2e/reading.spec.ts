import { readdirSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { pdfOf } from '../electron/engine/content/testing/pdf.ts'
import { epubOf } from '../electron/engine/content/testing/zipped.ts'
import { expectAccessible } from './support/accessible.ts'
import { expect, test } from './support/test.ts'

const FILLER = 'The colony was weighed again, and nothing had changed since the week before.'

/** The highlighted match that is chosen, if it is in the window. */
const chosenMatch = (page: Page) =>
  page.evaluate(() => {
    const [range] = [...(CSS.highlights.get('chosen-match') ?? [])] as Range[]
    const top = range?.getBoundingClientRect().top ?? -1
    return top > 0 && top < innerHeight ? range?.toString() : undefined
  })

test('a member’s documents open where search found them, and nothing is kept or run', async ({ cast }) => {
  const holder = await cast.headless('holder')
  const pages = Array.from({ length: 40 }, (_, index) =>
    index === 29 ? `${FILLER}\nThey seal it with pro-\npolis.` : FILLER,
  )
  const chapters = Array<string>(30).fill(`<h1>A week</h1>${`<p>${FILLER}</p>`.repeat(100)}`)
  chapters[24] += `<p>Then came the swarm. <a href="https://example.org/more">More</a></p>
    <script>document.title = 'ran'</script><img src="https://example.org/a.png"/>`
  await holder.share('Papers', {
    '2104.01234v2.pdf': pdfOf(pages, { info: { Title: 'Winter Losses' } }),
    'Diary/diary.epub': epubOf(chapters, { title: 'A Keeper’s Diary' }),
  })
  await holder.api.descriptions.finished({})
  await holder.api.library.settle({})
  const person = await cast.person('first', holder)
  const { page, dialog, home } = person

  await person.askCircle('propolis')
  await person.button('View Winter Losses').click()
  await expect(dialog.getByRole('heading')).toHaveText('Winter Losses')
  await expect.poll(() => chosenMatch(page)).toBe('pro-polis')
  await expect(dialog.getByRole('textbox', { name: 'Page' })).toHaveValue('30')
  await expect(dialog.locator('.page[data-page-number="15"] canvas')).toHaveCount(0)
  await expectAccessible(page, 'a PDF', '[role=dialog]')
  await page.keyboard.press('ControlOrMeta+F')
  await page.keyboard.type('week before')
  await expect(dialog.getByRole('status')).toHaveText('30 of 40')
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('textbox', { name: 'Page' })).toHaveValue('31')
  await page.keyboard.press('Escape')
  await expect(dialog.getByRole('document')).toBeFocused()
  await page.keyboard.press('Escape')

  await person.askCircle('swarm')
  await person.button('View A Keeper’s Diary').click()
  await expect.poll(() => chosenMatch(page)).toBe('swarm')
  await dialog.getByRole('link', { name: 'More' }).click()
  const question = page.getByRole('dialog', { name: 'Open this link in your browser?' })
  await expect(question).toContainText('https://example.org/more')
  await page.keyboard.press('Escape')
  await expect(question).toBeHidden()
  await expect(dialog.getByRole('document')).toBeFocused()
  expect(await page.title()).not.toBe('ran')
  expect(readdirSync(home.downloadsDir)).toEqual([])
})
