import { catalogUpkeep } from './catalog/upkeep.ts'
import { crawlUpkeep } from './crawl/upkeep.ts'
import { exchangeUpkeep } from './exchange/upkeep.ts'
import { filterUpkeep } from './filter/upkeep.ts'
import { networkUpkeep } from './network/upkeep.ts'
import { recommendUpkeep } from './recommend/upkeep.ts'
import { searchUpkeep } from './search/upkeep.ts'
import { shelfUpkeep } from './shelf/upkeep.ts'
import { storeUpkeep, type Upkeep } from './store/upkeep.ts'
import { transferUpkeep } from './transfer/upkeep.ts'
import { newsUpkeep } from './news/upkeep.ts'

/** Every part that has tables, lowest first. */
export const UPKEEP: readonly Upkeep[] = [
  storeUpkeep,
  networkUpkeep,
  shelfUpkeep,
  catalogUpkeep,
  transferUpkeep,
  recommendUpkeep,
  filterUpkeep,
  crawlUpkeep,
  exchangeUpkeep,
  searchUpkeep,
  newsUpkeep,
]
