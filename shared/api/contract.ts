import type { ContractRouterClient } from '@orpc/contract'
import { circlesContract } from './circles.ts'
import { descriptionsContract } from './descriptions.ts'
import { downloadsContract } from './downloads.ts'
import { libraryContract } from './library.ts'
import { mediaContract, positionsContract } from './media.ts'
import { picturesContract } from './pictures.ts'
import { recommendContract } from './recommend.ts'
import { searchContract } from './search.ts'
import { diskContract, settingsContract } from './settings.ts'
import { shelfContract } from './shelf.ts'
import { crawlContract } from './crawl.ts'
import { publishedContract } from './published.ts'
import { topicsContract } from './topics.ts'
import { uploadsContract } from './uploads.ts'
import { newsContract } from './news.ts'
import { followsContract } from './follows.ts'

/** Everything that an engine can be asked. */
export const contract = {
  settings: settingsContract,
  disk: diskContract,
  circles: circlesContract,
  shelf: shelfContract,
  descriptions: descriptionsContract,
  library: libraryContract,
  search: searchContract,
  downloads: downloadsContract,
  follows: followsContract,
  uploads: uploadsContract,
  media: mediaContract,
  positions: positionsContract,
  pictures: picturesContract,
  recommend: recommendContract,
  news: newsContract,
  topics: topicsContract,
  published: publishedContract,
  crawl: crawlContract,
}

export type Api = ContractRouterClient<typeof contract>
