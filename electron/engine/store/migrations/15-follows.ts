export const follows = `
  -- A large folder's listing now comes in chunks, and only its owner could sign it again.
  DELETE FROM listings WHERE share IN (SELECT share FROM listings WHERE part > 0);

  CREATE TABLE follows (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    part_of INTEGER,
    member TEXT,
    link TEXT,
    chosen TEXT,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    share INTEGER,
    kinds TEXT,
    size_limit INTEGER NOT NULL,
    mirrors INTEGER NOT NULL,
    is_private INTEGER NOT NULL,
    is_once INTEGER NOT NULL,
    added_at INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'on',
    owner TEXT,
    version INTEGER,
    checked_at INTEGER,
    asks_about INTEGER NOT NULL DEFAULT 0,
    has_run INTEGER NOT NULL DEFAULT 0,
    entries INTEGER NOT NULL DEFAULT 0,
    files INTEGER NOT NULL DEFAULT 0,
    size INTEGER NOT NULL DEFAULT 0,
    bytes_done INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE follow_files (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    follow INTEGER NOT NULL REFERENCES follows ON DELETE CASCADE,
    parent INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL,
    id BLOB,
    size INTEGER NOT NULL,
    date INTEGER NOT NULL,
    chunk INTEGER NOT NULL DEFAULT 0,
    seen INTEGER NOT NULL DEFAULT 0,
    is_read INTEGER NOT NULL DEFAULT 1,
    pending INTEGER NOT NULL DEFAULT 0,
    target TEXT,
    here_id BLOB,
    here_size INTEGER NOT NULL DEFAULT 0,
    here_date INTEGER NOT NULL DEFAULT 0,
    stamp TEXT,
    changed REAL,
    staged TEXT,
    own_target TEXT,
    UNIQUE (follow, parent, name, kind)
  ) STRICT;
  CREATE INDEX follow_files_by_chunk ON follow_files (parent, chunk);
  CREATE INDEX follow_files_by_id ON follow_files (follow, substr(id, 1, 4));
  CREATE INDEX follow_files_by_state ON follow_files (follow, state, kind) WHERE state != 'ok';
  CREATE INDEX follow_files_outdated ON follow_files (follow, here_id) WHERE here_id IS NOT NULL AND here_id IS NOT id;
  CREATE INDEX follow_files_unread ON follow_files (follow) WHERE NOT is_read;
  CREATE INDEX follow_files_pending ON follow_files (follow) WHERE pending > 0;
  CREATE INDEX follow_files_staged ON follow_files (follow) WHERE staged IS NOT NULL;
  CREATE INDEX follow_files_conflicts ON follow_files (follow) WHERE own_target IS NOT NULL;
  CREATE INDEX follow_folders ON follow_files (follow, target) WHERE kind = 'folder';

  CREATE TRIGGER follow_file_added AFTER INSERT ON follow_files BEGIN
    UPDATE follows SET entries = entries + 1, files = files + (new.kind = 'file' AND new.id IS NOT NULL),
      size = size + new.size, bytes_done = bytes_done + new.size * (new.state = 'ok') WHERE number = new.follow;
  END;
  CREATE TRIGGER follow_file_changed AFTER UPDATE OF id, size, state ON follow_files
  WHEN new.kind = 'file' AND (new.id IS NOT old.id OR new.size != old.size OR (new.state = 'ok') != (old.state = 'ok')) BEGIN
    UPDATE follows SET files = files + (new.id IS NOT NULL) - (old.id IS NOT NULL), size = size + new.size - old.size,
      bytes_done = bytes_done + new.size * (new.state = 'ok') - old.size * (old.state = 'ok') WHERE number = new.follow;
  END;
  -- Only what the owner no longer has is ever deleted, so the other totals stay.
  CREATE TRIGGER follow_file_removed AFTER DELETE ON follow_files BEGIN
    UPDATE follows SET entries = entries - 1 WHERE number = old.follow;
  END;

  -- The chunks of a large folder's listing that its rows are from.
  CREATE TABLE follow_chunks (
    folder INTEGER NOT NULL REFERENCES follow_files ON DELETE CASCADE,
    chunk INTEGER NOT NULL,
    is_stale INTEGER NOT NULL,
    PRIMARY KEY (folder, chunk)
  ) STRICT, WITHOUT ROWID;

  -- What is about to be done on the disk, so that it can be recognised after a kill.
  CREATE TABLE follow_steps (
    number INTEGER PRIMARY KEY,
    follow INTEGER NOT NULL REFERENCES follows ON DELETE CASCADE,
    step TEXT NOT NULL
  ) STRICT;

  -- The items that a member's or a circle's follow has started, so that one that the user stops is not started again.
  CREATE TABLE follow_started (
    follow INTEGER NOT NULL REFERENCES follows ON DELETE CASCADE,
    item TEXT NOT NULL,
    file_size INTEGER NOT NULL,
    PRIMARY KEY (follow, item)
  ) STRICT, WITHOUT ROWID`
