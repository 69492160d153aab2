import { Destination, type FileDestination } from '../disk/destination.ts'
import type { CircleParts } from '../parts.ts'
import type { DownloadRow } from '../schema.ts'
import { Progress } from './progress.ts'

/** What fetching files needs, for a download or a follow. */
export interface Fetching extends Pick<Job, 'parts' | 'signal' | 'progress' | 'hasRun' | 'priority'> {
  readonly destination: FileDestination
}

/** The state of one run of a download. */
export class Job {
  readonly parts: CircleParts
  readonly signal: AbortSignal
  readonly destination: Destination
  readonly progress: Progress
  /** Whether an earlier run or pass may have left something on disk. */
  hasRun: boolean
  priority: number

  constructor(parts: CircleParts, row: DownloadRow, signal: AbortSignal) {
    this.parts = parts
    this.signal = signal
    this.destination = new Destination(parts, row)
    this.progress = new Progress(this.destination)
    this.hasRun = row.has_run === 1
    this.priority = row.priority
  }
}
