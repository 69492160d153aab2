import { EventEmitter } from 'node:events'
import { basename } from 'node:path'
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises'
import { MAX_FILE_BYTES } from '../../../shared/binary-fields.ts'
import { UserError } from '../../../shared/errors.ts'
import type { Circle } from '../network/circle.ts'
import type { CircleService } from '../network/circles.ts'
import type { Core } from '../store/core.ts'
import { Lifetime } from '../store/lifetime.ts'
import { absolutePath, fs, isWithin, reasonOf } from '../store/user-fs.ts'
import { WorkerPool, workerUrl } from '../store/worker-pool.ts'
import { Arrivals } from './arrivals.ts'
import { DownloadPlaces, PRIVATE_REASON } from './download-places.ts'
import { Entries } from './entries.ts'
import { Gaps } from './gaps.ts'
import { HASHING_THREADS } from './hashing.ts'
import { UNHASHED_TABLE } from './intake.ts'
import { Keeper } from './keeper.ts'
import { KnownHashes } from './known-hashes.ts'
import { Layers } from './layers.ts'
import { Listings } from './listings.ts'
import type { ShelfParts } from './parts.ts'
import { PeerShelves } from './peer-shelves.ts'
import type { ShareRow } from './schema.ts'
import { Shares } from './shares.ts'
import { ShelfView } from './view.ts'

const MINUTE_MS = 60_000
/** The shelf is served as stored from the first moment; checking it can wait until the window is up. */
const FIRST_CHECK_MS = 1500

/** What the user shares in every circle, and the work that keeps it true to the disk. */
export class Shelf extends EventEmitter<{ changed: [circle: number] }> implements CircleService {
  readonly parts: ShelfParts
  readonly view: ShelfView
  readonly listings: Listings
  readonly arrivals: Arrivals
  readonly peers: PeerShelves
  readonly #lifetime: Lifetime
  /** One for each shared path, and one for a download only while it is being checked. */
  readonly #keepers = new Map<number, Keeper>()

