import type { Preferences } from '../../../shared/api/recommend.ts'
import type { Library, Catalog, Have } from '../catalog/index.ts'
import type { Shelf } from '../shelf/index.ts'
import type { Core, SettingsStore } from '../store/index.ts'
import type { Cart } from '../transfer/index.ts'
import type { Crawl } from '../crawl/index.ts'
import type { Filter } from '../filter/index.ts'

/** What recommendations need of the rest of the engine. */
export interface RecommendParts {
  readonly core: Core
  readonly shelf: Shelf
  readonly catalog: Catalog
  readonly works: Pick<Library, 'present'>
  readonly filter: Filter
  readonly crawl: Pick<Crawl, 'pages'>
  readonly cart: Cart
  readonly have: Have
  readonly preferences: SettingsStore<Preferences>
}
