import { matchesIn, type Query } from './matches.ts'

const STARTS_LINE = /^(BR|P|H\d|LI|PRE|TD|BLOCKQUOTE)$/

/** Where an element's text has the query, across the elements within it. */
export function rangesIn(element: Element, query: Query): Range[] {
  const nodes: { node: Text; start: number }[] = []
  let text = ''
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT)
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) nodes.push({ node, start: text.length })
    text += node instanceof Text ? node.data : STARTS_LINE.test(node.nodeName) ? '\n' : ''
  }
  let at = 0
  /** Asked for in rising order. */
  const pointAt = (place: number): [Text, number] => {
    while ((nodes[at + 1]?.start ?? Infinity) <= place) at++
    return [nodes[at]!.node, place - nodes[at]!.start]
  }
  return matchesIn(text, query).map(([start, end]) => {
    const range = new Range()
    range.setStart(...pointAt(start))
    const [node, last] = pointAt(end - 1)
    range.setEnd(node, last + 1)
    return range
  })
}

/** Scrolls only if the range is out of sight, or near an edge. */
export function reveal(range: Range, scroller: Element): void {
  const [box, view] = [range.getBoundingClientRect(), scroller.getBoundingClientRect()]
  if (box.top < view.top + 24 || box.bottom > view.bottom - 48)
    scroller.scrollTop += box.top - view.top - view.height / 3
  // A wide table scrolls by itself.
  const across = range.startContainer.parentElement?.closest('pre, [role=group]') ?? scroller
  const { left, right, width } = across.getBoundingClientRect()
  if (box.left < left || box.right > right) across.scrollLeft += box.left - left - width / 2
}
