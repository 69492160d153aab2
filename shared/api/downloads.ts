import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { LinkedItem } from '../items.ts'
import { PRIORITIES, type Priority } from '../priorities.ts'
import { inCircle, linkInput, pageInput, pathInput, type Page } from './common.ts'

/** `waiting`: nobody who holds it is online. It starts by itself when someone is. */
export type DownloadState = 'queued' | 'waiting' | 'downloading' | 'paused' | 'failed' | 'done'

export interface Download extends LinkedItem {
  /** Names this download in other calls; `id` is the item's. */
  readonly number: number
  readonly state: DownloadState
  readonly priority: Priority
  readonly bytesDone: number
  readonly bytesPerSecond: number
  readonly files: number
  readonly filesDone: number
  /** Names of the members who are sending it now. */
  readonly sources: string[]
  readonly isPrivate: boolean
  /** Whether only some of a folder's files were chosen. */
  readonly isPartOfFolder: boolean
  /** The file or folder written, once done. */
  readonly path: string | null
  /** Why it failed, or why it was paused without being asked. */
  readonly reason: string | null
  /** Epoch milliseconds. */
  readonly addedAt: number
  readonly finishedAt: number | null
}

export interface DownloadSummary {
  readonly unfinished: number
  readonly done: number
  readonly bytesPerSecond: number
}

const one = z.object({ number: z.int() })

export const downloadsContract = {
  /**
   * Queues the item in the circle that its link names. Asking again for one that is under way, or is done and
   * still in place, returns that download; a folder then fetches what it has gained since.
   */
  add: oc
    .input(
      z.object({
        link: linkInput,
        to: pathInput.optional(),
        isPrivate: z.boolean().default(false),
        /** Of a folder: the paths below it, joined by `/`, of the files and folders to take. */
        only: z.array(z.string().min(1).max(32_768)).min(1).max(50_000).optional(),
      }),
    )
    .output(type<Download>()),
  get: oc.input(one).output(type<Download>()),
  /** Returns when the download is done. Fails if it fails, is cancelled, or is paused by a fault. */
  finished: oc.input(one).output(type<Download>()),
  /** Unfinished ones first. `queue` is the order in which they run, and for finished ones newest first. */
  list: oc
    .input(
      inCircle.extend({
        show: z.enum(['all', 'unfinished', 'done']).default('all'),
        sort: z.enum(['queue', 'name', 'size']).default('queue'),
        descending: z.boolean().default(false),
        ...pageInput,
      }),
    )
    .output(type<Page<Download>>()),
  summary: oc.input(inCircle).output(type<DownloadSummary>()),
  pause: oc.input(one).output(type<void>()),
  /** Also retries a failed download. */
  resume: oc.input(one).output(type<void>()),
  prioritise: oc.input(one.extend({ priority: z.enum(PRIORITIES) })).output(type<void>()),
  /** Takes every finished download off the list. The files, the shelf and the cart stay as they are. */
  clear: oc.input(inCircle).output(type<void>()),
  /** Takes a download off the list, with its temporary data. Files that were completed stay. */
  cancel: oc.input(one).output(type<void>()),
}
