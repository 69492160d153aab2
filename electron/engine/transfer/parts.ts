import type { CircleLists, Holders, ListedHolders } from '../catalog/index.ts'
import type { Circle } from '../network/index.ts'
import type { Shelf } from '../shelf/index.ts'
import type { Core } from '../store/index.ts'
import type { Cart } from './queue/cart.ts'
import type { Disk } from './disk/disk.ts'
import type { DownloadRows } from './queue/download-rows.ts'
import type { BlockCache } from './media/block-cache.ts'
import type { Partials } from './swarm/partials.ts'
import type { RateLimiter } from '../lib/rate-limit.ts'
import type { Swarm } from './swarm/swarm.ts'

/** What one circle's transfers work with. The cart, the rows, the disk, the blocks and the throttles serve every circle. */
export interface CircleParts {
  readonly core: Core
  readonly shelf: Shelf
  readonly cart: Cart
  readonly rows: DownloadRows
  readonly disk: Disk
  readonly blocks: BlockCache
  readonly upThrottle: RateLimiter
  readonly downThrottle: RateLimiter
  readonly circle: Circle
  readonly holders: Holders
  readonly listed: ListedHolders
  readonly lists: CircleLists
  readonly swarm: Swarm
  readonly partials: Partials
}
