import type { Core, WorkerPool } from '../store/index.ts'
import type { DownloadPlaces } from './downloads/download-places.ts'
import type { DownloadRecords } from './downloads/download-records.ts'
import type { Entries } from './entries.ts'
import type { KeepBack } from './keep-back/keep-back.ts'
import type { EarlyFiles } from './scan/early-files.ts'
import type { KnownHashes } from './scan/known-hashes.ts'
import type { Layers } from './layers.ts'
import type { Shares } from './shares.ts'
import type * as shelfTasks from './shelf.worker.ts'
import type { ShelfView } from './view.ts'
import type { ListingChunks } from './listings/chunks.ts'

/** The tables and threads that scans and downloads of every circle work on. */
export interface ShelfParts extends Core {
  readonly shares: Shares
  readonly entries: Entries
  readonly chunks: ListingChunks
  readonly view: ShelfView
  readonly layers: Layers
  readonly keepBack: KeepBack
  readonly records: DownloadRecords
  readonly known: KnownHashes
  readonly early: EarlyFiles
  readonly places: DownloadPlaces
  readonly workers: WorkerPool<typeof shelfTasks>
}
