export const filterSchema = `
  CREATE TABLE topics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    -- The name in lower case.
    name_key TEXT NOT NULL UNIQUE,
    category TEXT,
    keywords TEXT NOT NULL,
    strictness REAL NOT NULL,
    -- Counts the changes that the filter has to learn from.
    revision INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE examples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    -- Its URL, or else the hash of its text: what makes it the same example when it is added again.
    key TEXT NOT NULL,
    -- NULL while it waits.
    label INTEGER,
    -- The topic's revision when it was last labelled.
    labelled_at INTEGER NOT NULL DEFAULT 0,
    -- 0, or its place among the skipped.
    skipped INTEGER NOT NULL DEFAULT 0,
    origin TEXT NOT NULL CHECK (origin IN ('user', 'crawl', 'peer')),
    -- Fetched from a private address.
    is_private INTEGER NOT NULL,
    -- The text is the trainer's own: pasted, read from a file, or edited.
    is_own INTEGER NOT NULL,
    -- Counts changes to its text.
    edition INTEGER NOT NULL DEFAULT 0,
    chars INTEGER NOT NULL,
    url TEXT,
    given_url TEXT,
    title TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    UNIQUE (topic, key)
  ) STRICT;
  CREATE INDEX examples_by_label ON examples (topic, label, skipped, labelled_at, origin, edition, chars);

  CREATE TABLE example_texts (
    example INTEGER PRIMARY KEY REFERENCES examples ON DELETE CASCADE,
    text TEXT NOT NULL,
    -- JSON.
    links TEXT NOT NULL
  ) STRICT;`
