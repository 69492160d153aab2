import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { MAX_COPIES_ASKED, type LinkedItem } from '../items.ts'
import { PRIORITIES, type Priority } from '../options/priorities.ts'
import { inCircle, itemIdInput, linkInput, pageInput, pathInput, type Page } from './common.ts'

/** `waiting`: nothing more of it can be had now. It goes on by itself when something can. */
export type DownloadState = 'queued' | 'waiting' | 'downloading' | 'paused' | 'failed' | 'done'

export interface Wait {
  /**
   * `offline`: those who have it are. `refused`: a block, a removal or their leaving stands between. `withdrawn`: they are online, and no longer have it. `reading`: a folder's owner is
   * scanning or hashing it. `stopped`: the owner stopped that. `changing`: all is here but files that keep changing.
   */
  readonly cause: 'offline' | 'refused' | 'withdrawn' | 'reading' | 'stopped' | 'changing'
  /** Of a folder: the first of the files that it waits for, and how many there are. */
  readonly names: string[]
  readonly count: number
  /** With `refused`: a sentence on why. */
  readonly note?: string
}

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
  /** Whether it is a work from a larger folder. `id` is then that folder's. */
  readonly isWork: boolean
  /** The file or folder written, once done. */
  readonly path: string | null
  /** Why it failed, or why it was paused without being asked. */
  readonly reason: string | null
  readonly wait: Wait | null
  /** Epoch milliseconds. */
  readonly addedAt: number
  readonly finishedAt: number | null
}

export interface DownloadSummary {
  readonly unfinished: number
  readonly done: number
  readonly bytesPerSecond: number
}

/** How an item stands on this disk. Every list shows this one state. */
export interface LocalCopy {
  /**
   * `queued`: an unfinished download will bring it, its own or its folder's. `part` and `outdated` are for folders: some
   * files are missing here, or its owner has changed it since.
   */
  readonly state: 'none' | 'queued' | 'part' | 'outdated' | 'whole'
  /** Whether this circle can get it from the user, or will, and if not, why. With `none`, only `private`: it was taken so. */
  readonly sharing?: 'shared' | 'private' | 'keptBack' | 'unshared'
  readonly localPath?: string
  /** Whether it is, or lies in, a folder that is kept up to date. */
  readonly isFollowed?: boolean
  /** Whether it is a folder that the user shares. */
  readonly isOwn?: boolean
  /** With `queued`. */
  readonly download?: Download
}

const one = z.object({ number: z.int() })

export const downloadsContract = {
  /**
   * Queues the item in the circle that its link names. Asking again for one that is unfinished resumes it. One that
   * was downloaded before and is still in place is not saved twice: a folder fetches only what it lacks.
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
  /** Returns when the download is done. Fails if it fails, is cancelled, is paused by a fault, or may never end. */
  finished: oc.input(one).output(type<Download>()),
  /** How each of these items stands on this disk. `version` is a folder's, if its list gave one. A work needs its `link`. */
  copies: oc
    .input(
      inCircle.extend({
        items: z
          .array(
            z.object({
              kind: z.enum(['file', 'folder']),
              id: itemIdInput,
              size: z.int().nonnegative(),
              version: z.int().optional(),
              link: linkInput.optional(),
            }),
          )
          .max(MAX_COPIES_ASKED),
      }),
    )
    .output(type<LocalCopy[]>()),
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
