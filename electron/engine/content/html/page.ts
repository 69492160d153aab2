import { MAX_LINKS, MAX_TITLE_CHARS, oneLine, type Content, type Link } from '../content.ts'
import { directivesOf, ROBOT_NAME } from './directives.ts'
import { mainRegions, type Attributes, type Paragraph, type Region } from './main-text.ts'
import { normalUrl } from '../../lib/urls.ts'
import { plainText } from '../plain-text.ts'
import { PageWalker } from './walker.ts'

const MAX_ANCHORS = 10 * MAX_LINKS
const MAX_ANCHOR_CHARS = 120
/** Stands for <br> while white space is collapsed. */
const BREAK = '\0'

interface Anchor {
  readonly href: string
  readonly region: Region | undefined
  readonly isSequel: boolean
  text: string
}

class PageCollector extends PageWalker {
  readonly paragraphs: Paragraph[] = []
  readonly anchors: Anchor[] = []
  readonly robots: string[] = []
  heading: string | undefined
  base: string | undefined
  canonical: string | undefined

  #inHeading = false
  #inPre = 0
  #anchor: Anchor | undefined
  #text = ''

  protected open(tag: string, attributes: Attributes): void {
    const { href, rel = '', content = '' } = attributes
    switch (tag) {
      case 'a':
      case 'area':
        this.#anchor = /nofollow/i.test(rel) ? undefined : this.#link(href, this.region, attributes)
        break
      case 'frame':
      case 'iframe':
        this.#link(attributes['src'], undefined, attributes)
        break
      case 'img':
        if (this.#anchor) this.#anchor.text += ` ${attributes['alt'] ?? ''} `
        break
      case 'link':
        if (/^canonical$/i.test(rel)) this.canonical ??= href
        else if (/^(next|prev|previous)$/i.test(rel)) this.#link(href, undefined, attributes)
        break
      case 'meta':
        if (['robots', ROBOT_NAME].includes(attributes['name']?.toLowerCase() ?? ''))
          this.robots.push(content)
        else if (attributes['http-equiv']?.toLowerCase() === 'refresh')
          this.#link(/url\s*=\s*['"]?([^'"]+)/i.exec(content)?.[1], this.region, { rel: 'next' })
        break
      case 'base':
        this.base ??= href
        break
      case 'h1':
        this.#inHeading = this.heading === undefined
        break
      case 'pre':
        this.#inPre++
        break
      case 'br':
        this.#text += BREAK
        break
      case 'td':
      case 'th':
        this.#text += ' '
    }
  }

  #link(
    href: string | undefined,
    region: Region | undefined,
    { rel, title }: Attributes,
  ): Anchor | undefined {
    if (href === undefined) return undefined
    const anchor = {
      href,
      region,
      isSequel: !!rel && /\b(next|prev)/i.test(rel),
      text: title ? `${title} ` : '',
    }
    if (!href.startsWith('#') && this.anchors.length < MAX_ANCHORS) this.anchors.push(anchor)
    return anchor
  }

  protected text(text: string): void {
    if (this.#anchor) this.#anchor.text += text
    if (this.isSeen) this.#text += text
  }

  protected close(tag: string): void {
    if (tag === 'a' || tag === 'area') this.#anchor = undefined
    else if (tag === 'h1') this.#inHeading = false
    else if (tag === 'pre') this.#inPre--
  }

  protected boundary(): void {
    const raw = this.#text.trim()
    this.#text = ''
    if (raw === '') return
    const spaced = this.#inPre ? raw : raw.replace(/\s{2,}|[^\S ]/g, ' ')
    const text = spaced.includes(BREAK) ? spaced.replace(/ ?\0 ?/g, '\n').trim() : spaced
    if (this.#inHeading) this.heading ??= text
    if (text) this.paragraphs.push({ text, region: this.region })
  }
}

function linksOf(anchors: Anchor[], main: Set<Region>, base: string | undefined): Link[] {
  const urls = new Map<string, string | undefined>()
  const links = new Map<string, Link>()
  for (const { href, region, isSequel, text: label } of anchors) {
    const page = href.split('#', 1)[0] ?? ''
    if (!urls.has(page)) urls.set(page, normalUrl(page, base))
    const url = urls.get(page)
    if (!url) continue
    const known = links.get(url)
    if (!known && links.size === MAX_LINKS) continue
    const text = oneLine(plainText(label), MAX_ANCHOR_CHARS)
    const said = known?.text ?? ''
    links.set(url, {
      url,
      text:
        said.length >= MAX_ANCHOR_CHARS || said.includes(text)
          ? said
          : oneLine(`${said} ${text}`, MAX_ANCHOR_CHARS),
      inMain: (known?.inMain ?? false) || (region !== undefined && main.has(region)),
      isSequel: (known?.isSequel ?? false) || isSequel,
    })
  }
  return [...links.values()]
}

export function readHtml(html: string, url: string | undefined, robotsHeaders: string[]): Content {
  const found = new PageCollector().walk(html)
  const main = mainRegions(found.page, found.regions)
  const own = found.paragraphs.filter(({ region }) => main.has(region))
  const base = (found.base && URL.parse(found.base, url)?.href) || url
  const { noindex, nofollow } = directivesOf([...robotsHeaders, ...found.robots])
  return {
    title: oneLine(found.title?.trim() || found.heading || '', MAX_TITLE_CHARS),
    text: (own.length > 0 ? own : found.paragraphs).map(({ text }) => text).join('\n\n'),
    links: nofollow ? [] : linksOf(found.anchors, main, base).filter((link) => link.url !== url),
    noindex,
    canonical: found.canonical && normalUrl(found.canonical, base),
  }
}
