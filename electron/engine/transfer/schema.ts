import type { DownloadState } from '../../../shared/api/downloads.ts'
import type { ItemKind } from '../../../shared/items.ts'

export interface DownloadRow {
  readonly number: number
  readonly circle: number
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  readonly name: string
  /** As JSON: the link's holders, and once it is done, first those who sent it. */
  readonly hints: string
  /** As JSON, the lines that select what is wanted of a folder that is not taken whole. */
  readonly chosen: string | null
  /** Whether they are a work, which is saved as a folder of its own, rather than a part of the owner's. */
  readonly is_work: number
  /** The name of the folder that its link saves it in. */
  readonly within: string | null
  readonly is_private: number
  /** History was off at some time while it was under way. */
  readonly is_unlisted: number
  /** Where it is saved. */
  readonly folder: string
  /** Random; names its temporary files. */
  readonly token: string
  readonly added_at: number
  /** One that is running is stored as queued, so a crash leaves nothing to mend. */
  readonly state: Exclude<DownloadState, 'downloading'>
  readonly priority: number
  readonly reason: string | null
  /** The name that it has claimed in `folder`. */
  readonly path: string | null
  readonly share: number | null
  /** Of the folder's listing that was last read whole. */
  readonly version: number | null
  /** Whether an earlier run may have left something on disk. */
  readonly has_run: number
  readonly files: number
  readonly files_done: number
  readonly bytes_done: number
  readonly finished_at: number | null
  /** `Gaps` as JSON, while the folder's plan is not all of it. */
  readonly gaps: string | null
}

export interface FileRow {
  readonly number: number
  /** Its path below the folder, as listed. Empty for the item itself. */
  readonly source: string
  /** The same, as this disk allows it. */
  readonly target: string
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  /** When its owner last changed it, if the listing says. */
  readonly modified_at: number | null
}
