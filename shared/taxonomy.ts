import taxonomy from '../resources/taxonomy.json' with { type: 'json' }

export interface Category {
  /** Such as `science` or `science/astronomy`. */
  readonly id: string
  readonly name: string
  readonly parent: string | null
  /** In English, separated by spaces. A top-level category has its children's first few too. */
  readonly keywords: string
  /** A suggested start for a crawl. */
  readonly startUrl: string
}

const INHERITED_KEYWORDS = 3

function articleUrl(title: string): string {
  return `https://en.wikipedia.org/wiki/${title}`
}

/** Each top-level category, followed by its children. */
export const CATEGORIES: readonly Category[] = taxonomy.categories.flatMap((top) => [
  {
    id: top.id,
    name: top.name,
    parent: null,
    keywords: [
      ...new Set([
        ...top.keywords.split(' '),
        ...top.children.flatMap(({ keywords }) => keywords.split(' ').slice(0, INHERITED_KEYWORDS)),
      ]),
    ].join(' '),
    startUrl: articleUrl(top.article),
  },
  ...top.children.map(({ id, name, keywords, article }) => ({
    id: `${top.id}/${id}`,
    name,
    parent: top.id,
    keywords,
    startUrl: articleUrl(article),
  })),
])

export function categoryOf(id: string | null): Category | undefined {
  return CATEGORIES.find((category) => category.id === id)
}
