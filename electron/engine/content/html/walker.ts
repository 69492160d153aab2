import { Parser, type Handler } from 'htmlparser2'
import { regionKind, type Attributes, type Region } from './main-text.ts'

const MAX_DEPTH = 2000
const tags = (names: string): Set<string> => new Set(names.split(' '))
/** With ruby readings, which would split the word that they stand over. */
const UNSEEN = tags(
  'script style template svg noscript iframe select textarea button object canvas title rt rp rtc',
)
const BLOCKS = tags(
  'address article aside blockquote body caption dd details div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul',
)
const XHTML = /^\s*<\?xml|<html\s[^>]*xmlns/i

const isHidden = ({ hidden, style }: Attributes): boolean =>
  (hidden !== undefined && hidden !== 'until-found') || (!!style && /display\s*:\s*none/i.test(style))

/** Goes through a page in one pass, with no tree, and knows at each point its region and whether it is seen. */
export abstract class PageWalker implements Partial<Handler> {
  readonly page: Region = { kind: 'page', parent: undefined, prose: 0, hasMain: false }
  readonly regions: Region[] = []
  title: string | undefined

  protected region = this.page
  readonly #regionDepths: number[] = []
  #depth = 0
  #unseenFrom = 0
  #inTitle = false
  #href: string | undefined

  protected abstract open(tag: string, attributes: Attributes): void
  protected abstract text(text: string): void
  protected abstract close(tag: string): void
  /** A paragraph or a region ends. */
  protected abstract boundary(): void

  protected get isSeen(): boolean {
    return this.#unseenFrom === 0
  }

  walk(html: string): this {
    new Parser(this, { recognizeSelfClosing: XHTML.test(html.slice(0, 1024)) }).end(html)
    this.boundary()
    return this
  }

  onopentag(tag: string, attributes: Attributes): void {
    if (++this.#depth > MAX_DEPTH) throw new Error(`its elements are nested more than ${MAX_DEPTH} deep`)
    const kind = regionKind(tag, attributes, this.region)
    if (kind || BLOCKS.has(tag)) this.boundary()
    if (kind) {
      this.region = { kind, parent: this.region, prose: 0, hasMain: kind === 'main' }
      this.regions.push(this.region)
      this.#regionDepths.push(this.#depth)
    }
    if (tag === 'a') this.#href = attributes['href']
    else if (tag === 'title') this.#inTitle = this.title === undefined && this.isSeen
    if (this.isSeen && (UNSEEN.has(tag) || (tag !== 'body' && isHidden(attributes))))
      this.#unseenFrom = this.#depth
    this.open(tag, attributes)
  }

  ontext(text: string): void {
    if (this.#inTitle) this.title = (this.title ?? '') + text
    // The pilcrow that links a heading to itself.
    if (this.#href?.startsWith('#') && /^[¶#§]$/.test(text)) return
    if (this.isSeen && this.#href === undefined) this.region.prose += text.trim().length
    this.text(text)
  }

  onclosetag(tag: string): void {
    const endsRegion = this.#regionDepths.at(-1) === this.#depth
    if (endsRegion || BLOCKS.has(tag)) this.boundary()
    this.close(tag)
    if (endsRegion) {
      const { parent = this.page, prose, hasMain } = this.region
      parent.prose += prose
      parent.hasMain ||= hasMain
      this.region = parent
      this.#regionDepths.pop()
    }
    if (tag === 'a') this.#href = undefined
    else if (tag === 'title') this.#inTitle = false
    if (this.#unseenFrom === this.#depth) this.#unseenFrom = 0
    this.#depth--
  }
}