  constructor(core: Core) {
    super()
    this.setMaxListeners(0)
    const { store, changes, log } = core
    const lifetime = (this.#lifetime = new Lifetime(log))
    const layers = new Layers(store)
    const known = new KnownHashes(store, layers)
    const entries = new Entries(store, known, (circle) => {
      changes.notify('shelf')
      this.emit('changed', circle)
    })
    let sweeping = Promise.resolve()
    const sweepSoon = lifetime.coalesced(
      100,
      'sweeping',
      () => (sweeping = sweeping.catch(() => {}).then(() => shares.sweep(lifetime.signal))),
    )
    const shares: Shares = new Shares(store, entries, sweepSoon)
    const workers: ShelfParts['workers'] = new WorkerPool(
      workerUrl('shelf', import.meta.url),
      HASHING_THREADS,
    )
    const gaps = new Gaps()
    this.parts = { ...core, shares, entries, gaps, layers, known, places: new DownloadPlaces(store), workers }
    this.view = new ShelfView(store)
    this.listings = new Listings(store, gaps)
    this.arrivals = new Arrivals(this.parts)
    this.peers = new PeerShelves(this.parts, this.view)
    store.run(UNHASHED_TABLE)
    shares.removeOrphans()
    lifetime.every(60 * MINUTE_MS, 'forgetting old hashes', async () => {
      while (!lifetime.ended && known.forgetSomeOld()) await breathe()
      await layers.forgetUnused()
    })
  }

  attach(circle: Circle): void {
    const { shares, settings } = this.parts
    const { lifetime } = circle
    this.listings.attach(circle)
    this.peers.attach(circle)
    for (const share of shares.list(circle.number, 'shared')) {
      const keeper = this.#keeperOf(circle, share)
      if (share.scan === 'first') lifetime.run('scanning', () => keeper.rescan())
    }
    lifetime.run('rescanning', async () => {
      for (let pause = FIRST_CHECK_MS; ; pause = settings.current.rescanMinutes * MINUTE_MS) {
        await sleep(pause, undefined, { signal: lifetime.signal, ref: false })
        await this.rescan(circle).catch((err: unknown) => this.parts.log.warn({ err }, 'a rescan failed'))
      }
    })
    const onSettings = (keys: string[]): void => {
      if (keys.includes('excluded')) lifetime.run('applying exclusions', () => this.rescan(circle))
    }
    settings.on('changed', onSettings)
    lifetime.onEnd(() => {
      settings.off('changed', onSettings)
      for (const keeper of this.#keepers.values())
        if (keeper.share.circle === circle.number) this.#dismiss(keeper)
    })
  }

  async leave(circle: Circle): Promise<void> {
    const keepers = [...this.#keepers.values()].filter(({ share }) => share.circle === circle.number)
    await Promise.all(keepers.map((keeper) => keeper.end()))
    this.parts.shares.removeOrphans(circle.number)
  }

  /** After the circles have stopped. */
  async stop(): Promise<void> {
    await this.#lifetime.end()
    await this.parts.workers.close()
  }

  /** Sharing a path again scans it again. */
  async share(circle: Circle, asked: string): Promise<ShareRow> {
    const { shares, places, profileDir, workers } = this.parts
    workers.warmUp()
    const refuse = (reason: string, cause?: unknown): never => {
      throw new UserError(`Cannot share ${asked}: ${reason}.`, { cause })
    }
    const path = await fs.promises
      .realpath(absolutePath(asked))
      .catch((cause: unknown) => refuse(reasonOf(cause), cause))
    await fs.promises
      .access(path, fs.constants.R_OK)
      .catch((cause: unknown) => refuse(reasonOf(cause), cause))
    const stats = await fs.promises.stat(path)
    if (!stats.isFile() && !stats.isDirectory()) refuse('it is neither a file nor a folder')
    if (stats.size > MAX_FILE_BYTES) refuse('it is larger than 1 TiB')
    if (isWithin(profileDir, path)) refuse("it is in Shelfmate's own profile, which holds your keys")
    if (places.isInsidePrivate(path)) refuse(`${PRIVATE_REASON}. To share it, download it again openly`)

    const kind = stats.isFile() ? 'file' : 'folder'
    const former = shares.at(circle.number, path)
    if (former?.state === 'arriving') refuse('it is still being downloaded')
    const isSame = former?.origin === 'shared' && former.kind === kind
    if (former && !isSame) this.#remove(former)
    const name = basename(absolutePath(asked)) || 'Shared'
    const share = isSame
      ? former
      : shares.add({
          circle: circle.number,
          origin: 'shared',
          path,
          name,
          kind,
          state: 'online',
          scan: 'first',
        })
    if (share.scan === 'stopped') shares.setScan(share, 'first')
    circle.lifetime.run('scanning', () => this.#keeperOf(circle, share).rescan())
    this.parts.changes.notify('shelf')
    return share
  }

  async find(circle: Circle, asked: string): Promise<ShareRow> {
    const { shares } = this.parts
    const given = absolutePath(asked)
    const share =
      shares.at(circle.number, given) ??
      shares.at(circle.number, await fs.promises.realpath(given).catch(() => given))
    if (share && share.state !== 'arriving') return share
    const around = shares.list(circle.number, 'shared').find(({ path }) => isWithin(path, given))
    throw new UserError(
      around
        ? `${asked} is shared as part of ${around.path}. Unshare that folder, or leave this out with a pattern in Settings.`
        : `${asked} is not shared in "${circle.row.label}".`,
    )
  }

  async unshare(circle: Circle, path: string): Promise<void> {
    this.#remove(await this.find(circle, path))
  }

  keeper(share: ShareRow): Keeper | undefined {
    return this.#keepers.get(share.number)
  }

  /** Looks through every share and download of the circle. */
  async rescan(circle: Circle): Promise<void> {
    const { shares } = this.parts
    await Promise.all(shares.list(circle.number, 'shared').map(async (share) => this.keeper(share)?.rescan()))
    for (
      let after = 0, step;
      !circle.lifetime.ended && (step = shares.list(circle.number, 'downloaded', after, 16)).length > 0;
    ) {
      await Promise.all(step.map((share) => this.#checkDownload(circle, share)))
      after = step.at(-1)?.number ?? after
    }
  }

  /** A file was not as stamped, or a member says that its bytes are wrong. */
  recheck(
    circle: Circle,
    { share: number, disk_path }: { share: number; disk_path: string },
    isDoubted: boolean,
  ): void {
    const share = this.parts.shares.get(number)
    if (!share || share.state === 'arriving' || circle.lifetime.ended) return
    this.#keeperOf(circle, share).notice(disk_path, isDoubted)
    if (share.origin === 'downloaded')
      circle.lifetime.run('checking a download', () => this.#checkDownload(circle, share))
  }

  async #checkDownload(circle: Circle, share: ShareRow): Promise<void> {
    if (share.state === 'arriving') return
    const keeper = this.#keeperOf(circle, share)
    await keeper.rescan().finally(() => this.#dismiss(keeper))
    if (!circle.lifetime.ended && !this.parts.shares.rootOf(share)) this.#remove(share)
  }

  #keeperOf(circle: Circle, share: ShareRow): Keeper {
    const keeper = this.keeper(share) ?? new Keeper(this.parts, circle, share)
    this.#keepers.set(share.number, keeper)
    return keeper
  }

  #dismiss(keeper: Keeper): void {
    if (this.keeper(keeper.share) === keeper) this.#keepers.delete(keeper.share.number)
    this.#lifetime.run('ending a watch', () => keeper.end())
  }

  #remove(share: ShareRow): void {
    const keeper = this.keeper(share)
    if (keeper) this.#dismiss(keeper)
    this.parts.shares.setState(share, 'removed')
  }
}
