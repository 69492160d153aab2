import { expectAccessible } from './support/accessible.ts'
import type { Home } from './support/home.ts'
import { CIRCLE, expect, test } from './support/test.ts'

const FILES = { 'Seed.txt': 'seed', 'Song.mp3': 'song', 'Film.mkv': 'film', 'Novel.epub': 'novel' }

async function take({ api }: Home, link: string) {
  await api.downloads.finished(await api.downloads.add({ link }))
}

test('For you explains, filters, hides, explores, keeps apart and forgets', async ({ cast }) => {
  const [owner, taker] = await Promise.all([cast.headless('owner'), cast.headless('taker')])
  const link = await owner.share('Library', FILES)
  await taker.join(owner)
  const reader = await cast.person('reader', owner)
  const { page } = reader
  const show = (tab: string) => page.getByRole('radiogroup', { name: 'Show' }).getByText(tab).click()
  const offer = (name: string, list = 'Recommendations') =>
    page
      .getByRole('list', { name: list })
      .getByRole('listitem')
      .filter({ has: reader.heading(name) })

  await test.step('from the first minute, with the reason', async () => {
    await reader.open('For you')
    await expect(offer('Library')).toContainText('Among the latest that owner shared')
    for (const name of Object.keys(FILES)) await take(taker, link(name))
    await take(reader.home, link('Seed.txt'))
    await expect(offer('Song.mp3')).toContainText('Because you downloaded Seed.txt')
    await expect(offer('Seed.txt')).toBeHidden()
    await expectAccessible(page, 'For you')
  })

  await test.step('a folder is looked into, where single files can be taken', async () => {
    await reader.button('Look inside Library').click()
    await expect(reader.dialog.getByRole('button', { name: 'Download Novel.epub' })).toBeVisible()
    await reader.dismiss()
  })

  await test.step('filters by type', async () => {
    const types = page.getByRole('radiogroup', { name: 'Type' })
    await types.getByText('Video').click()
    await show('History')
    await page.goBack()
    await expect(page.getByRole('list', { name: 'Recommendations' }).getByRole('heading')).toHaveText([
      'Film.mkv',
    ])
    await types.getByText('All').click()
  })

  await test.step('not interested, undone on the spot by keyboard and later from the hidden list', async () => {
    await reader.button('Not interested in Film.mkv').press('Enter')
    await expect(reader.button('Undo')).toBeFocused()
    await expect(offer('Film.mkv')).toBeHidden()
    await page.keyboard.press('Enter')
    await expect(reader.button('Not interested in Film.mkv')).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(reader.button('Undo')).toBeVisible()
    await reader.button('Not interested in Novel.epub').click()
    await expect(reader.button('Undo')).toHaveCount(2)
    await show('Hidden')
    // The row that leaves keeps its place while the pointer is there, so a second click cannot hit the next one.
    const buttons = page.getByRole('button', { name: /^Bring back/ })
    await expect(buttons).toHaveCount(2)
    const [first, second] = [await buttons.first().boundingBox(), await buttons.last().boundingBox()]
    await buttons.first().click()
    await expect(buttons).toHaveCount(1)
    expect(await buttons.boundingBox()).toEqual(second)
    await page.mouse.move(0, 0)
    await expect.poll(() => buttons.boundingBox()).toEqual(first)
    await buttons.click()
    await expect(reader.heading('Nothing is hidden')).toBeVisible()
    await show('Suggestions')
    await expect(offer('Film.mkv')).toBeVisible()
  })

  await test.step('taken with this, as a list and as a graph', async () => {
    await reader.itemAction('Song.mp3', 'Taken with this')
    const rows = reader.dialog.getByRole('listitem')
    await expect(rows).toHaveCount(3)
    await expect(rows.filter({ hasText: 'Seed.txt' })).toContainText(/1 member took both.*You have it/)
    await reader.dialog.getByText('Graph', { exact: true }).click()
    const graph = reader.dialog.getByRole('group', { name: 'Relevance links' })
    await expect(graph.getByRole('button')).toHaveCount(4)
    await expect(graph.locator('path[marker-end]')).toHaveCount(12)
    await graph.getByRole('button', { name: 'Taken with Novel.epub' }).press('Enter')
    await expect(graph.locator('[aria-current=true]')).toHaveText('Novel.epub')
    await reader.button('Back').click()
    await expect(graph.locator('[aria-current=true]')).toHaveText('Song.mp3')
    await reader.dismiss()
  })

  await test.step('what nobody online holds is kept for later', async () => {
    await Promise.all([owner.stop(), taker.stop()])
    await expect(offer('Song.mp3', 'For later')).toBeVisible()
    await expect(page.getByRole('list', { name: 'Recommendations' })).toBeHidden()
  })

  await test.step('an item leaves the history and the card, and comes back', async () => {
    await show('History')
    await expect(reader.row('Seed.txt')).toContainText('members can see it')
    await expectAccessible(page, 'History')
    await reader.button('Remove Seed.txt').click()
    await expect(reader.row('Seed.txt')).toContainText('removed from your history')
    expect((await reader.home.api.recommend.card({})).items).toEqual([])
    await reader.button('Put back Seed.txt').click()

    await reader.open('Settings')
    await expect(page.getByText(`your history in ${CIRCLE} lists 1 item`)).toBeVisible()
    await page.getByLabel('Count downloads from').selectOption('The last month')
    await expect
      .poll(() => reader.home.api.recommend.preferences())
      .toEqual({ ranker: 'regression', windowDays: 30 })
    await page.getByRole('switch', { name: 'Share my download history' }).click()
    await expect(page.getByText(`your history in ${CIRCLE} lists nothing`)).toBeVisible()
  })
})
