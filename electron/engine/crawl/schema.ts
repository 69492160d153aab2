// No row refers to `topics`: a cascade over a large crawl would hold the event loop for seconds, so sweep.ts clears
// a deleted topic's rows in steps.
export const crawlSchema = `
  CREATE TABLE crawl_settings (key TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE crawls (
    topic INTEGER PRIMARY KEY,
    urls TEXT NOT NULL,
    limits TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',
    cause TEXT,
    note TEXT,
    fetched INTEGER NOT NULL DEFAULT 0,
    kept INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0,
    stopped_at INTEGER NOT NULL DEFAULT 0,
    seen_at INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE crawl_sites (
    id INTEGER PRIMARY KEY,
    topic INTEGER NOT NULL,
    name TEXT NOT NULL,
    -- The highest priority among its queued URLs.
    best REAL,
    -- Why none of them is fetched for now.
    hold TEXT,
    note TEXT,
    is_chosen INTEGER NOT NULL DEFAULT 0,
    is_typed INTEGER NOT NULL DEFAULT 0,
    sitemaps INTEGER NOT NULL DEFAULT 0,
    UNIQUE (topic, name)
  ) STRICT;
  CREATE INDEX crawl_sites_in_line ON crawl_sites (topic, best DESC) WHERE hold IS NULL AND best IS NOT NULL;

  CREATE TABLE crawl_urls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic INTEGER NOT NULL,
    url TEXT NOT NULL,
    site INTEGER NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT,
    note TEXT,
    priority REAL NOT NULL,
    anchor TEXT NOT NULL,
    depth INTEGER NOT NULL,
    misses INTEGER NOT NULL,
    growth INTEGER NOT NULL,
    hops INTEGER NOT NULL,
    may_be_private INTEGER NOT NULL,
    -- Found on a public page, so other members may be told of it.
    is_open INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    handed_out INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX crawl_urls_by_topic ON crawl_urls (topic);
  CREATE INDEX crawl_urls_in_line ON crawl_urls (site, priority DESC) WHERE state = 'queued';
  -- Kept by url-index.ts.
  CREATE TABLE crawl_url_keys (
    topic INTEGER NOT NULL,
    key INTEGER NOT NULL,
    url INTEGER NOT NULL,
    PRIMARY KEY (topic, key, url)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE crawl_visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic INTEGER NOT NULL,
    url INTEGER NOT NULL UNIQUE,
    -- 'crawl', 'example', or 'guide' for a redirect or a sitemap, which has links and no text.
    origin TEXT NOT NULL,
    title TEXT NOT NULL,
    score REAL,
    margin REAL,
    is_relevant INTEGER NOT NULL,
    label INTEGER,
    is_private INTEGER NOT NULL,
    page INTEGER,
    etag TEXT,
    modified TEXT,
    hub REAL,
    relevant_links INTEGER
  ) STRICT;
  CREATE INDEX crawl_visits_in_order ON crawl_visits (topic);
  CREATE INDEX crawl_visits_labelled ON crawl_visits (topic) WHERE label IS NOT NULL;
  CREATE INDEX crawl_hubs ON crawl_visits (topic, hub DESC) WHERE hub IS NOT NULL;
  CREATE TABLE crawl_links (
    visit INTEGER PRIMARY KEY REFERENCES crawl_visits (id) ON DELETE CASCADE,
    links BLOB NOT NULL
  ) STRICT;

  CREATE TABLE crawl_files (
    id INTEGER PRIMARY KEY,
    topic INTEGER NOT NULL,
    url TEXT NOT NULL,
    page INTEGER NOT NULL,
    may_be_private INTEGER NOT NULL,
    path TEXT,
    UNIQUE (topic, url)
  ) STRICT;
  CREATE INDEX crawl_files_by_page ON crawl_files (page);

  CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic INTEGER NOT NULL,
    -- 'kept'; 'hidden' by a no; or 'spare': turned down, and at hand for a while in case the filter changes its mind.
    standing TEXT NOT NULL,
    is_latest INTEGER NOT NULL DEFAULT 1,
    is_shareable INTEGER NOT NULL,
    site TEXT NOT NULL,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    score REAL NOT NULL,
    fetched_at INTEGER NOT NULL,
    kept_at INTEGER,
    bytes INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX pages_by_standing ON pages (topic, standing, is_latest, kept_at);
  CREATE INDEX pages_by_url ON pages (url);
  CREATE TABLE page_texts (
    page INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    text TEXT NOT NULL
  ) STRICT;
  CREATE TABLE page_sketches (
    page INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    sketch BLOB NOT NULL
  ) STRICT;
  CREATE TABLE page_keys (
    topic INTEGER NOT NULL,
    key INTEGER NOT NULL,
    page INTEGER NOT NULL,
    PRIMARY KEY (topic, key, page)
  ) STRICT, WITHOUT ROWID;
  CREATE VIRTUAL TABLE page_words USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'ascii');`
