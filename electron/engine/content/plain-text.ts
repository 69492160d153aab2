/** Soft hyphens, zero-width spaces, word joiners, and ruby readings in Unicode's own notation. */
const UNSEEN = /[\u00ad\u200b\u2060\ufeff\ufff9]|\ufffa[^\ufffb]{0,40}\ufffb/g
// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f]/g

/** Text without what a reader looks past, so that nothing splits a word. It holds no form feed. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(UNSEEN, '').replace(CONTROLS, ' ').toWellFormed()
}
