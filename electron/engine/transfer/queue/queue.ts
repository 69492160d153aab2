import type { Wait } from '../../../../shared/api/downloads.ts'
import { UserError } from '../../../../shared/errors.ts'
import { temporaryPath, type DownloadRequest } from './download-rows.ts'
import type { CircleParts } from '../parts.ts'
import type { DownloadRow } from '../schema.ts'
import { removeTemporary } from '../disk/temporary-file.ts'
import { waitOf } from './waits.ts'
import { Runner } from './runner.ts'
import { WaitingDownloads } from './waiting.ts'
import { dirname } from 'node:path'
import { findEarlierPlace } from './earlier-place.ts'

/** One circle's downloads: what the user adds, pauses and removes. */
export class Queue {
  readonly runner: Runner
  readonly #parts: CircleParts
  readonly #waiting: WaitingDownloads
  /** Downloads that are being taken off the list. */
  readonly #removing = new Map<number, Promise<void>>()

  constructor(parts: CircleParts) {
    this.#parts = parts
    this.runner = new Runner(parts, () => this.#waiting.start())
    this.#waiting = new WaitingDownloads(parts, (number) => {
      if (this.runner.row(number)?.state === 'waiting') this.runner.update(number, { state: 'queued' })
    })
    // Those that hold pieces run once, so that their pieces are checked and can be offered to others.
    const sql = `UPDATE downloads SET state = 'queued' WHERE circle = ? AND state = 'waiting' AND bytes_done > 0`
    parts.core.store.run(sql, parts.circle.number)
    this.#waiting.start()
  }

  waitOf(row: DownloadRow): Wait | null {
    return row.state === 'waiting'
      ? waitOf(this.#parts, row, (peerId) => this.#waiting.hasAnswered(peerId))
      : null
  }

  /** `isFolderGiven`: the user named the folder, so a download of the same item elsewhere will not do. */
  async add(request: DownloadRequest, isFolderGiven: boolean): Promise<DownloadRow> {
    const { rows, circle, shelf, core } = this.#parts
    const place = await findEarlierPlace(this.#parts, request, isFolderGiven)
    const earlierOnes = (): DownloadRow[] =>
      rows
        .ofItem(circle.number, request.item)
        .filter(
          ({ chosen, is_work, folder }) =>
            chosen === request.chosen &&
            is_work === Number(request.isWork) &&
            (!isFolderGiven || folder === request.folder),
        )
    const removals = (): Promise<void>[] =>
      earlierOnes().flatMap(({ number }) => this.#removing.get(number) ?? [])
    while (removals().length > 0) await Promise.all(removals())
    const earlier = earlierOnes().map((row) => this.runner.current(row))

    const underWay = earlier.find(({ state }) => state !== 'done')
    if (underWay && request.isPrivate && !underWay.is_private) {
      throw new UserError(
        `"${underWay.name}" is already being downloaded openly. Cancel that download first.`,
      )
    }
    if (underWay?.state === 'paused' || underWay?.state === 'failed')
      return this.runner.update(underWay.number, { state: 'queued', reason: null })
    if (underWay) return underWay

    const inPlace = earlier.filter(({ path }) => path === place)
    // A whole file needs nothing more to be had in private. A folder may have gained files, which must be private too.
    const same = inPlace.find(({ is_private, share, kind }) =>
      request.isPrivate ? is_private || kind === 'file' : shelf.downloads.has(share),
    )
    if (same?.kind === 'file') return same
    if (same) return this.runner.update(same.number, { state: 'queued', finished_at: null })
    const row = core.store.transaction(() => {
      const added = rows.add(request)
      if (!place) return added
      const share = request.isPrivate ? null : shelf.downloads.reclaim(circle, added.kind, place)
      return rows.update(added.number, { path: place, folder: dirname(place), has_run: 1, share })
    })
    if (this.runner.hasRoom)
      circle.lifetime.run('finding holders', () => this.#parts.holders.connect(request))
    this.runner.changed()
    // A private download into an open one's place leaves that one as it was.
    if (place && request.isPrivate) return row
    // With no place, the earlier rows point at files that have gone or changed.
    for (const replaced of place ? inPlace : earlier) await this.cancel(replaced)
    return row
  }

  async pause({ number, state }: DownloadRow): Promise<void> {
    if (state === 'queued' || state === 'waiting') this.runner.update(number, { state: 'paused' })
    await this.runner.stop(number)
  }

  resume({ number, state }: DownloadRow): void {
    if (state !== 'done' && !this.#removing.has(number))
      this.runner.update(number, { state: 'queued', reason: null })
  }

  prioritise({ number }: DownloadRow, priority: number): void {
    const job = this.runner.job(number)
    if (job) job.priority = priority
    this.runner.update(number, { priority })
  }

  /** Takes a download off the list. Of an unfinished one the temporary files go, and completed files stay. */
  cancel(download: DownloadRow): Promise<void> {
    const { number } = download
    const removal =
      this.#removing.get(number) ?? this.#remove(download).finally(() => this.#removing.delete(number))
    this.#removing.set(number, removal)
    return removal
  }

  async clearFinished(): Promise<void> {
    const { rows, circle, core } = this.#parts
    for (let step; (step = rows.someFinished(circle.number)).length > 0; await core.store.yieldTurn())
      for (const row of step) if (rows.get(row.number)?.state === 'done') await this.cancel(row)
  }

  async #remove(download: DownloadRow): Promise<void> {
    const { rows, shelf, partials } = this.#parts
    const { number } = download
    await this.pause(download)
    const row = rows.get(number)
    if (!row) return
    partials.removeAllOf(number)
    if (row.has_run && row.state !== 'done') {
      for await (const files of rows.eachByPath(number, 'NOT is_done'))
        await Promise.allSettled(files.map(async (file) => removeTemporary(temporaryPath(row, file))))
    }
    if (row.share !== null && !rows.isShareInUse(row.share, number)) shelf.downloads.discard(row.share)
    await rows.remove(number)
    this.runner.removed(number)
  }
}
