export const news = `
  ALTER TABLE entries ADD COLUMN edited_at INTEGER NOT NULL DEFAULT 0;
  -- A hash of the path, by which an edit is told from a new file.
  ALTER TABLE former_files ADD COLUMN place INTEGER;
  CREATE INDEX former_files_by_place ON former_files (place);

  -- Up to when the news of one source has been read, by that source's clock.
  CREATE TABLE news_read (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    source TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (circle, source)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE standing_searches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    query TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    UNIQUE (circle, query)
  ) STRICT;
  -- Only hashes, so that no name outlasts its sharing. What was there from the start has the time 0.
  CREATE TABLE standing_matches (
    search INTEGER NOT NULL REFERENCES standing_searches ON DELETE CASCADE,
    hash TEXT NOT NULL,
    found_at INTEGER NOT NULL,
    PRIMARY KEY (search, hash)
  ) STRICT, WITHOUT ROWID`
