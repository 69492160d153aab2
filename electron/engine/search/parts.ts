import type { Crawl } from '../crawl/index.ts'
import type { TopicExchange } from '../exchange/index.ts'
import type { Filter } from '../filter/index.ts'
import type { Circles } from '../network/index.ts'
import type { Catalog, Have, Library } from '../catalog/index.ts'
import type { Shelf } from '../shelf/index.ts'
import type { Core } from '../store/index.ts'

export interface SearchParts {
  readonly core: Core
  readonly circles: Circles
  readonly shelf: Shelf
  readonly catalog: Catalog
  readonly library: Pick<Library, 'present'>
  readonly filter: Filter
  readonly crawl: Pick<Crawl, 'pages' | 'events'>
  readonly published: Pick<TopicExchange, 'events' | 'publishedIn'>
  readonly have: Have
}
