export const recommendSchema = `
  -- The newest known card of each signer, the user's own among them.
  CREATE TABLE cards (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    signer TEXT NOT NULL,
    version INTEGER NOT NULL,
    day INTEGER NOT NULL,
    tags BLOB NOT NULL,
    signature BLOB NOT NULL,
    PRIMARY KEY (circle, signer)
  ) STRICT;

  CREATE TABLE card_labels (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    tag TEXT NOT NULL,
    signer TEXT NOT NULL,
    item TEXT NOT NULL,
    signature BLOB NOT NULL,
    PRIMARY KEY (circle, tag)
  ) STRICT;

  -- 'dismissed': the user is not interested. 'forgotten': the user took it out of the history.
  CREATE TABLE item_marks (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    mark TEXT NOT NULL,
    tag TEXT NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (circle, mark, tag)
  ) STRICT;

  -- Only what the user chose.
  CREATE TABLE recommend_preferences (key TEXT PRIMARY KEY, value ANY NOT NULL) STRICT, WITHOUT ROWID;`
