import { albums } from '../electron/engine/recommend/testing/albums.ts'
import { expectAccessible } from './support/accessible.ts'
import type { Home } from './support/home.ts'
import { CIRCLE, expect, test } from './support/test.ts'

const FILES = { 'Seed.zip': 'seed', 'Tool.zip': 'tool', 'Game.zip': 'game' }
const BLUE = 'Miles Davis/Kind of Blue'

async function take({ api }: Home, link: string) {
  await api.downloads.finished(await api.downloads.add({ link }))
}

test('For you suggests works from the first minute, tells the news, hides, explores and forgets', async ({
  cast,
}) => {
  const [owner, taker] = await Promise.all([cast.headless('owner'), cast.headless('taker')])
  const music = albums('owner', BLUE, 'Miles Davis/Milestones', 'Miles Davis/Nefertiti', 'Art Blakey/Moanin')
  const link = await owner.share('Library', { ...FILES, ...music })
  await taker.join(owner)
  const reader = await cast.person('reader', owner)
  await reader.home.share('Mine', albums('reader', BLUE))
  const { page } = reader
  const show = (tab: string) => page.getByRole('radiogroup', { name: 'Show' }).getByText(tab).click()
  const offer = (title: string) =>
    page.getByRole('listitem').filter({ has: reader.button(`More for ${title}`) })

  await test.step('with covers and reasons, and without what the reader has', async () => {
    await reader.open('For you')
    await expect(offer('Milestones')).toContainText('You have “Kind of Blue” by this artist')
    await expect(offer('Kind of Blue')).toBeHidden()
    for (const name of Object.keys(FILES)) await take(taker, link(name))
    await take(reader.home, link('Seed.zip'))
    await expect(offer('Tool.zip')).toContainText('One member downloaded both this and “Seed.zip”')
    await expect(offer('Seed.zip')).toBeHidden()
    await expectAccessible(page, 'For you')
  })

  await test.step('a burst is one unread line, and a standing search has its own', async () => {
    await reader.open('Search')
    await page.getByRole('searchbox').fill('coltrane')
    await reader.button('Tell me when this appears').click()
    await expect(reader.button('Tell me when this appears')).toHaveAttribute('aria-pressed', 'true')
    owner.write('Library', albums('owner', 'John Coltrane/Blue Train', 'Lee Morgan/The Sidewinder'))
    await expect(page.getByRole('link', { name: /^For you/ })).toContainText('2 new')
    await reader.open('For you')
    await expect(reader.row('“coltrane”')).toContainText('“Blue Train” has appeared')
    await reader.button('owner added 2 albums').click()
    await expect(reader.dialog.getByRole('listitem')).toHaveCount(2)
    await reader.dismiss()
    await reader.button('Mark 1 as read').click()
    await expect(page.getByRole('link', { name: /^For you/ })).toHaveText('For you')
    await reader.button('Stop waiting for coltrane').click()
    await expect(page.getByRole('group', { name: 'Waiting for' })).toBeHidden()
  })

  await test.step('not interested, undone on the spot by keyboard and later from the hidden list', async () => {
    await reader.itemAction('Moanin', 'Not interested')
    await expect(reader.button('Undo')).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(reader.button('More for Moanin')).toBeFocused()
    await reader.itemAction('Milestones', 'Nothing by Miles Davis')
    await reader.itemAction('Moanin', 'Not interested')
    await expect(reader.button('Undo')).toHaveCount(3)
    await show('Hidden')
    // The row that leaves keeps its place while the pointer is there, so a second click cannot hit the next one.
    const buttons = page.getByRole('button', { name: /^Bring back/ })
    await expect(buttons).toHaveCount(2)
    const [first, second] = [await buttons.first().boundingBox(), await buttons.last().boundingBox()]
    await buttons.first().click()
    await expect(buttons).toHaveCount(1)
    expect(await buttons.boundingBox()).toEqual(second)
    await page.mouse.move(0, 0)
    await expect.poll(async () => (await buttons.boundingBox())?.y).toBe(first!.y)
    await buttons.click()
    await expect(reader.heading('Nothing is hidden')).toBeVisible()
    await show('Suggestions')
    await expect(offer('Nefertiti')).toBeVisible()
  })

  await test.step('taken with this, as a list and as a graph', async () => {
    await reader.itemAction('Tool.zip', 'Taken with this')
    const rows = reader.dialog.getByRole('listitem')
    await expect(rows).toHaveCount(2)
    await expect(rows.filter({ hasText: 'Seed.zip' })).toContainText(/1 member has both.*You have it/)
    await reader.dialog.getByText('Graph', { exact: true }).click()
    const graph = reader.dialog.getByRole('group', { name: 'Relevance links' })
    await expect(graph.getByRole('button')).toHaveCount(3)
    await expect(graph.locator('path[marker-end]')).toHaveCount(6)
    await graph.getByRole('button', { name: 'Taken with Game.zip' }).press('Enter')
    await expect(graph.locator('[aria-current=true]')).toHaveText('Game.zip')
    await reader.button('Back').click()
    await expect(graph.locator('[aria-current=true]')).toHaveText('Tool.zip')
    await reader.dismiss()
  })

  await test.step('what nobody online holds is still suggested, and says so', async () => {
    await Promise.all([owner.stop(), taker.stop()])
    await expect(offer('Milestones').getByRole('img', { name: 'Nobody who has it is online' })).toBeVisible()
    await expect(offer('Tool.zip')).toContainText('Offline')
  })

  await test.step('an item leaves the history and the card, and comes back', async () => {
    await show('History')
    await expect(reader.row('Seed.zip')).toContainText('members can see it')
    await expectAccessible(page, 'History')
    await reader.button('Remove Seed.zip').click()
    await expect(reader.row('Seed.zip')).toContainText('removed from your history')
    expect((await reader.home.api.recommend.card({})).items).toEqual([])
    await reader.button('Put back Seed.zip').click()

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
