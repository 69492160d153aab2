export const overlaySchema = `
  -- Other members' signed summaries.
  CREATE TABLE summaries (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    peer_id TEXT NOT NULL,
    -- When its owner was last known to offer it.
    vouched_at INTEGER NOT NULL,
    signature BLOB NOT NULL,
    body BLOB NOT NULL,
    UNIQUE (circle, peer_id)
  ) STRICT;

  CREATE TABLE own_summaries (
    circle INTEGER PRIMARY KEY REFERENCES circles ON DELETE CASCADE,
    -- The topics that were published, and the state of the shelf and of their pages, when it was made.
    scope TEXT NOT NULL,
    stamp TEXT NOT NULL,
    -- It is not made again before this, unless the scope changes.
    rests_until INTEGER NOT NULL,
    signature BLOB NOT NULL,
    body BLOB NOT NULL
  ) STRICT;`
