export const publishedSchema = `
  CREATE TABLE published_topics (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    circle INTEGER NOT NULL REFERENCES circles ON DELETE CASCADE,
    -- Random, and kept by adopters and after a withdrawal. It differs between circles, so it cannot link them.
    id TEXT NOT NULL,
    -- JSON: exactly what members are sent. NULL while the topic is not published.
    publication TEXT,
    PRIMARY KEY (circle, topic),
    UNIQUE (circle, id)
  ) STRICT;`
