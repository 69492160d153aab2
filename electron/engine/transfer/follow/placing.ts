import { basename, join, relative, sep } from 'node:path'
import { stampOf } from '../../lib/files/stamp.ts'
import { fs } from '../../lib/files/user-fs.ts'
import type { Placed } from '../../shelf/index.ts'
import type { FileDestination, SavedFile } from '../disk/destination.ts'
import { diskError } from '../disk/disk.ts'
import { hasContent } from '../disk/local-data.ts'
import { hiddenFolder, versionPath } from '../disk/versions.ts'
import type { Naming } from '../disk/writing.worker.ts'
import type { CircleParts } from '../parts.ts'
import type { FileRow } from '../schema.ts'
import { inState } from './followed-rows.ts'
import type { LocalFolder } from './local-folder.ts'
import type { FollowedRow } from './schema.ts'

export const MISSING_FILES = inState('missing', 'file')

/** Gives a followed folder's new files their names: in place of what Shelfmate wrote, and beside what the user did. */
export class Placing implements FileDestination {
  row: FileDestination['row']
  readonly #parts: CircleParts
  readonly #local: LocalFolder

  constructor(parts: CircleParts, local: LocalFolder) {
    const { number, name, path, is_private } = local.follow
    this.#parts = parts
    this.#local = local
    // Downloads have the positive numbers.
    this.row = { number: -number, name, path, is_private, bytes_done: 0 }
  }

  update({ bytes_done }: { bytes_done: number }): void {
    this.row = { ...this.row, bytes_done }
  }

  missing(after: number, limit: number): FileRow[] {
    return this.#local.rows.page(MISSING_FILES, after, limit).map((row) => this.#fileOf(row))
  }

  temporaryOf({ number }: Pick<FileRow, 'number'>): string {
    return hiddenFolder(this.row.path!, 'incoming', `${number}.part`)
  }

  pathOf({ target }: FileRow): string {
    return this.#local.pathOf(target)
  }

  placeOf(file: FileRow): Placed {
    return {
      disk_path: this.pathOf(file),
      path: join(basename(this.row.path!), file.target).replaceAll(sep, '/'),
    }
  }

  async prepareNames(fetches: { readonly file: FileRow }[]): Promise<(Naming | undefined)[]> {
    const local = this.#local
    const { shelf, core } = this.#parts
    const files = fetches.map(({ file }) => local.rows.get(file.number)!)
    for (const parent of new Set(files.map((file) => file.parent))) await local.makeFolder(parent)
    const earlier = files.filter(({ here_id }) => here_id !== null)
    const found = earlier.length > 0 ? await local.standingsOf(earlier) : []
    const standings = new Map(earlier.map((file, at) => [file, found[at]!]))
    return core.store.transaction(() => {
      local.rows.noteStep({ placing: files.map(({ number }) => number) })
      return files.map((file): Naming | undefined => {
        const standing = standings.get(file)
        if (standing === 'deleted') {
          this.leaveDeleted(file)
          return undefined
        }
        const isOurs = typeof standing === 'object'
        const target = local.pathOf(isOurs ? file.target! : local.naturalTarget(file))
        if (this.row.is_private)
          shelf.records.expect(local.origin, { ...this.#fileOf(file), path: target, listedAs: target })
        const keptAs = isOurs && versionPath(this.row.path!, local.keptAt, file.target!)
        return {
          target,
          instead: local.pathOf(local.conflictTarget(file)),
          ...(keptAs && { replaces: { ...standing, keptAs } }),
        }
      })
    })
  }

  /** What the user deleted stays deleted, whatever its owner makes of it. */
  leaveDeleted({ number, id, size }: FollowedRow): void {
    this.#local.rows.update(number, { state: 'ok', here_id: id, here_size: size, stamp: null, staged: null })
  }

  record(saved: SavedFile[]): void {
    const local = this.#local
    const { shelf, core } = this.#parts
    core.store.transaction(() => {
      for (const one of saved) {
        const row = local.rows.get(one.file.number)!
        const [target, natural] = [relative(this.row.path!, one.path), local.naturalTarget(row)]
        const isConflict = target !== natural && target !== row.target
        shelf.records.record(
          local.origin,
          { ...one.file, path: one.path, listedAs: local.pathOf(natural) },
          one,
        )
        local.rows.update(row.number, {
          state: 'ok',
          target,
          here_id: row.id,
          here_size: row.size,
          here_date: Math.min(row.date, Date.now()),
          stamp: one.stamp,
          changed: one.changed,
          staged: null,
          own_target: isConflict ? natural : target === natural ? null : row.own_target,
        })
      }
      shelf.downloads.addFiles(local.follow.share, saved)
    })
    local.noteScan()
  }

  /** Takes the moved files out of the versions, where they waited. One that is no longer there is fetched. */
  async placeMoved(): Promise<void> {
    const { rows } = this.#local
    for await (const page of rows.each(`staged IS NOT NULL AND +state = 'missing'`)) {
      const moved = page.map((row) => ({
        file: this.#fileOf(row),
        temporary: this.#local.pathOf(row.staged!),
      }))
      const names = await this.prepareNames(moved)
      const named = moved.flatMap((one, at) =>
        names[at] ? { ...one, ...names[at], size: one.file.size, isMoved: true } : [],
      )
      const results = await this.#parts.disk.writing.run('commitFiles', named)
      this.record(
        results.flatMap((result, at) =>
          'path' in result ? { ...named[at]!.file, ...result, file: named[at]!.file } : [],
        ),
      )
      for (const [at, result] of results.entries()) {
        if ('path' in result) continue
        if (result.code !== 'ENOENT' || fs.existsSync(named[at]!.temporary)) throw diskError(result)
        rows.update(named[at]!.file.number, { staged: null })
      }
    }
  }

  /** For a file that was about to get its name when the app was killed. */
  async recover(row: FollowedRow): Promise<void> {
    const local = this.#local
    if (row.state !== 'missing') return
    for (const target of new Set([
      row.target ?? local.naturalTarget(row),
      local.naturalTarget(row),
      local.conflictTarget(row),
    ])) {
      const path = local.pathOf(target)
      if (!(await hasContent(this.#parts, path, row.id!, row.size))) continue
      const file = this.#fileOf(row)
      await fs.promises.rm(this.temporaryOf(row), { force: true })
      return this.record([{ ...file, file, path, ...stampOf(await fs.promises.lstat(path)) }])
    }
    // On a drive with no links, the old version leaves before the new one comes.
    if (row.target !== null && !fs.existsSync(local.pathOf(row.target)))
      local.rows.update(row.number, { here_id: null, stamp: null })
  }

  #fileOf(row: FollowedRow): FileRow {
    const { number, source, id, size, date } = row
    const target = row.target ?? this.#local.naturalTarget(row)
    return { number, source, target, kind: 'file', id: id!, size, modified_at: date || null }
  }
}
