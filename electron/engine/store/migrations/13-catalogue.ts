export const catalogue = `
  -- Members' shelves, tags and the index of names move to files under cache/. The copies wait here until they are there.
  CREATE TABLE released_shelves (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    peer_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    parent INTEGER NOT NULL,
    kind TEXT NOT NULL,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    files INTEGER NOT NULL,
    version INTEGER NOT NULL,
    name TEXT NOT NULL,
    tags TEXT,
    PRIMARY KEY (circle, peer_id, number)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO released_shelves
    SELECT shares.circle, shares.path, entries.number, parent, entries.kind, id, size, files, version, entries.name, tags
    FROM entries CROSS JOIN shares ON shares.number = share
    WHERE state = 'cached' AND shares.circle IN (SELECT number FROM circles);

  DROP TABLE cached_shelves;
  DROP TABLE entry_terms;
  DROP TABLE entry_words;
  DELETE FROM entries WHERE share IN (SELECT number FROM shares WHERE origin = 'cached');
  DELETE FROM shares WHERE origin = 'cached';
  DROP INDEX shares_by_path;
  CREATE UNIQUE INDEX shares_by_path ON shares (path, circle) WHERE state != 'removed';
  ALTER TABLE entries DROP COLUMN tags;
  ALTER TABLE retired DROP COLUMN tags;

  ALTER TABLE entries ADD COLUMN added_at INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE former_files (
    circle INTEGER NOT NULL,
    id BLOB NOT NULL,
    added_at INTEGER NOT NULL,
    removed_at INTEGER NOT NULL,
    PRIMARY KEY (circle, id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX former_files_by_time ON former_files (removed_at)`
