export const networkSchema = `
  CREATE TABLE circles (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    -- As the founder named it. The label is the same, unless another of the user's circles had that name first.
    name TEXT NOT NULL,
    label TEXT NOT NULL UNIQUE,
    founder TEXT NOT NULL,
    secret_number INTEGER NOT NULL,
    secret BLOB NOT NULL,
    private_key BLOB NOT NULL,
    port INTEGER NOT NULL DEFAULT 0,
    -- The highest is the current circle.
    chosen INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE members (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    peer_id TEXT NOT NULL,
    name TEXT NOT NULL,
    addresses TEXT NOT NULL,
    last_seen INTEGER,
    -- Kept so that hearsay does not bring the member back.
    has_left INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (circle, peer_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE blocked_members (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    peer_id TEXT NOT NULL,
    PRIMARY KEY (circle, peer_id)
  ) STRICT, WITHOUT ROWID;`

export interface CircleRow {
  readonly number: number
  readonly id: string
  readonly name: string
  readonly label: string
  readonly founder: string
  readonly secret_number: number
  readonly secret: Uint8Array
  readonly private_key: Uint8Array
  readonly port: number
}
