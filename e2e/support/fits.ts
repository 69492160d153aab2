import { expect, type Page } from '@playwright/test'

/** What sticks out sideways, and the rows whose text is cut off above or below. */
function findOverflow() {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize)
  const found = [...document.querySelectorAll<HTMLElement>('html, body *')].filter((element) => {
    const { overflowX } = getComputedStyle(element)
    if (element.matches('li[aria-posinset]')) return element.scrollHeight > element.clientHeight + 2
    if (element.matches('button, a, h1') && element.checkVisibility()) {
      const { left, right } = element.getBoundingClientRect()
      const box = element.closest('li, [role=dialog], html')!.getBoundingClientRect()
      if ((left < box.left - 1 || right > box.right + 1) && !isInStrip(element)) return true
    }
    const scrolls = overflowX === 'auto' || element === document.documentElement
    return scrolls && !isStrip(element) && element.scrollWidth > element.clientWidth + 1
  })
  return found.map((element) => `${element.tagName} ${element.className}: ${element.innerText.slice(0, 60)}`)

  /** One line of tabs or filters may scroll sideways, and so may a row of cards that has arrows. */
  function isStrip(element: Element) {
    return (
      getComputedStyle(element).overflowX === 'auto' &&
      (element.clientHeight < 5 * rem || element.matches('[data-card-row]'))
    )
  }
  function isInStrip({ parentElement: parent }: Element): boolean {
    return parent !== null && (isStrip(parent) || isInStrip(parent))
  }
}

export async function expectToFit(page: Page, view: string) {
  await expect
    .configure({ soft: true })
    .poll(() => page.evaluate(findOverflow), { message: view, timeout: 5000 })
    .toEqual([])
}
