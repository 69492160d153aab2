import { relative } from 'node:path'
import type { Stamp } from '../../lib/files/stamp.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { versionPath } from '../disk/versions.ts'
import type { CircleParts } from '../parts.ts'
import { hasId, inState, isSame, OUTDATED, type FollowedRows } from './followed-rows.ts'
import type { LocalFolder } from './local-folder.ts'
import type { Placing } from './placing.ts'
import { NOTHING_HERE, type FollowedRow, type Leaving } from './schema.ts'

const ACCEPTED_FILES = inState('accepted', 'file')
const WANTING = `${hasId('@id')} AND kind = 'file' AND size = @size AND +state IN ('accepted', 'missing') AND staged IS NULL
  AND here_id IS NOT id AND number NOT IN (SELECT value FROM json_each(@taken))`
const DISPLACE = `WITH RECURSIVE below (number) AS (
    SELECT ? UNION ALL SELECT files.number FROM follow_files AS files JOIN below ON files.parent = below.number)
  UPDATE follow_files SET state = iif(kind = 'file', 'displaced', 'accepted') WHERE number IN below AND state != 'held'`

/** Does all of the accepted changes that needs nothing fetched: moves, removals and folders. */
export class Arranging {
  readonly #parts: CircleParts
  readonly #local: LocalFolder
  readonly #rows: FollowedRows
  readonly #placing: Placing

  constructor(parts: CircleParts, local: LocalFolder, placing: Placing) {
    this.#parts = parts
    this.#local = local
    this.#rows = local.rows
    this.#placing = placing
  }

