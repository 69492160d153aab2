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
    -- The founder's. The first secret has none.
    secret_signature BLOB,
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
    name TEXT NOT NULL,
    PRIMARY KEY (circle, peer_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE rolls (
    circle INTEGER PRIMARY KEY REFERENCES circles ON DELETE CASCADE,
    body BLOB NOT NULL,
    signature BLOB NOT NULL
  ) STRICT;

  -- This peer's part of the circle's DHT.
  CREATE TABLE provider_records (
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    key TEXT NOT NULL,
    peer_id TEXT NOT NULL,
    stored_at INTEGER NOT NULL,
    PRIMARY KEY (circle, key, peer_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX provider_records_by_peer ON provider_records (circle, peer_id, stored_at);

  CREATE TABLE network_settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;`

export interface CircleRow {
  readonly number: number
  readonly id: string
  readonly name: string
  readonly label: string
  readonly founder: string
  readonly secret_number: number
  readonly secret: Uint8Array
  readonly secret_signature: Uint8Array | null
  readonly private_key: Uint8Array
  readonly port: number
}
