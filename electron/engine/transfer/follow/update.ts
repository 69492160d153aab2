import { UserError } from '../../../../shared/errors.ts'
import { formatBytes } from '../../../../shared/format.ts'
import { parseItemLink } from '../../../../shared/links.ts'
import type { Wanted } from '../../catalog/index.ts'
import { fromHex, toHex } from '../../lib/hex.ts'
import { PIECE_BYTES } from '../../lib/merkle.ts'
import { FetchWindow } from '../job/fetch-window.ts'
import { Progress } from '../job/progress.ts'
import { newestHolders } from '../job/read-listings.ts'
import { followProtocol } from '../messages.ts'
import type { CircleParts } from '../parts.ts'
import { Arranging } from './arranging.ts'
import { inState, type FollowedRows } from './followed-rows.ts'
import type { Guard } from './guard.ts'
import { LocalFolder } from './local-folder.ts'
import { MISSING_FILES, Placing } from './placing.ts'
import { Reader } from './reader.ts'
import { roomIn } from './room.ts'
import { followsAll } from './schema.ts'

const MAX_READS = 3
const ASK_MS = 15_000
const FILES_LOOKED_UP = 8
const UNFINISHED = `state != 'ok' AND state IN ('new', 'accepted', 'displaced', 'missing')`

/** `reading`: the owner is. `partial`: the owner has stopped its scan. */
export type Outcome = 'current' | 'asking' | 'offline' | 'reading' | 'partial' | 'blocked'

/** What the follows of one limit, and all of them, have taken or are taking. */
export interface Room {
  /** The limit, and the bytes of the others that count against it. */
  allowance(): { limit: number; used: number }
  /** The bytes that other follows are still writing. */
  promised(): number
}

export function wantedBy({ link, owner, is_private }: FollowedRows['own']): Wanted {
  const { item, holders } = parseItemLink(link!)
  return { item, hints: [...new Set([...(owner ? [owner] : []), ...holders])], isPrivate: is_private === 1 }
}

/** Brings a followed folder in line with the newest listing that a member has, from wherever the last update stopped. */
export class Update {
  readonly progress: Progress
  /** Whether anything was read or written. */
  hasAdvanced = false
  /** From then on it changes the folder. */
  isWithinLimit = false
  /** What `progress` will have counted at the end. */
  #goal = 0
  readonly #parts: CircleParts
  readonly #rows: FollowedRows
  readonly #guard: Guard
  readonly #room: Room
  readonly #signal: AbortSignal
  readonly #local: LocalFolder
  readonly #placing: Placing
  readonly #wanted: Wanted

