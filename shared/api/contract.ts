import type { ContractRouterClient } from '@orpc/contract'
import { circlesContract } from './circles.ts'
import { downloadsContract } from './downloads.ts'
import { recommendContract } from './recommend.ts'
import { searchContract } from './search.ts'
import { diskContract, settingsContract } from './settings.ts'
import { shelfContract } from './shelf.ts'

/** Everything that an engine can be asked. */
export const contract = {
  settings: settingsContract,
  disk: diskContract,
  circles: circlesContract,
  shelf: shelfContract,
  search: searchContract,
  downloads: downloadsContract,
  recommend: recommendContract,
}

export type Api = ContractRouterClient<typeof contract>
