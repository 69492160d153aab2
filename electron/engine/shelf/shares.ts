import { dirname } from 'node:path'
import type { Store } from '../store/index.ts'
import type { Entries } from './entries.ts'
import type { EntryRow, ShareRow } from './schema.ts'

type NewShare = Pick<ShareRow, 'circle' | 'origin' | 'path' | 'name' | 'kind' | 'state' | 'scan'>

/** The rows of what is shared. A removed share is off the shelf at once, and `sweep` deletes its entries later. */
export class Shares {
  readonly #store: Store
  readonly #entries: Entries
  readonly #onRemoved: () => void

  constructor(store: Store, entries: Entries, onRemoved: () => void) {
    this.#store = store
    this.#entries = entries
    this.#onRemoved = onRemoved
  }

  get(number: number | null): ShareRow | undefined {
    return this.#store.get<ShareRow>(`SELECT * FROM shares WHERE number = ? AND state != 'removed'`, number)
  }

  at(circle: number, path: string): ShareRow | undefined {
    const sql = `SELECT * FROM shares WHERE path = ? AND circle = ? AND state != 'removed'`
    return this.#store.get<ShareRow>(sql, path, circle)
  }

  /** Oldest first. */
  list(circle: number, origin: ShareRow['origin'], after = 0, limit = -1): ShareRow[] {
    const sql = `SELECT * FROM shares WHERE origin = ? AND circle = ? AND number > ? AND state != 'removed' ORDER BY number LIMIT ?`
    return this.#store.all<ShareRow>(sql, origin, circle, after, limit)
  }

  rootOf(share: ShareRow): EntryRow | undefined {
    return this.#entries.get(this.get(share.number)?.root ?? null)
  }

  add({ circle, origin, path, name, kind, state, scan }: NewShare): ShareRow {
    const sql = `INSERT INTO shares (circle, origin, path, name, kind, state, scan) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *`
    return this.#store.get<ShareRow>(sql, circle, origin, path, name, kind, state, scan) as ShareRow
  }

  setState(share: ShareRow, state: ShareRow['state']): void {
    const sql = `UPDATE shares SET state = @state WHERE number = @number AND state NOT IN (@state, 'removed')`
    if (this.#store.run(sql, { state, number: share.number }) === 0) return
    const root = this.#store.count('SELECT root FROM shares WHERE number = ?', share.number)
    this.#entries.advance(share.circle, root === 0 ? [] : [root])
    if (state === 'removed') this.#onRemoved()
  }

  setScan({ number, circle }: ShareRow, scan: ShareRow['scan']): void {
    if ((this.get(number)?.scan ?? scan) === scan) return
    const sql = 'UPDATE shares SET scan = ?, least_version = ? WHERE number = ?'
    this.#store.transaction(() => this.#store.run(sql, scan, this.#entries.advance(circle), number))
  }

  setIdentity({ number }: ShareRow, identity: string): void {
    const sql = 'UPDATE shares SET identity = @identity WHERE number = @number AND identity IS NOT @identity'
    this.#store.run(sql, { identity, number })
  }

  markWhole(share: ShareRow): void {
    const sql =
      'UPDATE shares SET whole_version = @version WHERE number = @number AND whole_version IS NOT @version'
    this.#store.run(sql, { version: this.rootOf(share)?.version ?? null, number: share.number })
  }

  /** The nearest share that this path lies in, or is. */
  around(circle: number, path: string, origin: ShareRow['origin']): ShareRow | undefined {
    const share = this.at(circle, path)
    if (share?.origin === origin) return share
    return dirname(path) === path ? undefined : this.around(circle, dirname(path), origin)
  }

  removeInCircles(isGone: (circle: number) => boolean): void {
    for (const { circle } of this.#store.all<ShareRow>('SELECT DISTINCT circle FROM shares'))
      if (isGone(circle)) this.#store.run(`UPDATE shares SET state = 'removed' WHERE circle = ?`, circle)
    this.#onRemoved()
  }

  async sweep(signal: AbortSignal): Promise<void> {
    const next = (): ShareRow | undefined =>
      this.#store.get<ShareRow>(`SELECT * FROM shares WHERE state = 'removed' LIMIT 1`)
    for (let share = next(); share; share = next()) {
      const tops = [this.#entries.get(share.root)].filter((root) => root !== undefined)
      await this.#entries.removeTrees(share, tops, signal)
      this.#store.run('DELETE FROM shares WHERE number = ?', share.number)
    }
  }
}
