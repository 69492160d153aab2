export const workDownloads = `
  -- A work is saved as a folder of its own, and its link may name a folder to save it in.
  ALTER TABLE downloads ADD COLUMN is_work INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE downloads ADD COLUMN within TEXT;
  -- Of a work's folder: as JSON, the lines that have been taken whole.
  ALTER TABLE download_records ADD COLUMN lines TEXT;
`
