import { inPages } from '../../lib/batches.ts'
import type { SqlValue, Store } from '../../store/index.ts'
import type { FileState, FollowedRow, FollowRow, Step } from './schema.ts'
import { insertOf, updateOf } from '../../lib/sql.ts'

export const ROWS_PER_STEP = 256

/** These repeat the conditions of partial indexes. */
export const OUTDATED = 'here_id IS NOT NULL AND here_id IS NOT id'

export function inState(state: FileState, kind: FollowedRow['kind']): string {
  return `state != 'ok' AND state = '${state}' AND kind = '${kind}'`
}

export function hasId(id: string): string {
  return `substr(id, 1, 4) = substr(${id}, 1, 4) AND id = ${id}`
}

export function isSame(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a !== null && b !== null && Buffer.compare(a, b) === 0
}

/** One follow's rows. */
export class FollowedRows {
  readonly follow: number
  readonly #store: Store

  constructor(store: Store, follow: number) {
    this.#store = store
    this.follow = follow
  }

  /** The follow itself, until it is removed. */
  get own(): FollowRow {
    return this.#store.get<FollowRow>('SELECT * FROM follows WHERE number = ?', this.follow)!
  }

  updateOwn(changes: Partial<FollowRow>): void {
    const sql = updateOf('follows', changes)
    this.#store.run(sql, { ...(changes as Record<string, SqlValue>), number: this.follow })
  }

  get(number: number): FollowedRow | undefined {
    return this.#store.get('SELECT * FROM follow_files WHERE number = ?', number)
  }

  first(where: string, values: Record<string, SqlValue> = {}): FollowedRow | undefined {
    const sql = `SELECT * FROM follow_files WHERE follow = @follow AND ${where} LIMIT 1`
    return this.#store.get(sql, { ...values, follow: this.follow })
  }

  count(where: string, limit = -1): number {
    const sql = `SELECT count(*) FROM (SELECT 1 FROM follow_files WHERE follow = ? AND ${where} LIMIT ?)`
    return this.#store.count(sql, this.follow, limit)
  }

  page(where: string, after: number, limit = ROWS_PER_STEP): FollowedRow[] {
    const sql = `SELECT * FROM follow_files WHERE follow = ? AND ${where} AND number > ? ORDER BY number LIMIT ?`
    return this.#store.all(sql, this.follow, after, limit)
  }

  /** A folder comes before what is in it. */
  async *each(where: string): AsyncGenerator<FollowedRow[]> {
    for await (const page of inPages(ROWS_PER_STEP, (last?: FollowedRow) =>
      this.page(where, last?.number ?? 0),
    )) {
      yield page
      await this.#store.yieldTurn()
    }
  }

  /** `work` is called in a transaction. */
  async forEach(where: string, work: (row: FollowedRow) => void): Promise<void> {
    for await (const page of this.each(where)) this.#store.transaction(() => page.forEach(work))
  }

  async move(from: FileState, to: FileState, kind: FollowedRow['kind']): Promise<void> {
    const sql = `UPDATE follow_files SET state = ? WHERE number IN (
      SELECT number FROM follow_files WHERE follow = ? AND ${inState(from, kind)} LIMIT ${4 * ROWS_PER_STEP})`
    while (this.#store.run(sql, to, this.follow) === 4 * ROWS_PER_STEP) await this.#store.yieldTurn()
  }

  add(row: Pick<FollowedRow, 'parent' | 'kind' | 'name' | 'source'> & Partial<FollowedRow>): number {
    const values = { state: 'new', size: 0, date: 0, ...row, follow: this.follow }
    return this.#store.insert(insertOf('follow_files', values), values)
  }

  update(number: number, changes: Partial<FollowedRow>): void {
    const sql = updateOf('follow_files', changes)
    this.#store.run(sql, { ...(changes as Record<string, SqlValue>), number })
  }

  /** A folder that the owner no longer has may now be empty. */
  remove({ number, parent }: FollowedRow): void {
    this.#store.run('DELETE FROM follow_files WHERE number = ?', number)
    this.#store.run(`UPDATE follow_files SET state = 'accepted' WHERE number = ? AND id IS NULL`, parent)
  }

  async removeAll(): Promise<void> {
    const sql = `DELETE FROM follow_files WHERE number IN (SELECT number FROM follow_files WHERE follow = ? LIMIT 1000)`
    while (this.#store.run(sql, this.follow) > 0) await this.#store.yieldTurn()
    this.#store.run('DELETE FROM follows WHERE number = ?', this.follow)
  }

  noteStep(step: Step): void {
    this.#store.run('INSERT INTO follow_steps VALUES (NULL, ?, ?)', this.follow, JSON.stringify(step))
  }

  *steps(): Generator<Step> {
    const sql = 'SELECT step FROM follow_steps WHERE follow = ? ORDER BY number'
    for (const { step } of this.#store.all<{ step: string }>(sql, this.follow)) yield JSON.parse(step) as Step
  }

  forgetSteps(): void {
    this.#store.run('DELETE FROM follow_steps WHERE follow = ?', this.follow)
  }
}
