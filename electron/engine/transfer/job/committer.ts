import { PIECE_BYTES } from '../../lib/merkle.ts'
import type { SavedFile } from '../disk/destination.ts'
import { diskError } from '../disk/disk.ts'
import type { Fetch } from '../swarm/fetch.ts'
import type { Fetching } from './job.ts'

const FILES_PER_COMMIT = 256
const COMMITS_AT_ONCE = 3
const BATCH_DELAY_MS = 200

type Batch = { state: 'new' } | { state: 'delayed'; timer: NodeJS.Timeout } | { state: 'due' }

/** Gives whole files their real names and records them. Each commit costs flushes and a transaction, so they are batched. */
export class Committer {
  readonly #job: Fetching
  readonly #onChange: (done: Fetch[], error?: Error) => void
  readonly #whole: Fetch[] = []
  readonly #commits = new Map<Promise<void>, number>()
  #batch: Batch = { state: 'new' }

  /** `onChange` is called when a commit ends, and with no files when a batch falls due. */
  constructor(job: Fetching, onChange: (done: Fetch[], error?: Error) => void) {
    this.#job = job
    this.#onChange = onChange
  }

  add(fetch: Fetch): void {
    this.#whole.push(fetch)
  }

  /** Returns whether it started a commit. A batch is not delayed if it is full, or has the last of the `openFiles`. */
  commitIfDue(openFiles: number): boolean {
    const whole = this.#whole.length
    if (whole === 0 || this.#commits.size >= COMMITS_AT_ONCE) return false
    const isLast = this.#commits.values().reduce((sum, files) => sum + files, whole) === openFiles
    const isDue = whole >= FILES_PER_COMMIT || isLast || this.#batch.state === 'due'
    if (isDue) this.#start()
    else if (this.#batch.state === 'new') this.#delay()
    return isDue
  }

  async idle(): Promise<void> {
    await Promise.all(this.#commits.keys())
  }

  #delay(): void {
    const timer = setTimeout(() => {
      this.#batch = { state: 'due' }
      this.#onChange([])
    }, BATCH_DELAY_MS).unref()
    this.#batch = { state: 'delayed', timer }
  }

  #start(): void {
    if (this.#batch.state === 'delayed') clearTimeout(this.#batch.timer)
    this.#batch = { state: 'new' }
    const fetches = this.#whole.splice(0, FILES_PER_COMMIT)
    const end = (error?: Error): void => {
      this.#commits.delete(commit)
      this.#onChange(fetches, error)
    }
    const commit = this.#commit(fetches).then(() => end(), end)
    this.#commits.set(commit, fetches.length)
  }

  async #commit(fetches: Fetch[]): Promise<void> {
    const { parts, destination, progress } = this.#job
    const { disk, partials, core } = parts
    const names = await destination.prepareNames(fetches, progress.senders)
    const named = fetches.flatMap(({ temporary, aside, file, modifiedAt }, at) =>
      names[at] ? { temporary, aside, file, modifiedAt, naming: names[at] } : [],
    )
    const results = await disk.writing.run(
      'commitFiles',
      named.map(({ temporary, aside, file, modifiedAt, naming }) => ({
        temporary,
        aside,
        ...naming,
        size: file.size,
        // A future date would look like a file that is still being written.
        modifiedAt: modifiedAt && Math.min(modifiedAt, Date.now()),
      })),
    )
    const saved: SavedFile[] = []
    let failure: Error | undefined
    for (const [index, result] of results.entries()) {
      const { file } = named[index]!
      if ('path' in result) saved.push({ ...result, file, id: file.id, size: file.size })
      else failure ??= diskError(result)
    }
    if (saved.length > 0) destination.record(saved)
    for (const fetch of fetches) if (fetch.file.size > PIECE_BYTES) partials.remove(fetch)
    core.changes.notify('downloads')
    if (failure) throw failure
  }
}
