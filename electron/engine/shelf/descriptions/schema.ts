import type { Details } from '../../../../shared/details.ts'

/** Rises when the tables change, and when lib/words.ts splits text differently. */
export const FORMAT = 2

export const SCHEMA = `
  CREATE TABLE descriptions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id BLOB NOT NULL,
    size INTEGER NOT NULL,
    -- DESCRIBER_VERSION, or 0 for a file that is to be read again.
    version INTEGER NOT NULL,
    details TEXT,
    failure TEXT,
    -- How many its text has. NULL if none of it is indexed.
    words INTEGER,
    -- When it was first found to be on no shelf.
    left_at INTEGER
  ) STRICT;
  CREATE UNIQUE INDEX descriptions_by_id ON descriptions (id, size);
  CREATE INDEX descriptions_failed ON descriptions (number) WHERE failure IS NOT NULL;
  CREATE INDEX descriptions_with_text ON descriptions (number, words) WHERE words IS NOT NULL;

  CREATE TABLE chunks (
    description INTEGER NOT NULL,
    position INTEGER NOT NULL,
    page INTEGER NOT NULL,
    words BLOB NOT NULL,
    text BLOB NOT NULL,
    PRIMARY KEY (description, position)
  ) STRICT;
  CREATE VIRTUAL TABLE document_words USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'ascii');
  -- The titles again, since finding a common word in one column would read through the other. Its body stays empty.
  CREATE VIRTUAL TABLE title_words USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'ascii');
  -- FTS5 writes a segment whenever it holds this much, and each must be merged later.
  INSERT INTO document_words (document_words, rank) VALUES ('hashsize', 16777216);

  -- Files that were being read when the process ended without stopping.
  CREATE TABLE crashes (id BLOB NOT NULL, size INTEGER NOT NULL, PRIMARY KEY (id, size)) STRICT, WITHOUT ROWID`

export interface ContentId {
  readonly id: Uint8Array
  readonly size: number
}

/** A run of passages. Both parts are compressed, and have a passage wherever the other has one. */
export interface Chunk {
  /** The page on which it starts, from 1. */
  readonly page: number
  readonly words: Uint8Array
  readonly text: Uint8Array
}

/** A document's text, ready to be stored. `title` and `body` are the columns of the full-text index. */
export interface IndexedText {
  readonly title: string
  readonly body: string
  readonly words: number
  readonly chunks: Chunk[]
}

export interface Description {
  readonly details?: Details
  readonly text?: IndexedText
  /** It can follow a colon. */
  readonly failure?: string
}

export type Described = ContentId & Description
