import { EventEmitter } from 'node:events'
import { setImmediate as nextTurn } from 'node:timers/promises'
import pLimit from 'p-limit'
import { Lifetime } from '../lib/lifetime.ts'
import type { Circle, Circles, CircleService } from '../network/index.ts'
import { WorkerPool, workerUrl, type Core } from '../store/index.ts'
import { shelfApi } from './api.ts'
import { Arrivals } from './arrivals.ts'
import { Descriptions } from './descriptions/descriptions.ts'
import type { ContentId } from './descriptions/schema.ts'
import { DownloadPlaces } from './downloads/download-places.ts'
import { DownloadRecords, type PlacedRecord } from './downloads/download-records.ts'
import { DownloadShares } from './downloads/download-shares.ts'
import { Entries } from './entries.ts'
import { KeepBack } from './keep-back/keep-back.ts'
import { Layers } from './layers.ts'
import { Listings } from './listings/listings.ts'
import type { ShelfParts } from './parts.ts'
import { EarlyFiles } from './scan/early-files.ts'
import { UNHASHED_TABLE } from './scan/file-indexer.ts'
import { HASHING_THREADS } from './scan/hashing.ts'
import { KnownHashes } from './scan/known-hashes.ts'
import { Scanners } from './scan/scanners.ts'
import type { ShelfSource } from './shelf-reader.ts'
import { Shares } from './shares.ts'
import { addShare } from './sharing.ts'
import { ShelfView, type Copy } from './view.ts'
import { ListingChunks } from './listings/chunks.ts'

export { shelfEntry } from './api.ts'
export { descriptionsApi } from './descriptions/api.ts'
export type { DownloadedFile } from './downloads/download-shares.ts'
export type { PlacedRecord, DownloadOrigin, Written } from './downloads/download-records.ts'
export type { KeptBack, Placed } from './keep-back/rules.ts'
export type { Layers } from './layers.ts'
export {
  digestsIn,
  listingProtocol,
  MAX_PARTS_ASKED,
  openChunk,
  openHead,
  partOf,
  UNNAMED,
  type ListingChunk,
  type ListingHead,
  type PartAsked,
  type SignedPart,
} from './listings/format.ts'
export { MAX_PENDING } from './scan/unsettled.ts'
export { FILES_PER_BATCH, listedOf, type BrowseRequest, type Listed, type NumberedEntry } from './view.ts'

const MAX_PLACES = 8
const OFF_SHELF = `SELECT coalesce(group_concat(hex(substr(id, 1, 7))), '') AS ids FROM (
  SELECT id FROM download_records AS record WHERE kind = 'file' AND disk_path IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM shelved WHERE id = record.id AND circle = @circle)
  UNION ALL SELECT id FROM shelved WHERE kind = 'file' AND circle != @circle
    AND EXISTS (SELECT 1 FROM shares WHERE circle != @circle))`

/** This member's files. Whatever a member is told comes from `view` or `listings`, which leave out what is kept back. */
export interface Shelf extends CircleService, Pick<ShelfParts, 'view' | 'layers' | 'early'> {
  readonly api: ReturnType<typeof shelfApi>
  /** `changed` names entries by number; a folder stands for all below it when it comes or goes. `keptBack`: the rules changed. */
  readonly events: EventEmitter<{
    changed: [circle: number, entries: number[]]
    described: [files: ContentId[]]
    keptBack: []
  }>
  readonly listings: Listings
  readonly descriptions: Descriptions
  readonly downloads: DownloadShares
  /** They cover private downloads and other circles, so they are never sent. */
  readonly records: DownloadRecords
  /** Settles once the Never share lines have been looked up on the disk. */
  readonly whenInForce: () => Promise<void>
  /** For a `ShelfReader`, with the rules as they are now. */
  sourceFor(circle: number): ShelfSource
  share(circle: Circle, path: string): Promise<unknown>
  /** Where this content was last seen on this disk, in any circle or none. Never sent. */
  placesOnDisk(id: Uint8Array, size: number): Generator<Copy | PlacedRecord>
  /** The starts of the ids of the files on this disk that are not on this circle's shelf, with commas between. Never sent. */
  idsOffShelf(circle: number): Promise<string>
  /** Scans a file again that had changed, or, with `isDoubted`, whose bytes a member says are wrong. */
  recheck(circle: Circle, copy: Copy, isDoubted: boolean): void
  /** After the circles have stopped. */
  stop(): Promise<void>
}

