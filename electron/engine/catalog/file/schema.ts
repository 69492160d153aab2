import type { Details } from '../../../../shared/details.ts'
import type { ItemKind } from '../../../../shared/items.ts'

/** An entry's key is its list's number times this, plus the number that its owner gave it. */
export const LIST_SPAN = 2 ** 40
/** The list of the user's own shelf. */
export const OWN_LIST = 0

export function listOf(key: number): number {
  return Math.floor(key / LIST_SPAN)
}

/** The `parent` of the entries at the top of a list. Its keys lie between this and the next list's. */
export function topOf(list: number): number {
  return list * LIST_SPAN
}

export const LISTS_SCHEMA = `
  CREATE TABLE lists (
    list INTEGER PRIMARY KEY,
    peer_id TEXT NOT NULL UNIQUE,
    entries INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0,
    checksum INTEGER NOT NULL DEFAULT 0,
    epoch INTEGER NOT NULL DEFAULT 0,
    head INTEGER NOT NULL DEFAULT 0,
    since INTEGER NOT NULL DEFAULT 0,
    target INTEGER NOT NULL DEFAULT 0,
    after INTEGER NOT NULL DEFAULT 0,
    extent TEXT NOT NULL DEFAULT 'whole',
    last_number INTEGER NOT NULL DEFAULT ${LIST_SPAN - 1},
    is_copied INTEGER NOT NULL DEFAULT 0,
    used_at INTEGER NOT NULL DEFAULT 0,
    source TEXT NOT NULL DEFAULT ''
  ) STRICT;

  CREATE TABLE entries (
    key INTEGER PRIMARY KEY,
    list INTEGER NOT NULL,
    parent INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    kind TEXT NOT NULL,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    files INTEGER NOT NULL,
    version INTEGER NOT NULL,
    name TEXT NOT NULL,
    path TEXT,
    modified_at INTEGER NOT NULL,
    added_at INTEGER NOT NULL,
    edited_at INTEGER NOT NULL,
    details TEXT
  ) STRICT;
  CREATE INDEX entries_by_parent ON entries (parent);
  -- Ids arrive in no order, so each batch rewrites most of its list's part of this index. A prefix keeps that small.
  CREATE INDEX entries_by_id ON entries (list, substr(id, 1, 4));
  CREATE INDEX entries_by_arrival ON entries (list, max(added_at, edited_at)) WHERE max(added_at, edited_at) > 0;
  CREATE INDEX entries_by_seq ON entries (seq) WHERE list = ${OWN_LIST};

  -- Of the own list. A removed folder has one row, which stands for all that was below it.
  CREATE TABLE tombstones (seq INTEGER PRIMARY KEY, number INTEGER NOT NULL) STRICT;
  -- The last sequence number of each run of the app that changed the own list.
  CREATE TABLE epochs (head INTEGER PRIMARY KEY, epoch INTEGER NOT NULL UNIQUE) STRICT`

/** A condition on `entries` that finds an id, given as the blob `@id`, in some lists through the index. */
export function hasIdIn(lists: string): string {
  return `entries.list IN (${lists}) AND substr(entries.id, 1, 4) = substr(@id, 1, 4) AND entries.id = @id`
}

export const HAS_ID = hasIdIn('SELECT list FROM lists')

/** How far a copy has come. A pass fetches the entries that changed after `since`, in the order of their numbers. */
export interface Position {
  /** Names the run of the owner's app that `head` is from. */
  readonly epoch: number
  /** The owner's highest sequence number, as last seen. */
  readonly head: number
  /** Every change up to this is stored. Of the own list: tombstones up to this are gone. */
  readonly since: number
  /** The owner's head when this pass began. */
  readonly target: number
  /** The last entry number of this pass so far. 0 between passes. */
  readonly after: number
}

/** `works`: only folders, videos, documents and first tracks are kept. `cut`: nor any entry after `last_number`. */
export type Extent = 'whole' | 'works' | 'cut'

export interface List extends Position {
  readonly list: number
  /** Empty for the own list. */
  readonly peer_id: string
  readonly entries: number
  readonly bytes: number
  readonly checksum: number
  readonly extent: Extent
  readonly last_number: number
  /** Whether a pass has ever come to its end. */
  readonly is_copied: number
  readonly used_at: number
  /** Of the own list: the state of the shelf that it was last in line with. */
  readonly source: string
}

/** Whether a copy has all that its owner shared at some moment. */
export function isWhole(list: List | undefined): boolean {
  return list?.extent === 'whole' && list.is_copied === 1
}

/** A file or folder of some list. */
export interface Entry {
  readonly key: number
  /** A key, always lower than the entry's own. */
  readonly parent: number
  readonly kind: ItemKind
  /** In hex. */
  readonly id: string
  readonly size: number
  /** At any depth; 1 for a file. */
  readonly files: number
  /** Of a folder's listing, or 0. */
  readonly version: number
  readonly name: string
  /** Its parent's path, which is empty at the top of a shelf. Only folders store a path, and that is their own. */
  readonly folder: string
  /** In epoch milliseconds. 0 for a folder. */
  readonly modifiedAt: number
  /** When it came onto the shelf, under any name. 0 for a folder and for what a first scan found, or `DOWNLOADED`. */
  readonly addedAt: number
  /** When it replaced another version of itself, or 0. */
  readonly editedAt: number
  readonly details: Details | undefined
}

/** Where an entry is. */
export type Placed = Pick<Entry, 'key' | 'parent' | 'name' | 'folder'>

/** Starts the message of a failure to read the profile's own databases, which is no fault of the catalogue's file. */
export const SHELF_UNREAD = 'The shelf could not be read'
