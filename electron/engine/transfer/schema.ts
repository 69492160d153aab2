import type { DownloadState } from '../../../shared/api/downloads.ts'
import type { ItemKind } from '../../../shared/items.ts'

export const transferSchema = `
  CREATE TABLE downloads (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    name TEXT NOT NULL,
    hints TEXT NOT NULL,
    chosen TEXT,
    is_private INTEGER NOT NULL,
    folder TEXT NOT NULL,
    token TEXT NOT NULL,
    added_at INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    priority INTEGER NOT NULL DEFAULT 0,
    reason TEXT,
    path TEXT,
    share INTEGER,
    version INTEGER,
    has_run INTEGER NOT NULL DEFAULT 0,
    files INTEGER NOT NULL DEFAULT 0,
    files_done INTEGER NOT NULL DEFAULT 0,
    bytes_done INTEGER NOT NULL DEFAULT 0,
    finished_at INTEGER
  ) STRICT;
  CREATE INDEX downloads_by_state ON downloads (circle, state, priority DESC);
  CREATE INDEX downloads_in_order ON downloads (circle, finished_at IS NOT NULL, finished_at DESC, priority DESC);
  CREATE INDEX downloads_by_id ON downloads (id);
  CREATE INDEX downloads_by_path ON downloads (path) WHERE path IS NOT NULL;

  CREATE TABLE download_files (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    download INTEGER NOT NULL REFERENCES downloads ON DELETE CASCADE,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    kind TEXT NOT NULL,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    is_done INTEGER NOT NULL,
    plan INTEGER NOT NULL,
    UNIQUE (download, source)
  ) STRICT;
  CREATE INDEX download_files_missing ON download_files (download) WHERE NOT is_done;

  CREATE TABLE cart (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    name TEXT NOT NULL,
    is_private INTEGER NOT NULL,
    taken_at INTEGER NOT NULL,
    sources TEXT NOT NULL,
    UNIQUE (circle, id)
  ) STRICT;
  CREATE INDEX cart_by_time ON cart (circle, is_private, taken_at);`

export interface DownloadRow {
  readonly number: number
  readonly circle: number
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  readonly name: string
  /** As JSON: the link's holders, and once it is done, first those who sent it. */
  readonly hints: string
  /** As JSON, the paths wanted of a folder that is not taken whole. */
  readonly chosen: string | null
  readonly is_private: number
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
}