export function createShelf(core: Core, circles: Circles): Shelf {
  const { store } = core
  const events: Shelf['events'] = new EventEmitter()
  const lifetime = new Lifetime(core.log)
  const layers = new Layers(store)
  const known = new KnownHashes(store, layers)
  const arrivals = new Arrivals(store)
  const keepBack = new KeepBack(core, circles, () => events.emit('keptBack'))
  const chunks = new ListingChunks(store, keepBack)
  const entries = new Entries(store, known, arrivals, chunks, circles, (circle, changed) => {
    core.changes.notify('shelf')
    events.emit('changed', circle, changed)
  })
  const inTurn = pLimit(1)
  const sweepSoon = lifetime.coalesced(100, 'sweeping', () => inTurn(() => shares.sweep(lifetime.signal)))
  const shares: Shares = new Shares(store, entries, sweepSoon)
  const workers: ShelfParts['workers'] = new WorkerPool(workerUrl('shelf', import.meta.url), HASHING_THREADS)
  const view = new ShelfView(store, keepBack)
  const records = new DownloadRecords(store)
  const places = new DownloadPlaces(store)
  const early = new EarlyFiles()
  const parts = {
    ...core,
    chunks,
    early,
    shares,
    entries,
    view,
    keepBack,
    layers,
    known,
    places,
    records,
    workers,
  }
  const scanners = new Scanners(parts, lifetime)
  const listings = new Listings(parts, scanners)
  const descriptions = new Descriptions(
    parts,
    () => scanners.isScanning,
    (files) => events.emit('described', files),
  )
  events.on('changed', () => descriptions.notice())
  events.on('described', (files) => entries.noteDescribed(files))

  for (const sql of UNHASHED_TABLE) store.run(sql)
  // A crash may have come between leaving a circle and removing its shares.
  shares.removeInCircles((circle) => circles.idOf(circle) === undefined)
  lifetime.run('identifying downloads', () => records.readMissingIdentities())
  lifetime.every(3_600_000, 'forgetting old hashes', async () => {
    while (!lifetime.ended && (known.forgetSomeOld() || arrivals.forgetSomeOld())) await nextTurn()
    await layers.forgetUnused()
  })

  return {
    api: shelfApi(circles, parts, scanners),
    events,
    view,
    layers,
    early,
    records,
    listings,
    descriptions,
    downloads: new DownloadShares(parts, scanners),
    whenInForce: () => keepBack.whenInForce,
    sourceFor: (circle) => ({
      file: store.file,
      descriptions: descriptions.file,
      circle,
      keptBack: keepBack.in(circle).data,
    }),
    share: (circle, path) => addShare(parts, scanners, circle, path),
    *placesOnDisk(id, size) {
      yield* view.copies(id, size).take(MAX_PLACES)
      yield* records.of(id, 'file', size)
    },
    idsOffShelf: async (circle) => (await store.query<{ ids: string }>(OFF_SHELF, { circle }))[0]!.ids,
    recheck: (circle, copy, isDoubted) => scanners.recheck(circle, copy, isDoubted),
    attach(circle) {
      listings.attach(circle)
      scanners.attach(circle)
    },
    async leave(circle) {
      await scanners.endAll(circle)
      shares.removeInCircles((number) => number === circle.number)
    },
    async stop() {
      await Promise.all([lifetime.end(), descriptions.stop(), keepBack.whenInForce])
      await workers.close()
    },
  }
}
