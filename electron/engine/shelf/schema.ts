import type { ItemKind } from '../../../shared/items.ts'

export const shelfSchema = `
  -- No foreign key: a share can be too large to delete at once, so it is marked removed and swept away in steps.
  CREATE TABLE shares (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    circle INTEGER NOT NULL,
    origin TEXT NOT NULL,
    path TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    scan TEXT NOT NULL,
    root INTEGER
  ) STRICT;
  CREATE UNIQUE INDEX shares_by_path ON shares (path, circle) WHERE state != 'removed' AND origin != 'cached';
  CREATE INDEX shares_by_origin ON shares (origin, circle);
  CREATE INDEX shares_removed ON shares (number) WHERE state = 'removed';

  -- A parent's number is always lower than its children's.
  CREATE TABLE entries (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    share INTEGER NOT NULL,
    circle INTEGER NOT NULL,
    parent INTEGER NOT NULL,
    sort_key TEXT NOT NULL,
    kind TEXT NOT NULL,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    files INTEGER NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    tags TEXT,
    version INTEGER NOT NULL,
    nonce BLOB,
    disk_path TEXT,
    inode REAL,
    stamp TEXT,
    changed REAL,
    ending TEXT NOT NULL
  ) STRICT;
  -- It holds all that a folder can be sorted by, so sorting reads no row.
  CREATE INDEX entries_by_parent ON entries (parent, sort_key, size, ending);
  CREATE INDEX entries_by_id ON entries (id);
  CREATE INDEX entries_by_inode ON entries (inode) WHERE inode IS NOT NULL;
  CREATE VIRTUAL TABLE entry_words USING fts5 (scope, name, context, content = '', contentless_delete = 1, tokenize = 'ascii');
  CREATE VIRTUAL TABLE entry_terms USING fts5vocab (entry_words, instance);

  -- All that may be named to other members.
  CREATE VIEW shelved AS
    SELECT entries.*, origin, scan FROM entries CROSS JOIN shares ON shares.number = share WHERE state = 'online';

  CREATE TABLE shelf_versions (
    circle INTEGER PRIMARY KEY REFERENCES circles ON DELETE CASCADE,
    version INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE left_out (
    share INTEGER NOT NULL REFERENCES shares ON DELETE CASCADE,
    folder INTEGER NOT NULL,
    disk_path TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (share, folder, disk_path)
  ) STRICT, WITHOUT ROWID;

  -- Hashes of files that left the shelf, in case they were only moved or their drive comes back.
  CREATE TABLE retired (
    inode REAL NOT NULL,
    stamp TEXT NOT NULL,
    changed REAL NOT NULL,
    disk_path TEXT NOT NULL,
    id BLOB NOT NULL,
    tags TEXT,
    retired_at INTEGER NOT NULL,
    PRIMARY KEY (inode, stamp)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX retired_by_age ON retired (retired_at);

  CREATE TABLE layers (id BLOB NOT NULL, size INTEGER NOT NULL, used_at INTEGER NOT NULL, hashes BLOB NOT NULL, UNIQUE (id, size)) STRICT;

  -- The owners' signed listings of downloaded folders.
  CREATE TABLE listings (
    share INTEGER NOT NULL REFERENCES shares ON DELETE CASCADE,
    id BLOB NOT NULL,
    part INTEGER NOT NULL,
    version INTEGER NOT NULL,
    body BLOB NOT NULL,
    signature BLOB NOT NULL,
    UNIQUE (share, id, part)
  ) STRICT;

  -- Where downloads were saved. The circle is null for a private one.
  CREATE TABLE download_places (folder TEXT NOT NULL, name TEXT NOT NULL, circle INTEGER, PRIMARY KEY (folder, name)) STRICT, WITHOUT ROWID;
  CREATE TABLE private_files (id BLOB PRIMARY KEY, size INTEGER NOT NULL, disk_path TEXT NOT NULL, stamp TEXT NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE cached_shelves (
    share INTEGER PRIMARY KEY REFERENCES shares ON DELETE CASCADE,
    version INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    used_at INTEGER NOT NULL
  ) STRICT;`

export interface ShareRow {
  readonly number: number
  readonly circle: number
  /** `cached`: a copy of the list of another member's shelf. */
  readonly origin: 'shared' | 'downloaded' | 'cached'
  /** On disk, with links resolved. For a cached shelf, its owner's peer id. */
  readonly path: string
  readonly name: string
  readonly kind: ItemKind
  /** Only `online` is on the shelf. `arriving` is a download or a cached shelf that is not complete yet. */
  readonly state: 'online' | 'offline' | 'arriving' | 'cached' | 'removed'
  /** `first`: it has never been looked through to the end. */
  readonly scan: 'first' | 'stopped' | 'done'
  /** The top entry, once there is one. */
  readonly root: number | null
}

export interface EntryRow {
  readonly number: number
  readonly share: number
  readonly circle: number
  /** 0 at the top of the shelf. */
  readonly parent: number
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  readonly files: number
  readonly name: string
  readonly path: string
  /** `AudioTags` as JSON. */
  readonly tags: string | null
  /** Of a folder: rises whenever anything below it changes. */
  readonly version: number
  /** Of a folder whose id is this peer's own. */
  readonly nonce: Uint8Array | null
  readonly disk_path: string
  readonly inode: number
  readonly stamp: string
  readonly changed: number
}

export type ShelvedRow = EntryRow & Pick<ShareRow, 'origin' | 'scan'>
