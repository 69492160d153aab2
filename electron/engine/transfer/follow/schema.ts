import type { ItemKind } from '../../../../shared/items.ts'
import type { FollowKind } from '../../../../shared/options/follow-kinds.ts'

export interface FollowRow {
  readonly number: number
  readonly circle: number
  /** The member's or circle's follow that started it. */
  readonly part_of: number | null
  /** Of a member's follow, the member. Empty for the circle's, and null for a folder's. */
  readonly member: string | null
  /** Of a folder or a work. */
  readonly link: string | null
  /** As JSON, the lines that select a work. */
  readonly chosen: string | null
  readonly name: string
  readonly path: string
  readonly share: number | null
  /** As JSON, unless all are followed. */
  readonly kinds: string | null
  readonly size_limit: number
  readonly mirrors: number
  readonly is_private: number
  readonly is_once: number
  readonly added_at: number
  readonly state: 'on' | 'paused' | 'ended'
  readonly owner: string | null
  /** Of the listing that was last read. */
  readonly version: number | null
  readonly checked_at: number | null
  /** How many changes were waiting when it stopped to ask, or 0. */
  readonly asks_about: number
  /** Whether the folder may hold something already. */
  readonly has_run: number
  /** Totals of its rows, kept by triggers. */
  readonly entries: number
  readonly files: number
  readonly size: number
  readonly bytes_done: number
}

/** Null, if all are followed. */
export function kindsOf({ kinds }: Pick<FollowRow, 'kinds'>): FollowKind[] | null {
  return kinds === null ? null : (JSON.parse(kinds) as FollowKind[])
}

/** Only such a follow has its owner's folder ids on the shelf, and passes the listings on. */
export function followsAll({ chosen, kinds }: Pick<FollowRow, 'chosen' | 'kinds'>): boolean {
  return chosen === null && kinds === null
}

/**
 * A change goes from `new` (read) to `accepted` (judged), `missing` (moves and removals done) and `ok`. `held` waits for
 * the user. `displaced` is gone and in the way of something new, and `gone` stays on the disk.
 */
export type FileState = 'new' | 'held' | 'accepted' | 'displaced' | 'missing' | 'ok' | 'gone'

/** One of the owner's names, with what the owner has under it and what was written here. */
export interface FollowedRow {
  readonly number: number
  /** 0 for the followed folder itself. */
  readonly parent: number
  readonly kind: ItemKind
  readonly name: string
  /** Its path below the folder, as listed. */
  readonly source: string
  readonly state: FileState
  /** Null once the owner no longer has it. */
  readonly id: Uint8Array | null
  readonly size: number
  /** As in a listing's `dates`. */
  readonly date: number
  /** Of a folder: whether its rows are in line with `date`, and how many of its files the owner has yet to hash. */
  readonly is_read: number
  readonly pending: number
  /** Its path below the folder on this disk. */
  readonly target: string | null
  readonly here_id: Uint8Array | null
  readonly here_size: number
  /** The date of what was written. Of a folder, the version that was read. */
  readonly here_date: number
  /** Null beside a `here_id` if the user is known to have deleted it. */
  readonly stamp: string | null
  readonly changed: number | null
  /** Where a moved file waits for this name, below the folder. */
  readonly staged: string | null
  /** Where the user's own file is, if both sides changed it. */
  readonly own_target: string | null
}

export const NOTHING_HERE = {
  target: null,
  here_id: null,
  here_size: 0,
  here_date: 0,
  stamp: null,
  changed: null,
  own_target: null,
} as const

/** A file that goes to the versions, and the row that takes it from there. */
export type Leaving = [from: number, to: number | null]

export type Step = { readonly placing: number[] } | { readonly leaving: Leaving[]; readonly keptAt: number }
