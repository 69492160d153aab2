import { hasId, inState, isSame, OUTDATED, type FollowedRows } from './followed-rows.ts'
import type { FollowedRow } from './schema.ts'

/** Over half of a folder is too much if that is this many files within this time. */
const LIMITS = [
  { files: 10, withinMs: 20_000 },
  { files: 100, withinMs: 3_600_000 },
]
/** All of a small folder is too much from this many files on. */
const FEWEST_FILES = 5
const NEW_FILES = inState('new', 'file')

type Change = 'edited' | 'removed' | 'added'

interface Noted {
  readonly change: Change
  readonly at: number
}

/** Decides which of the changes that have been read go ahead without the user. */
export class Guard {
  readonly #rows: FollowedRows
  /** What has been let through lately, and what the owner is changing, by row. */
  readonly #recent = new Map<number, Noted>()

  constructor(rows: FollowedRows) {
    this.#rows = rows
  }

  notePending({ number, stamp }: FollowedRow): void {
    if (stamp !== null) this.#recent.set(number, { change: 'edited', at: Date.now() })
  }

  /** Returns false if the user must be asked first. */
  async judge(): Promise<boolean> {
    const rows = this.#rows
    const { mirrors, asks_about, files } = rows.own
    const changes = new Map<number, Change>()
    const older: number[] = []
    // With nothing here, nothing can be lost.
    if (rows.first(`stamp IS NOT NULL`))
      await rows.forEach(NEW_FILES, (row) => {
        const change = this.#changeOf(row)
        if (change) changes.set(row.number, change)
        if (change === 'edited' && row.date < row.here_date && !this.#isMovedHere(row)) older.push(row.number)
      })
    // The owner may have undone it.
    if (asks_about > 0 && 2 * changes.size >= asks_about) return false
    if (asks_about > 0) this.#recent.clear()
    const removed = [...changes.keys()].filter((number) => changes.get(number) === 'removed')
    const isTooMuch =
      (mirrors && removed.length > 0 && files === 0) || (changes.size > 0 && this.#isTooMuch(changes))
    if (isTooMuch || asks_about > 0) rows.updateOwn({ asks_about: isTooMuch ? changes.size : 0 })
    if (isTooMuch) return false

    // Files that go back in time suggest a restored disk, which also lacks what was added since.
    for (const number of [...older, ...(mirrors && older.length > 0 ? removed : [])])
      rows.update(number, { state: 'held' })
    for (const [number, change] of changes) {
      const isStillNew = change === 'edited' && this.#recent.get(number)?.change === 'added'
      if (!isStillNew) this.#recent.set(number, { change, at: Date.now() })
    }
    await this.#accept(['new'])
    return true
  }

  async acceptAll(): Promise<void> {
    this.#recent.clear()
    await this.#accept(['new', 'held'])
    this.#rows.updateOwn({ asks_about: 0 })
  }

  async #accept(states: FollowedRow['state'][]): Promise<void> {
    for (const state of states)
      for (const kind of ['folder', 'file'] as const) await this.#rows.move(state, 'accepted', kind)
  }

  /** Nothing for a move, since no content is lost by it. */
  #changeOf(row: FollowedRow): Change | undefined {
    const { id, here_id, stamp } = row
    if (here_id === null) return id === null || this.#isMovedHere(row) ? undefined : 'added'
    if (stamp === null || isSame(id, here_id) || this.#rows.first(hasId('@here_id'), { here_id }))
      return undefined
    return id === null ? 'removed' : 'edited'
  }

  #isMovedHere({ id }: FollowedRow): boolean {
    return this.#rows.first(`${OUTDATED} AND here_id = @id`, { id }) !== undefined
  }

  #isTooMuch(changes: Map<number, Change>): boolean {
    const now = Date.now()
    for (const [number, { at }] of this.#recent)
      if (at < now - LIMITS.at(-1)!.withinMs) this.#recent.delete(number)
    return LIMITS.some(({ files, withinMs }, level) => {
      const earlier = { edited: 0, removed: 0, added: 0 }
      for (const [number, { change, at }] of this.#recent)
        if (at > now - withinMs && !changes.has(number)) earlier[change]++
      const all = { ...earlier }
      for (const change of changes.values()) all[change]++
      // What is removed and stays here is no loss, unless as many new files came in its place.
      const lost = all.edited + (this.#rows.own.mirrors ? all.removed : Math.min(all.removed, all.added))
      if (lost < (level === 0 ? FEWEST_FILES : files)) return false
      const here = this.#rows.count(`stamp IS NOT NULL AND state != 'gone'`, 2 * lost + earlier.added)
      const before = Math.max(here + earlier.removed - earlier.added, all.edited + all.removed)
      return lost >= files ? 2 * lost > before : lost >= before
    })
  }
}