  /** Files that move wait among the versions, so that swaps and changes of case need no order, and a kill loses none. */
  async run(signal: AbortSignal): Promise<void> {
    const rows = this.#rows
    if (rows.first(`${OUTDATED} AND id IS NULL`))
      for (const kind of ['folder', 'file'] as const)
        await rows.forEach(`${inState('accepted', kind)} AND id IS NOT NULL`, (row) => this.#recallGone(row))
    for (const files of [
      inState('displaced', 'file'),
      `${ACCEPTED_FILES} AND (here_id IS NOT NULL OR id IS NULL)`,
    ])
      for await (const page of rows.each(files)) {
        signal.throwIfAborted()
        await this.#arrange(page.map(({ number }) => rows.get(number)!))
      }
    await this.#removeFolders()
    for await (const page of rows.each(inState('accepted', 'folder')))
      for (const { number, parent } of page) {
        signal.throwIfAborted()
        // A filter must not leave a tree of empty folders.
        if (this.#local.follow.kinds === null || parent === 0) await this.#local.makeFolder(number)
      }
    await rows.move('accepted', 'missing', 'folder')
    await rows.move('accepted', 'missing', 'file')
    await this.#placing.placeMoved()
  }

  /** Settles what a killed update was doing, before anything newer is read. */
  async recover(): Promise<void> {
    const { path } = this.#local.follow
    for (const step of this.#rows.steps()) {
      if ('placing' in step) {
        for (const row of step.placing.flatMap((number) => this.#rows.get(number) ?? []))
          await this.#placing.recover(row)
        continue
      }
      const hasLeft = ([from]: Leaving): boolean => {
        const { target = null, state = 'ok' } = this.#rows.get(from) ?? {}
        const isDue = state === 'accepted' || state === 'displaced'
        return isDue && target !== null && fs.existsSync(versionPath(path, step.keptAt, target))
      }
      this.#noteLeft(step.leaving.filter(hasLeft), step.keptAt)
    }
    this.#rows.forgetSteps()
  }

  /** What the owner removed earlier may be in this row's way, or be the very file that it wants. */
  #recallGone({ id, size, parent, kind, name }: FollowedRow): void {
    const rows = this.#rows
    const other = rows.first('parent = @parent AND name = @name AND kind != @kind AND id IS NULL', {
      parent,
      name,
      kind,
    })
    if (other) this.#parts.core.store.run(DISPLACE, other.number)
    // All empty files have one id.
    const same =
      size > 0 &&
      rows.first(`${OUTDATED} AND here_id = @id AND id IS NULL AND +state IN ('ok', 'gone')`, { id })
    if (same) rows.update(same.number, { state: 'accepted' })
  }

  async #arrange(page: FollowedRow[]): Promise<void> {
    const [rows, local] = [this.#rows, this.#local]
    const { disk, core } = this.#parts
    const outdated = page.filter(({ id, here_id }) => here_id !== null && !isSame(id, here_id))
    const standings = await local.standingsOf(outdated)
    const leaving: { row: FollowedRow; to: number | null; seen: Stamp }[] = []
    core.store.transaction(() => {
      for (const row of page.filter((one) => !outdated.includes(one)))
        if (row.id === null) rows.remove(row)
        else rows.update(row.number, { state: 'ok' })
      for (const [at, row] of outdated.entries()) {
        const standing = standings[at]!
        const taken = JSON.stringify(leaving.flatMap(({ to }) => to ?? []))
        const wanting =
          standing === 'changed'
            ? undefined
            : rows.first(WANTING, { id: row.here_id, size: row.here_size, taken })
        const isRemoved = row.id === null && (local.follow.mirrors === 1 || row.state === 'displaced')
        if (standing === 'deleted') this.#passDeletionOn(row, wanting)
        else if (standing !== 'changed' && (wanting || isRemoved))
          leaving.push({ row, to: wanting?.number ?? null, seen: standing })
        // The user's edit is the user's own file from now on.
        else if (row.id === null && standing === 'changed') rows.remove(row)
        else if (row.id === null) rows.update(row.number, { state: 'gone', own_target: null })
      }
    })
    if (leaving.length === 0) return
    const { keptAt } = local
    const steps = leaving.map(({ row, to }): Leaving => [row.number, to])
    rows.noteStep({ leaving: steps, keptAt })
    const moved = await disk.writing.run(
      'moveToVersions',
      leaving.map(({ row: { target }, seen }) => ({
        ...seen,
        path: local.pathOf(target!),
        keptAs: versionPath(local.follow.path, keptAt, target!),
      })),
    )
    this.#noteLeft(
      steps.filter((_step, at) => moved[at]),
      keptAt,
    )
    for (const [at, { row }] of leaving.entries()) if (!moved[at] && row.id === null) rows.remove(row)
  }

  /** A file that the user deleted stays deleted under a new name. Its row stays too, in case its owner brings it back. */
  #passDeletionOn(row: FollowedRow, wanting: FollowedRow | undefined): void {
    if (row.id === null && !wanting) this.#local.unshelve([row])
    if (wanting?.here_id === null) {
      this.#placing.leaveDeleted(wanting)
      this.#clear(row)
    } else if (row.id === null)
      this.#rows.update(row.number, { state: 'ok', stamp: null, target: null, own_target: null })
    else this.#placing.leaveDeleted(row)
  }

  #noteLeft(left: Leaving[], keptAt: number): void {
    const { path } = this.#local.follow
    this.#parts.core.store.transaction(() => {
      const files = left.map(([from]) => this.#rows.get(from)!)
      this.#local.unshelve(files)
      for (const [at, file] of files.entries()) {
        const to = left[at]![1]
        if (to !== null)
          this.#rows.update(to, { staged: relative(path, versionPath(path, keptAt, file.target!)) })
        this.#clear(file)
      }
    })
  }

  #clear(row: FollowedRow): void {
    if (row.id === null) this.#rows.remove(row)
    else this.#rows.update(row.number, NOTHING_HERE)
  }

  /** Deepest first. One that still holds anything stays. */
  async #removeFolders(): Promise<void> {
    const [rows, local] = [this.#rows, this.#local]
    const next = (): FollowedRow | undefined =>
      rows.first(`${inState('accepted', 'folder')} AND id IS NULL ORDER BY number DESC`)
    for (let folder = next(); folder; folder = next()) {
      const { number, parent, target, here_id } = folder
      const isUsed =
        target === null ||
        local.isFlattened(folder) ||
        rows.first(`kind = 'folder' AND target = @target AND id IS NOT NULL`, { target })
      const isRemoved =
        !isUsed &&
        (await fs.promises.rmdir(local.pathOf(target)).then(
          () => true,
          () => false,
        ))
      this.#parts.core.store.transaction(() => {
        if (isRemoved) local.unshelve([folder])
        if (here_id && !rows.first(hasId('@here_id'), { here_id }))
          this.#parts.shelf.listings.forget(local.follow.share, here_id)
        if (!rows.first('parent = @number', { number })) return rows.remove(folder)
        rows.update(number, { state: 'ok' })
        if (isRemoved && rows.get(parent)?.id === null) rows.update(parent, { state: 'accepted' })
      })
      await this.#parts.core.store.yieldTurn()
    }
  }
}
