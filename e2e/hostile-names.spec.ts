import type { Locator } from '@playwright/test'
import { formatItemLink, parseItemLink } from '../shared/links.ts'
import { expect, test } from './support/test.ts'

const MARKUP = '<img src=x onerror=alert(1)>'
// Windows allows no angle brackets in a file name, so there the name holds them as entities.
const MARKUP_FILE = process.platform === 'win32' ? 'trap &lt;img&gt;.txt' : `trap ${MARKUP}.txt`
const PADDED = `trap.jpg${'_'.repeat(220)}.exe`

/** Whether the last four characters of a name are drawn inside its box, at the right-hand end. */
function endsVisibly(name: Locator) {
  return name.evaluate((element) => {
    const last = element.lastChild!
    const range = new Range()
    range.setStart(last, last.textContent!.length - 4)
    range.setEndAfter(last)
    const [ending, box] = [range.getBoundingClientRect(), element.getBoundingClientRect()]
    return (
      ending.right <= box.right + 1 &&
      ending.left >= element.firstElementChild!.getBoundingClientRect().right - 1
    )
  })
}

test('names from peers stay text, and cannot disguise an extension', async ({ cast }) => {
  const holder = await cast.headless(MARKUP)
  const linkOf = await holder.share('Traps', { [MARKUP_FILE]: 'a', [PADDED]: 'b', 'trap שלום.exe': 'c' })
  const person = await cast.person('first', holder)
  const { page } = person
  const injected = page.locator('img[src="x"]')

  await person.browse(MARKUP, 'Traps')
  await expect(person.heading(MARKUP)).toBeVisible()
  await expect(person.row(MARKUP_FILE)).toBeVisible()
  for (const name of [PADDED, 'trap שלום.exe']) {
    expect(await endsVisibly(page.getByTitle(name, { exact: true })), name).toBe(true)
  }
  await expect(injected).toHaveCount(0)

  await person.askCircle('trap')
  await expect(person.row(MARKUP_FILE)).toContainText(`From ${MARKUP}`)
  await person.button(`Download ${MARKUP_FILE}`).click()
  await expect(page.getByRole('status').filter({ hasText: 'Added to Transfers' })).toContainText(MARKUP_FILE)
  await expect(injected).toHaveCount(0)

  // Whoever writes a link chooses the name in it.
  const link = parseItemLink(linkOf(PADDED))
  await person.paste(formatItemLink({ ...link, item: { ...link.item, name: 'holiday\u202Egpj.exe' } }))
  await expect(person.dialog).toContainText('holiday\uFFFDgpj.exeProgram')
  expect(await endsVisibly(person.dialog.getByTitle('gpj.exe'))).toBe(true)
})
