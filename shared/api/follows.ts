import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { FOLLOW_KINDS, type FollowKind } from '../options/follow-kinds.ts'
import { inCircle, linkInput, pageInput, pathInput, type Page } from './common.ts'

/**
 * `waiting`: something is to come, and nobody online has it. `asking`: most of the folder has changed, and nothing is
 * taken until the user accepts. `stopped`: by a fault, the limit or a full drive; it is tried again by itself. `ended`: a
 * single update is over.
 */
export type FollowState = 'current' | 'updating' | 'waiting' | 'asking' | 'stopped' | 'paused' | 'ended'

/** A folder that is kept up to date, or all the folders of a member or of the circle. */
export interface Follow {
  readonly number: number
  readonly scope: 'folder' | 'member' | 'circle'
  /** The number of the member's or circle's follow that this one is a part of. */
  readonly partOf: number | null
  readonly name: string
  readonly link: string | null
  /** The owner's name, once it is known. */
  readonly owner: string | null
  readonly path: string
  readonly state: FollowState
  /** A sentence on why it waits, asks or has stopped. */
  readonly reason: string | null
  /** Of what the owner shares, as far as it is followed. */
  readonly files: number
  readonly size: number
  readonly bytesDone: number
  readonly bytesPerSecond: number
  /** In bytes. */
  readonly limit: number
  readonly kinds: FollowKind[]
  readonly mirrorsDeletions: boolean
  readonly isPrivate: boolean
  /** How many files are in each list of `follows.files`. */
  readonly counts: Record<FileList, number>
  /** When a holder last confirmed it, in epoch milliseconds. */
  readonly checkedAt: number | null
}

/** `conflicts`: both sides changed it. `gone`: the owner no longer shares it. `held`: the change would undo a newer one. */
export const FILE_LISTS = ['conflicts', 'gone', 'held'] as const
export type FileList = (typeof FILE_LISTS)[number]

export interface FollowedFile {
  /** Below the folder, as on this disk. */
  readonly path: string
  /** Of a conflict: where the user's own file is. `path` is then the owner's. */
  readonly ownPath: string | null
}

export interface FileVersion {
  readonly path: string
  readonly size: number
  /** When it was replaced or removed, in epoch milliseconds. */
  readonly keptAt: number
}

/** What following would take. */
export interface FollowPlan {
  /** As far as is known, of all kinds. */
  readonly size: number
  readonly limit: number
  /** What the drive can still take. */
  readonly room: number | null
}

/** A link, or a member's id. With neither, the whole circle. */
const source = inCircle.extend({
  link: linkInput.optional(),
  member: z.string().min(1).max(200).optional(),
  to: pathInput.optional(),
})
const limit = z.int().min(1)
const one = z.object({ number: z.int() })

export const followsContract = {
  plan: oc.input(source).output(type<FollowPlan>()),
  /** Asking again for what is followed gives that follow, and resumes it. An earlier download is taken over in place. */
  add: oc
    .input(
      source.extend({
        limit: limit.optional(),
        kinds: z.array(z.enum(FOLLOW_KINDS)).min(1, 'Choose at least one kind of file.').optional(),
        mirrorsDeletions: z.boolean().optional(),
        isPrivate: z.boolean().default(false),
        /** Brings it up to date once, and then ends. */
        isOnce: z.boolean().default(false),
      }),
    )
    .output(type<Follow>()),
  /** Returns when it is up to date. Fails if it stops, asks, or is paused or removed. */
  settled: oc.input(one).output(type<Follow>()),
  /** A member's or the circle's follow comes just before its parts. */
  list: oc.input(inCircle).output(type<Follow[]>()),
  update: oc
    .input(
      one.extend({
        limit: limit.optional(),
        mirrorsDeletions: z.boolean().optional(),
        isPaused: z.boolean().optional(),
      }),
    )
    .output(type<void>()),
  /** The files and their versions stay on the disk. */
  remove: oc.input(one).output(type<void>()),
  /** Takes the changes that it asks about or holds. */
  accept: oc.input(one).output(type<void>()),
  /** Fetches again what the user has deleted. Returns how many files that is. */
  refill: oc.input(one).output(type<number>()),
  files: oc.input(one.extend({ list: z.enum(FILE_LISTS), ...pageInput })).output(type<Page<FollowedFile>>()),
  /** Empties the list of conflicts. Both files of each stay. */
  clearConflicts: oc.input(one).output(type<void>()),
  /** Newest first. `find` is a part of the path. */
  versions: oc
    .input(one.extend({ find: z.string().max(1000).default(''), ...pageInput }))
    .output(type<Page<FileVersion>>()),
  /** Puts a version back as the user's own change. What is there now becomes a version. */
  restore: oc.input(one.extend({ path: pathInput, keptAt: z.int() })).output(type<{ path: string }>()),
  /** How many files of a downloaded folder are new or changed since, if the catalogue can tell. */
  newFiles: oc.input(z.object({ link: linkInput })).output(type<number | null>()),
  /** By the id of each folder that the user shares: the members who had all of its files at the last contact. */
  copies: oc.input(inCircle).output(type<Record<string, string[]>>()),
}
