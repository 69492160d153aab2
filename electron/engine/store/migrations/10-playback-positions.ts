export const playbackPositions = `
  -- Where the user stopped in a film. The highest number is the latest.
  CREATE TABLE playback_positions (
    number INTEGER PRIMARY KEY,
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    id BLOB NOT NULL,
    work TEXT,
    part INTEGER NOT NULL,
    seconds REAL NOT NULL,
    length REAL NOT NULL,
    UNIQUE (circle, id)
  ) STRICT;
`
