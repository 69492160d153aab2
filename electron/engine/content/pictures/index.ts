import { availableParallelism } from 'node:os'
import { WorkerPool, workerUrl } from '../../store/index.ts'
import type * as tasks from './picture.worker.ts'

export const PICTURE_THREADS = Math.min(4, availableParallelism())

/** Threads that make thumbnails and covers. */
export function picturePool(): WorkerPool<typeof tasks> {
  return new WorkerPool(workerUrl('picture', import.meta.url), PICTURE_THREADS)
}
