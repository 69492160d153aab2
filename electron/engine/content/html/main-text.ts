export type Attributes = Record<string, string | undefined>

/** An element that says something about whether its text is the page's own. */
export interface Region {
  readonly kind: 'page' | 'main' | 'article' | 'boilerplate' | 'suspect'
  readonly parent: Region | undefined
  /** Characters in it outside links. */
  prose: number
  hasMain: boolean
}

export interface Paragraph {
  readonly text: string
  readonly region: Region
}

const BOILERPLATE_TAGS = new Set(['nav', 'footer', 'dialog'])
const BOILERPLATE_ROLES = /^(navigation|banner|contentinfo|complementary|search|menu|menubar|(alert)?dialog)$/
const CONTAINERS = new Set(['div', 'ul', 'ol', 'table', 'td', 'section', 'p', 'form'])
const BOILERPLATE_NAMES =
  /(^|[\s_-])((doc|top|main|site|sub)?(nav(bar|igation|header|footer|box)?|menu)|\w*sidebar\w*|(page-|site-)header|masthead|footer|breadcrumbs?|cookie-?(banner|notice|consent|bar)|consent|share|social|advert\w*|ads|related|newsletter|pagination|skip-?link)($|[\s_-])/i

export function regionKind(tag: string, attributes: Attributes, within: Region): Region['kind'] | undefined {
  const { role, id, class: classes } = attributes
  if (tag === 'main' || role === 'main') return 'main'
  if (tag === 'article') return 'article'
  if (BOILERPLATE_TAGS.has(tag) || (role && BOILERPLATE_ROLES.test(role))) return 'boilerplate'
  if (tag === 'aside') return 'suspect'
  if (tag === 'header') return within.kind === 'page' ? 'suspect' : undefined
  if (!(id || classes) || !CONTAINERS.has(tag)) return undefined
  // A section's id is usually its heading, which may well be "Navigation".
  const names = tag === 'section' ? (classes ?? '') : `${id ?? ''} ${classes ?? ''}`
  return BOILERPLATE_NAMES.test(names.slice(0, 200)) ? 'suspect' : undefined
}

/** Decides, once the whole page is known, which regions hold its main text. `regions` lists parents first. */
export function mainRegions(page: Region, regions: Region[]): Set<Region> {
  const proseOf = (kind: Region['kind']): number =>
    regions.reduce((sum, region) => sum + (region.kind === kind ? region.prose : 0), 0)
  const core =
    proseOf('main') > page.prose / 10 ? 'main' : proseOf('article') > page.prose / 2 ? 'article' : undefined
  const clean = new Set([page])
  const main = new Set(core ? [] : [page])
  for (const region of regions) {
    const { kind, parent = page, hasMain, prose } = region
    // A wrapper such as <div class="has-sidebar"> only looks like boilerplate.
    const isWrapper = hasMain || (kind === 'suspect' && prose > 0.7 * page.prose)
    if (!clean.has(parent) || ((kind === 'boilerplate' || kind === 'suspect') && !isWrapper)) continue
    clean.add(region)
    if (kind === core || main.has(parent)) main.add(region)
  }
  return main
}
