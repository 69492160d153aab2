import type { NewsLine } from '../../../shared/api/news.ts'
import type { Catalog } from '../catalog/index.ts'
import type { Crawl } from '../crawl/index.ts'
import type { Filter } from '../filter/index.ts'
import type { Circles } from '../network/index.ts'
import type { Search } from '../search/index.ts'
import type { Core } from '../store/index.ts'

export interface NewsParts {
  readonly core: Core
  readonly circles: Circles
  readonly catalog: Catalog
  readonly filter: Pick<Filter, 'topics' | 'examples'>
  readonly crawl: Pick<Crawl, 'pages'>
  readonly search: Pick<Search, 'standing'>
}

/** A line before it is held against what has been read. `at` is by its source's clock. */
export type Line = Omit<NewsLine, 'isUnread' | 'mark'> & { readonly source: string }

export interface Wanted {
  readonly since: number
  /** Of each line. */
  readonly things: number
}
