import { partsOf, type Stamp } from '../../lib/files/stamp.ts'
import type { EarlyFiles } from './early-files.ts'

/** How long a file that is being written must be left alone. A copy from a slow drive or network stalls for seconds. */
const LEAST_QUIET_MS = 5000
const MOST_QUIET_MS = 20_000
/** For a file that was moved in, or was given its old date at the end of a copy. */
const MOVED_QUIET_MS = 1000
/** A new file, or a small edit, is listed after this, once. If that was only a stall, it cost one hash, and none of its bytes left. */
const EARLY_QUIET_MS = 400
/** A small file that was written in one go leaves for followers after this, since they would get a later change too. */
const SAVED_QUIET_MS = 1400
const MAX_SAVED_BYTES = 32 * 2 ** 20

/** Past this many changes in one folder, a scan reads all of it. */
export const MAX_NAMED = 100
/** How many of one folder's a listing names. */
export const MAX_PENDING = 1000

interface Watched {
  readonly path: string
  readonly stamp: string
  readonly quietMs: number
  /** When it counts as finished, and when it is hashed. */
  readonly quietAt: number
  readonly readyAt: number
  /** When followers may have it. */
  readonly savedAt: number
  /** Whether it has never been hashed. */
  readonly isNew: boolean
  /** Whether it has been seen to change more than once. */
  readonly isChanging: boolean
}

/** A file that has no id yet, and whether that is because it keeps changing. */
export type PendingFile = [name: string, isChanging: boolean]

export interface SeenFile extends Stamp {
  readonly parent: number
  readonly name: string
  readonly disk_path: string
}

/** A file that grew after a pause may pause for as long again. */
function quietAfter(former: string | undefined, stamp: string): number {
  if (former === undefined) return LEAST_QUIET_MS
  const [before, now] = [partsOf(former), partsOf(stamp)]
  const pause = now.size > before.size && now.born === before.born ? now.modifiedAt - before.modifiedAt : 0
  return pause < MOST_QUIET_MS ? Math.min(MOST_QUIET_MS, Math.max(LEAST_QUIET_MS, 2 * pause)) : LEAST_QUIET_MS
}

/** The files of one share that changed too lately to be hashed. They last from one scan to the next. */
export class UnsettledFiles {
  /** By the folder's entry, then by name. */
  readonly #folders = new Map<number, Map<string, Watched>>()
  readonly #paths = new Set<string>()
  readonly #early: EarlyFiles

  constructor(early: EarlyFiles) {
    this.#early = early
  }

  get isEmpty(): boolean {
    return this.#paths.size === 0
  }

  /** Whether any of them may well be finished already. */
  get hasFresh(): boolean {
    return this.#folders.values().some((files) => files.values().some(({ isChanging }) => !isChanging))
  }

  has(path: string): boolean {
    return this.#paths.has(path)
  }

  in(folder: number): PendingFile[] {
    return [...(this.#folders.get(folder) ?? [])].map(([name, { isChanging }]) => [name, isChanging])
  }

  /** The files that have been quiet for long enough: of each folder, as many as make a scan read all of it. */
  due(): string[] {
    const now = Date.now()
    return [...this.#folders.values()].flatMap((files) =>
      files
        .values()
        .filter(({ readyAt }) => readyAt <= now)
        .take(MAX_NAMED + 1)
        .map(({ path }) => path)
        .toArray(),
    )
  }

  /**
   * Nothing, if the file can be hashed now. `former` is the stamp that it had on the shelf. With `isEager`, only a file
   * that is already waiting waits.
   */
  check(file: SeenFile, former: string | undefined, isEager: boolean): Watched | undefined {
    const seen = this.#folders.get(file.parent)?.get(file.name)
    if (!seen && isEager && this.#early.msLeft(former) === 0) return undefined
    const now = Date.now()
    const watched = seen?.stamp === file.stamp ? seen : this.#watch(file, seen, former, now)
    if (watched.readyAt > now) return this.#add(file, watched)
    if (watched.quietAt > now) this.#early.add(file.stamp, watched)
    this.remove(file.parent, file.name)
    return undefined
  }

  /** It changed while it was being hashed. */
  restart(file: SeenFile): void {
    const { disk_path: path, stamp } = file
    const [quietMs, quietAt] = [LEAST_QUIET_MS, Date.now() + LEAST_QUIET_MS]
    this.#add(file, {
      path,
      stamp,
      quietMs,
      quietAt,
      readyAt: quietAt,
      savedAt: quietAt,
      isNew: false,
      isChanging: true,
    })
  }

  keepOnly(folder: number, isStillWaiting: (name: string) => boolean): void {
    for (const [name] of this.in(folder)) if (!isStillWaiting(name)) this.remove(folder, name)
  }

  keepFolders(exists: (folder: number) => boolean): void {
    for (const folder of this.#folders.keys()) if (!exists(folder)) this.keepOnly(folder, () => false)
  }

  clear(): void {
    this.keepFolders(() => false)
  }

  #watch(file: SeenFile, seen: Watched | undefined, former: string | undefined, now: number): Watched {
    const { disk_path: path, stamp, changed } = file
    const quietMs = Math.max(seen?.quietMs ?? 0, quietAfter(seen?.stamp ?? former, stamp))
    // A network drive's clock may be wrong, so a change that was seen counts from now.
    const writtenAt = seen ? now : partsOf(stamp).modifiedAt
    const after = (time: number, quiet: number): number => (time - now < quiet ? time + quiet : 0)
    const quietAt = Math.max(after(writtenAt, quietMs), after(changed, MOVED_QUIET_MS))
    const isNew = seen?.isNew ?? former === undefined
    const isChanging = seen !== undefined || this.#early.msLeft(former) > 0
    const { size } = partsOf(stamp)
    const isSaved = !isChanging && quietMs === LEAST_QUIET_MS && size <= MAX_SAVED_BYTES
    const savedAt = isSaved
      ? Math.max(after(writtenAt, SAVED_QUIET_MS), after(changed, MOVED_QUIET_MS))
      : quietAt
    // An empty file is made without asking its holder for a byte, so there would be nothing to delay.
    const isEarly = (isNew || isSaved) && size > 0
    const earlyAt = Math.max(after(writtenAt, EARLY_QUIET_MS), after(changed, EARLY_QUIET_MS))
    return { path, stamp, quietMs, quietAt, savedAt, readyAt: isEarly ? earlyAt : quietAt, isNew, isChanging }
  }

  #add({ parent, name }: SeenFile, watched: Watched): Watched {
    this.#folders.set(parent, (this.#folders.get(parent) ?? new Map<string, Watched>()).set(name, watched))
    this.#paths.add(watched.path)
    return watched
  }

  remove(folder: number, name: string): void {
    const files = this.#folders.get(folder)
    this.#paths.delete(files?.get(name)?.path ?? '')
    if (files?.delete(name) && files.size === 0) this.#folders.delete(folder)
  }
}
