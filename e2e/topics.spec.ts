import { readFileSync } from 'node:fs'
import { jsonLines, mixedTexts } from '../electron/engine/filter/testing/texts.ts'
import { expectAccessible } from './support/accessible.ts'
import type { Person } from './support/person.ts'
import { expect, test } from './support/test.ts'

async function drop({ page }: Person, name: string, content: string) {
  const dataTransfer = await page.evaluateHandle(
    ([text, fileName]) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([text!], fileName!))
      return transfer
    },
    [content, name],
  )
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer })
}

test('a topic is created, taught by keyboard, ranks better for it, and is all there after a restart', async ({
  cast,
}) => {
  const person = await cast.person('trainer')
  const shown = (text: string) => person.page.getByText(text, { exact: false }).first()
  const view = (name: string) =>
    person.page.getByRole('radiogroup').getByText(name, { exact: true }).first().click()
  const best = () => person.page.getByRole('list', { name: 'Best matches' }).getByRole('listitem')
  const title = () => person.page.getByRole('article').getByRole('heading')
  const notes = mixedTexts(160, 1).map(({ text }, number) => ({ title: `Note ${number}`, text }))
  const isAboutBees = (text: string) => Number(/Note (\d+)/.exec(text)![1]) % 4 === 0
  const beesOnTop = async () => (await best().allInnerTexts()).filter(isAboutBees).length

  await person.open('Topics')
  await person.button('New topic').click()
  await person.dialog.getByLabel('Name').fill('Bees')
  // Only one of them is about bees, so the first ranking is poor.
  await person.dialog.getByLabel('Keywords').fill('honey yeast oven')
  await person.confirm('Create')
  await expect(person.heading('Show it what you mean')).toBeVisible()

  await drop(person, 'notes.jsonl', `${jsonLines(notes)}{broken\n`)
  await view('To be labelled')
  await person.button('Add').click()
  await expect(person.dialog).toContainText('notes.jsonl, line 161')
  await person.confirm('Done')
  await expect(best()).toHaveCount(10)
  expect(await beesOnTop()).toBeLessThan(5)

  const press = async (key: string) => {
    const before = await title().innerText()
    await person.page.keyboard.press(key)
    await expect(title()).not.toHaveText(before)
    return before
  }
  for (const key of ['s', 'y']) {
    const answered = await press(key)
    await press('u')
    await expect(title()).toHaveText(answered)
  }
  let yes = 0
  for (let answers = 0; answers < 20; answers++) {
    const relevant = isAboutBees(await title().innerText())
    await press(relevant ? 'y' : 'n')
    yes += Number(relevant)
  }
  const counts = `${yes} relevant · ${20 - yes} not relevant · 140 waiting`
  await expect(shown(counts)).toBeVisible()
  await expect.poll(beesOnTop).toBe(10)
  await expect(person.page.getByRole('article').locator('mark').first()).toBeVisible()
  await expectAccessible(person.page, 'labelling')

  await view('Quality')
  await expect(person.page.getByRole('img', { name: /with 20 labels/ })).toBeVisible()
  await person.page.getByRole('slider').press('ArrowRight')
  await expect(shown('Keeps what scores 55% or more')).toBeVisible()
  await expectAccessible(person.page, 'quality')
  await view('Label')
  await expect(best()).toHaveCount(10)
  const ranking = await best().allInnerTexts()

  await person.window.stop()
  await person.window.start()
  await person.page.reload()
  await person.open('Topics')
  await expect(person.button('Open Bees')).toBeVisible()
  await expectAccessible(person.page, 'all topics')
  await person.button('Open Bees').click()
  await expect(shown(counts)).toBeVisible()
  await expect.poll(() => best().allInnerTexts()).toEqual(ranking)
  await view('Quality')
  await expect(shown('Keeps what scores 55% or more')).toBeVisible()
})

test('examples are edited, relabelled and exported, and the topic is published and adopted', async ({
  cast,
  shell,
}) => {
  const person = await cast.person('trainer')
  const other = await cast.headless('other')
  await other.join(person.home)
  await other.api.topics.create({ name: '<b>Bread</b>', category: 'home/baking' })
  await other.api.published.publish({ topic: '<b>Bread</b>' })
  const { page } = person

  await person.open('Topics')
  await page.getByText('From the circle').click()
  await person.button('Adopt: <b>Bread</b>').click()
  await expect(person.dialog).toContainText('Baking')
  await person.confirm('Adopt')
  await expect(person.heading('<b>Bread</b>')).toBeVisible()

  await person.button('Add examples').click()
  await person.dialog.getByRole('textbox').fill('Grandmother kneads secretly')
  await person.confirm('Add')
  await page.getByText('Examples', { exact: true }).click()
  await person.button('Edit Grandmother kneads secretly').click()
  await person.dialog.getByLabel('Title').fill('=Loaf')
  await person.confirm('Save')
  await expectAccessible(page, 'examples')

  const menu = async (item: string) => {
    await person.button('More for this topic').click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await menu('Publish')
  await expect(person.dialog).toContainText('Baking')
  await expect(person.dialog).not.toContainText('grandmother')
  await person.dialog.getByLabel('Take telling words').check()
  await expect(person.dialog).toContainText('grandmother')
  await person.confirm('Publish')
  expect(await other.api.published.offered({})).toMatchObject([{ peerName: 'trainer', adoptedAs: 1 }])

  await person.button('No: =Loaf').click()
  await expect(person.button('No: =Loaf')).toHaveAttribute('aria-pressed', 'true')
  // The desktop app asks where to save in a native dialog, which a test cannot answer.
  if (shell === 'browser') {
    const [download] = await Promise.all([page.waitForEvent('download'), menu('Export labels as CSV')])
    expect(readFileSync(await download.path(), 'utf8')).toContain("no,'=Loaf,,Grandmother kneads secretly")
  }

  await menu('Delete')
  await person.confirm('Delete')
  await expect(person.heading('No topics yet')).toBeVisible()
  expect(await other.api.published.offered({})).toEqual([])
})