  constructor(parts: CircleParts, rows: FollowedRows, guard: Guard, room: Room, signal: AbortSignal) {
    this.#parts = parts
    this.#rows = rows
    this.#guard = guard
    this.#room = room
    this.#signal = signal
    this.#local = new LocalFolder(parts, rows)
    this.#placing = new Placing(parts, this.#local)
    this.#wanted = wantedBy(this.#local.follow)
    this.progress = new Progress(this.#placing)
  }

  get bytesLeft(): number {
    return Math.max(0, this.#goal - this.progress.counted)
  }

  async run(): Promise<Outcome> {
    const { circle, shelf } = this.#parts
    const [rows, local] = [this.#rows, this.#local]
    const arranging = new Arranging(this.#parts, local, this.#placing)
    await local.open()
    await arranging.recover()
    if (circle.members.isBlocked(local.follow.owner ?? '')) return 'blocked'
    const { holders, isRead, isPartial } = await this.#read()
    this.#signal.throwIfAborted()
    if (isPartial) return 'partial'
    if (rows.own.version === null || !isRead) return 'offline'
    if (rows.first(UNFINISHED) || shelf.downloads.isArriving(local.follow.share)) {
      if (!(await this.#guard.judge())) return 'asking'
      this.#checkLimit()
      await this.#apply(arranging, holders)
    }
    if (rows.first(UNFINISHED) || rows.first('NOT is_read')) return 'offline'
    if (holders.length > 0) rows.updateOwn({ checked_at: Date.now() })
    return rows.first('pending > 0') ? 'reading' : 'current'
  }

  /** A private follow is named only to those who are known to hold it. */
  #peersToAsk(): string[] {
    const { listed } = this.#parts
    const sample = this.#rows.page(MISSING_FILES, 0, FILES_LOOKED_UP)
    const files = sample.map(({ id, size }) => ({ kind: 'file' as const, id: toHex(id!), size }))
    return [
      ...new Set([
        ...listed.likely(this.#wanted, files),
        ...(this.#wanted.isPrivate ? [] : listed.unlisted()),
      ]),
    ]
  }

  async #read(): Promise<{ holders: string[]; isRead: boolean; isPartial?: boolean }> {
    const { circle } = this.#parts
    const rows = this.#rows
    const id = fromHex(this.#wanted.item.id)
    const ask = (peerId: string): Promise<unknown> =>
      circle
        .ask(peerId, followProtocol, id, AbortSignal.any([this.#signal, AbortSignal.timeout(ASK_MS)]))
        .catch(() => null)
    const newest = await newestHolders(this.#parts, this.#peersToAsk(), ask)
    const [known, hasUnread] = [rows.own.version ?? -1, rows.first('NOT is_read') !== undefined]
    const holders = newest && newest.version >= known ? newest.peers : []
    if (holders.length === 0 || (newest!.version === known && !hasUnread))
      return { holders, isRead: !hasUnread }

    let isRead = false
    const silent = new Set<string>()
    for (const peerId of Array.from({ length: MAX_READS }, () => holders).flat()) {
      if (silent.has(peerId)) continue
      const reader = new Reader(this.#parts, rows, (file) => this.#guard.notePending(file))
      isRead = await reader.readFrom(peerId, this.#signal)
      if (reader.isPartial) return { holders, isRead: false, isPartial: true }
      if (!isRead) silent.add(peerId)
      else if (!reader.isTorn) break
    }
    this.hasAdvanced ||= (rows.own.version ?? -1) > known
    return { holders, isRead }
  }

  #checkLimit(): void {
    const { limit, used } = this.#room.allowance()
    const size = used + this.#rows.own.size
    if (size > limit)
      throw new UserError(
        `it would take ${formatBytes(size)}, and its limit is ${formatBytes(limit)}. Raise the limit to go on`,
      )
    this.isWithinLimit = true
  }

  async #apply(arranging: Arranging, holders: string[]): Promise<void> {
    const { disk, partials } = this.#parts
    const [rows, local] = [this.#rows, this.#local]
    const { path: root, has_run, bytes_done } = local.follow
    rows.updateOwn({ has_run: 1 })
    // Their temporary files may be wanted for other content by now.
    if (this.hasAdvanced) partials.removeAllOf(this.#placing.row.number)
    await disk.writing.run('makeHiddenFolder', root)
    try {
      await arranging.run(this.#signal)
      if (rows.first(MISSING_FILES)) await this.#fetch(holders, has_run === 1)
      rows.forgetSteps()
      await this.#settle(has_run === 1)
    } finally {
      this.hasAdvanced ||= rows.own.bytes_done > bytes_done
      await disk.writing.run('tidyHiddenFolder', {
        root,
        keptAt: local.keptAt,
        isWhole: !rows.first(UNFINISHED),
      })
    }
  }

  async #fetch(holders: string[], hasRun: boolean): Promise<void> {
    const { disk, core } = this.#parts
    const { bytes_done, path, number } = this.#rows.own
    const missing = core.store.count(
      `SELECT total(size) FROM follow_files WHERE follow = ? AND ${MISSING_FILES}`,
      number,
    )
    let allocated = 0
    for await (const page of hasRun ? this.#rows.each(`${MISSING_FILES} AND size > ${PIECE_BYTES}`) : [])
      allocated += await disk.reading.run(
        'allocatedBytes',
        page.map((file) => this.#placing.temporaryOf(file)),
      )
    const room = Math.max(0, ((await roomIn(path)) ?? Infinity) - this.#room.promised())
    if (missing - allocated > room)
      throw new UserError(
        `it needs ${formatBytes(missing - allocated)} more, and its drive can spare ${formatBytes(room)}`,
      )
    this.progress.counted = bytes_done
    this.#goal = bytes_done + missing
    const job = {
      parts: this.#parts,
      signal: this.#signal,
      destination: this.#placing,
      progress: this.progress,
      hasRun,
      priority: 0,
    }
    await new FetchWindow(job, () => this.#peersToAsk()).fetchMissing(holders)
  }

  /** Notes that the folders are here as their listings have them, and shows the whole on the shelf. */
  async #settle(hasRun: boolean): Promise<void> {
    const { shelf, circle, core } = this.#parts
    const [rows, local] = [this.#rows, this.#local]
    const { share, path, chosen } = local.follow
    if (!rows.first(MISSING_FILES)) {
      const { version } = rows.own
      await rows.forEach(inState('missing', 'folder'), (folder) => {
        rows.update(folder.number, { state: 'ok' })
        if (folder.target === null || !followsAll(local.follow)) return
        shelf.records.setVersion(local.pathOf(folder.target), version!)
        local.shelveFolder(folder, folder.target)
      })
      if (chosen !== null) shelf.records.addLines(path, [...parseItemLink(local.follow.link!).only!])
    }
    const isArriving = shelf.downloads.isArriving(share)
    if (isArriving || local.wasScanned) shelf.downloads.complete(circle, share, hasRun || local.wasScanned)
    core.changes.notify('shelf')
  }
}
