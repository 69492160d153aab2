import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { fs } from '../../../lib/files/user-fs.ts'
import { codeOf } from '../../../../../shared/errors.ts'
import { WorkerPool, workerUrl } from '../../../store/index.ts'
import type * as tasks from './describe.worker.ts'
import type { Outcome, UnreadFile } from './batch.ts'

export const DESCRIBING_THREADS = Math.min(4, availableParallelism())
const CHECK_MS = 100

/** For one file. */
export const LIMITS = { seconds: 60, bytes: 2 ** 30 }
const TOO_SLOW = 'reading it takes more than a minute'
const TOO_LARGE = 'reading it takes more than 1 GB of memory'
const KILLS_THREAD = 'the reader crashed on it'

/** A thread was lost while it read the file at this index. */
interface Loss {
  readonly index: number
  readonly failure: string
}

/** Describes files on threads, and ends a thread that takes too long or too much memory for one. */
export class Describer {
  readonly #pool: WorkerPool<typeof tasks>
  readonly #marks: string
  readonly #limits: typeof LIMITS
  #batches = 0

  constructor(marksFolder: string, limits = LIMITS, url = workerUrl('describe', import.meta.url)) {
    this.#pool = new WorkerPool(url, DESCRIBING_THREADS)
    this.#marks = marksFolder
    this.#limits = limits
  }

  /** The outcomes of some of the files, and of one at least. */
  async describe<File extends UnreadFile>(files: File[], signal: AbortSignal): Promise<Map<File, Outcome>> {
    const result = await this.#run(files, signal)
    if (Array.isArray(result)) return new Map(result.map((outcome, index) => [files[index]!, outcome]))
    const file = files[result.index]!
    // An earlier file may have filled the thread's memory, or left an error to be thrown later.
    const again = result.failure === TOO_SLOW ? result : await this.#run([file], signal)
    return new Map([[file, Array.isArray(again) ? (again[0] ?? null) : { failure: again.failure }]])
  }

  close(): Promise<void> {
    return this.#pool.close()
  }

  async #run(files: UnreadFile[], signal: AbortSignal): Promise<Outcome[] | Loss> {
    const progress = new Int32Array(new SharedArrayBuffer(8))
    const mark = join(this.#marks, `${this.#batches++}`)
    const limit = new AbortController()
    const stopWatching = this.#watch(progress, (loss) => limit.abort(loss))
    try {
      const options = { signal: AbortSignal.any([signal, limit.signal]) }
      return await this.#pool.run('describeFiles', { files, mark, progress }, options)
    } catch (error) {
      const index = Atomics.load(progress, 0) - 1
      if (signal.aborted || index < 0) throw error
      if (limit.signal.aborted) return limit.signal.reason as Loss
      return { index, failure: codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? TOO_LARGE : KILLS_THREAD }
    } finally {
      stopWatching()
      // Windows refuses while an ending thread has it open.
      await fs.promises.rm(mark, { force: true, maxRetries: 5 })
    }
  }

  /** It counts its own checks rather than the clock, so that a laptop's sleep is not held against a file. */
  #watch(progress: Int32Array, onExcess: (loss: Loss) => void): () => void {
    let [index, checks] = [-1, 0]
    const timer = setInterval(() => {
      const now = Atomics.load(progress, 0) - 1
      checks = now === index && now >= 0 ? checks + 1 : 0
      index = now
      if (checks * CHECK_MS > this.#limits.seconds * 1000) onExcess({ index, failure: TOO_SLOW })
      else if (checks > 0)
        void this.#pool.memoryOf(Atomics.load(progress, 1)).then((bytes) => {
          if (bytes > this.#limits.bytes) onExcess({ index: now, failure: TOO_LARGE })
        })
    }, CHECK_MS)
    return () => clearInterval(timer)
  }
}
