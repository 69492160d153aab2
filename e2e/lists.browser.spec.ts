import type { Route } from '@playwright/test'
import { expect, test } from './support/test.ts'

const TOTAL = 500_000

test('every row of half a million can be reached, by scrollbar, wheel and keyboard', async ({ cast }) => {
  const person = await cast.person('first')
  const { page } = person
  await person.home.share('Many', { 'row.txt': 'text' })
  const [template] = (await person.home.api.shelf.files({})).rows
  // Making so many files would take minutes, and it is the list that is under test.
  await page.route('**/api/shelf/browse', (route) => {
    const { offset, limit } = route.request().postDataJSON().json
    const rows = Array.from({ length: Math.min(limit, TOTAL - offset) }, (_, index) => {
      const name = `row ${offset + index + 1}.txt`
      return { ...template, name, path: name, have: true }
    })
    return route.fulfill({ json: { json: { rows, total: TOTAL } } })
  })
  await person.open('Shelf')
  const list = page.getByRole('group', { name: 'Files and folders' })
  const topRow = () =>
    list.evaluate((element) => {
      const { x, y } = element.getBoundingClientRect()
      return Number(document.elementFromPoint(x + 100, y + 5)?.closest('li')?.ariaPosInSet)
    })

  await list.press('End')
  await expect(person.row(`row ${TOTAL}.txt`)).toBeInViewport({ ratio: 0.9 })
  await page.keyboard.press('ArrowUp')
  await expect(person.tick(`row ${TOTAL - 1}.txt`)).toBeFocused()

  await list.evaluate((element) => element.scrollTo(0, (element.scrollHeight - element.clientHeight) / 2))
  await expect.poll(async () => Math.abs((await topRow()) - TOTAL / 2)).toBeLessThan(20)
  const middle = await topRow()
  await list.hover()
  for (const rows of [3, 6]) {
    await page.mouse.wheel(0, 180)
    await expect.poll(topRow).toBe(middle + rows)
  }
  await expect(person.row(`row ${middle + 8}.txt`)).toBeInViewport()

  await person.open('Transfers')
  await page.goBack()
  await expect.poll(topRow).toBe(middle + 6)

  await list.press('ControlOrMeta+a')
  await expect(page.getByText('500,000 selected')).toBeVisible()
  await list.press('Home')
  await expect(person.row('row 1.txt')).toBeInViewport()
})

test('a burst of changes neither starves nor piles up calls, with the computer offline', async ({ cast }) => {
  const person = await cast.person('first')
  const { page, home } = person
  const held: Route[] = []
  await page.route('**/api/shelf/browse', (route) => void held.push(route))
  await page.evaluate(() => dispatchEvent(new Event('offline')))
  await person.open('Shelf')
  await expect.poll(() => held.length).toBe(1)
  for (const name of ['One', 'Two', 'Three']) {
    const heard = page.waitForResponse('**/api/shelf/shares')
    await home.share(name, { 'note.txt': name })
    await heard
  }
  expect(held).toHaveLength(1)
  await held[0]!.fulfill({ json: { json: { rows: [], total: 0 } } })
  await expect.poll(() => held.length).toBe(2)
  await expect(person.heading('Your shelf is empty'), 'the outdated answer is shown meanwhile').toBeVisible()
  await held[1]!.continue()
  await expect(page.getByRole('listitem')).toHaveCount(3)
})

test('dropped files are shared after a confirmation, where the desktop tells their paths', async ({
  cast,
}) => {
  const person = await cast.person('first')
  const { page } = person
  const path = person.home.write('Holiday', { 'beach.txt': 'sand' })
  const dataTransfer = await page.evaluateHandle(() => {
    const dragged = new DataTransfer()
    dragged.items.add(new File([], 'Holiday'))
    return dragged
  })
  const drag = (type: string) => page.getByRole('main').dispatchEvent(type, { dataTransfer })

  await drag('drop')
  await expect(page.getByRole('alert')).toContainText('Use “Share a folder”')

  await page.evaluate((dropped) => Object.assign(window, { shelfmate: { pathOfFile: () => dropped } }), path)
  await drag('dragover')
  await expect(page.getByText('Drop to share with')).toBeVisible()
  await drag('drop')
  await expect(person.dialog).toContainText('Holiday')
  expect(await person.home.api.shelf.shares({})).toEqual([])
  await person.confirm('Share')
  await expect(person.button('Open Holiday')).toBeVisible()
})
