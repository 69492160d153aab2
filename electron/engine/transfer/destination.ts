import { join } from 'node:path'
import { UserError } from '../../../shared/errors.ts'
import { formatBytes } from '../../../shared/format.ts'
import type { ArrivedFile } from '../shelf/arrivals.ts'
import { fs } from '../store/user-fs.ts'
import { diskError } from './disk.ts'
import { nameRulesOf, numbered, safeName, type NameRules } from '../store/file-names.ts'
import type { CircleParts } from './parts.ts'
import type { DownloadRow, FileRow } from './schema.ts'

const ROWS_PER_STEP = 250

export class NoSpaceError extends UserError {}

export type Arrival = ArrivedFile & { readonly file: FileRow }

function exists(path: string): Promise<boolean> {
  return fs.promises.lstat(path).then(
    () => true,
    () => false,
  )
}

/** Where one download goes: its name on disk, its folders, and its place on the shelf. */
export class Destination {
  row: DownloadRow
  rules: NameRules = 'linux'
  readonly #parts: CircleParts
  #freeBytes = Infinity

  constructor(parts: CircleParts, row: DownloadRow) {
    this.#parts = parts
    this.row = row
  }

  update(changes: Partial<DownloadRow>): void {
    this.row = this.#parts.rows.update(this.row.number, changes)
  }

  async open(): Promise<void> {
    await fs.promises.mkdir(this.row.folder, { recursive: true })
    const { type, bavail, bsize, blocks } = await fs.promises.statfs(this.row.folder)
    this.rules = nameRulesOf(type)
    // Some network drives report no size at all.
    this.#freeBytes = blocks > 0 ? bavail * bsize : Infinity
  }

  checkSpace(bytes: number): void {
    if (bytes <= this.#freeBytes) return
    throw new NoSpaceError(
      `it needs ${formatBytes(bytes)}, and the drive of ${this.row.folder} has ${formatBytes(this.#freeBytes)} free`,
    )
  }

  pathOf(file: FileRow): string {
    return join(this.row.path as string, file.target)
  }

  /** Takes the first name in the download folder that no file and no other download has. */
  async claimName(): Promise<void> {
    const { rows } = this.#parts
    const name = safeName(this.row.name, this.rules)
    this.update({ path: null })
    for (let copy = 1; ; copy++) {
      const path = join(this.row.folder, numbered(name, copy))
      if (!(await exists(path)) && !rows.isClaimed(path)) return this.#settleAt(path)
    }
  }

  /** Makes a folder download's folders, on disk and on the shelf. */
  async makeFolders(): Promise<void> {
    const { rows, disk, shelf, circle } = this.#parts
    for await (const folders of rows.eachByPath(this.row.number, `kind = 'folder'`, ROWS_PER_STEP)) {
      const failure = await disk.writing.run(
        'makeFolders',
        folders.map((folder) => this.pathOf(folder)),
      )
      if (failure) throw diskError(failure)
      const share = shelf.parts.shares.get(this.row.share)
      const isWhole = this.row.chosen === null
      if (share)
        shelf.arrivals.addFolders(
          circle,
          share,
          folders.map((folder) => ({ path: this.pathOf(folder), id: isWhole ? folder.id : undefined })),
        )
    }
  }

  async isGone(): Promise<boolean> {
    return this.row.path === null || !(await exists(this.row.path))
  }

  /** Counts as missing again the files that were completed and are no longer there. */
  async forgetVanishedFiles(): Promise<void> {
    const { rows, disk, core } = this.#parts
    for await (const files of rows.eachByPath(this.row.number, `kind = 'file' AND is_done`, ROWS_PER_STEP)) {
      const sizes = await disk.reading.run(
        'sizesOf',
        files.map((file) => this.pathOf(file)),
      )
      core.store.transaction(() => {
        for (const [index, { number, target }] of files.entries())
          if (sizes[index] === -1) rows.setDone(number, false, target)
      })
    }
  }

  /** Records files that now have their real names. */
  async record(arrivals: Arrival[]): Promise<void> {
    const { rows, shelf, core } = this.#parts
    const tags = this.row.is_private ? undefined : await shelf.arrivals.readTags(arrivals)
    core.store.transaction(() => {
      const [first] = arrivals
      if (this.row.kind === 'file' && first && first.path !== this.row.path) this.#settleAt(first.path)
      for (const arrival of arrivals) {
        const { file, path } = arrival
        rows.setDone(file.number, true, path.slice((this.row.path as string).length + 1))
        if (this.row.is_private) shelf.parts.places.addPrivateFile(arrival)
      }
      const share = shelf.parts.shares.get(this.row.share)
      if (share && tags) shelf.arrivals.addFiles(share, arrivals, tags)
      this.update({ files_done: this.row.files_done + arrivals.length })
    })
  }

  #settleAt(path: string): void {
    const { shelf, circle, core } = this.#parts
    core.store.transaction(() => {
      const former = shelf.parts.shares.get(this.row.share)
      if (former) shelf.parts.shares.setState(former, 'removed')
      shelf.parts.places.reserve(path, this.row.is_private ? null : circle.number)
      const share = this.row.is_private ? undefined : shelf.arrivals.begin(circle, this.row.kind, path)
      this.update({ path, share: share?.number ?? null })
    })
  }
}
