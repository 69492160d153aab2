import type { ItemKind } from '../../../shared/items.ts'

export interface ShareRow {
  readonly number: number
  readonly circle: number
  readonly origin: 'shared' | 'downloaded'
  /** On disk, with links resolved. */
  readonly path: string
  readonly name: string
  readonly kind: ItemKind
  /** Only `online` is on the shelf. `arriving` is a download that is not complete yet. */
  readonly state: 'online' | 'offline' | 'arriving' | 'removed'
  /** `first`: it has never been looked through to the end. */
  readonly scan: 'first' | 'stopped' | 'done'
  /** The top entry, once there is one. */
  readonly root: number | null
  /** Of the folder that was last found at its path. */
  readonly identity: string | null
  /** The top entry's version when a scan last ended. While it has another, a scan is part of the way through. */
  readonly whole_version: number | null
  /** Its listings have at least this version, since they say whether its scan was stopped. */
  readonly least_version: number
}

export interface EntryRow {
  readonly number: number
  readonly share: number
  readonly circle: number
  /** 0 at the top of the shelf. */
  readonly parent: number
  readonly sort_key: string
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  readonly files: number
  readonly name: string
  readonly path: string
  /** Of a folder: rises whenever anything below it changes. */
  readonly version: number
  /** Of a folder whose id is this peer's own. */
  readonly nonce: Uint8Array | null
  readonly disk_path: string
  readonly inode: number
  readonly stamp: string
  readonly changed: number
  /** Of a folder that may be a copy of a withheld download: it is on the shelf only while it holds a shared file. */
  readonly needs_files: number
  /** Of a file: see `Arrivals`. */
  readonly added_at: number
  readonly edited_at: number
}
