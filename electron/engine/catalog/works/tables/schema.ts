import type { About, CopyFile } from '../grouping/copy.ts'

/** Each order's index holds these too, so that no filter has to read a row. */
const FILTERED = 'kind, year, genres, lists, whole_lists'

export const WORKS_SCHEMA = `
  -- What waits to be grouped again, and then to be joined again.
  CREATE TABLE marked_folders (folder INTEGER PRIMARY KEY) STRICT;
  CREATE TABLE marked_copies (copy INTEGER PRIMARY KEY) STRICT;
  CREATE TABLE build_files (folder INTEGER, entry INTEGER, PRIMARY KEY (folder, entry)) STRICT, WITHOUT ROWID;

  CREATE TABLE copies (
    number INTEGER PRIMARY KEY,
    home INTEGER NOT NULL,
    work INTEGER,
    lead_id INTEGER NOT NULL,
    bytes TEXT NOT NULL,
    about TEXT NOT NULL,
    identity TEXT NOT NULL,
    -- Of a photo album: the lines of its link. Other links are made from the files.
    only TEXT,
    files TEXT NOT NULL
  ) STRICT;
  CREATE INDEX copies_by_home ON copies (home);
  CREATE INDEX copies_by_work ON copies (work, lead_id);
  -- Hashes of the keys under which copies meet.
  CREATE TABLE copy_keys (hash INTEGER, copy INTEGER, PRIMARY KEY (hash, copy)) STRICT, WITHOUT ROWID;
  -- The files of copies, and the folders that hold just one. Photos are left out.
  CREATE TABLE copy_entries (entry INTEGER PRIMARY KEY, copy INTEGER NOT NULL, role TEXT, part TEXT) STRICT;

  CREATE TABLE works (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    creator TEXT,
    year INTEGER,
    genres TEXT NOT NULL,
    title_key TEXT NOT NULL,
    creator_key TEXT NOT NULL,
    added_at INTEGER NOT NULL,
    lists INTEGER NOT NULL,
    whole_lists INTEGER NOT NULL,
    whole TEXT NOT NULL,
    partial TEXT NOT NULL,
    -- The lists with a copy that did not come by a download.
    own_lists INTEGER NOT NULL,
    -- A member's copy that is clearly better than the user's.
    better_copy INTEGER
  ) STRICT;
  CREATE INDEX works_with_better ON works (number) WHERE better_copy IS NOT NULL;
  CREATE INDEX works_by_creator ON works (creator_key, year, title_key, key, kind, genres, lists, whole_lists);
  CREATE INDEX works_by_title ON works (title_key, key, creator_key, ${FILTERED});
  CREATE INDEX works_by_year ON works (year DESC, title_key, key, creator_key, kind, genres, lists, whole_lists);
  CREATE INDEX works_by_age ON works (added_at DESC, key, creator_key, ${FILTERED});
  CREATE INDEX works_by_kind ON works (kind, genres, year, creator_key, lists, whole_lists);
  -- A work's own key, and those of works that turned out to be it.
  CREATE TABLE work_keys (key TEXT PRIMARY KEY, work INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE INDEX work_keys_by_work ON work_keys (work);
  -- The tags under which a card may list a work.
  CREATE TABLE work_tags (tag TEXT, work INTEGER, PRIMARY KEY (work, tag)) STRICT, WITHOUT ROWID;
  CREATE INDEX work_tags_by_tag ON work_tags (tag);

  CREATE TABLE photo_entries (
    id INTEGER,
    entry INTEGER,
    taken_at INTEGER NOT NULL,
    PRIMARY KEY (id, entry)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE photos (id INTEGER PRIMARY KEY, month INTEGER NOT NULL, taken_at INTEGER NOT NULL, lists INTEGER NOT NULL) STRICT;
  CREATE INDEX photos_by_date ON photos (month, taken_at, id, lists)`

/** `copies.about`. Its numbers for files and folders are entries' keys. */
export interface StoredAbout extends About {
  /** The file, or the nearest folder that holds all the files. */
  readonly item: number
  readonly lead: number
  readonly picture?: number
  readonly sample: string[]
  /** Of what its link fetches. */
  readonly size: number
  readonly fileCount: number
  readonly addedAt: number
  readonly modifiedAt: number
  readonly isDownload?: boolean
  /** From a list that is kept as works only, so some of its parts are unknown. */
  readonly isOutline?: boolean
}

/** One of `copies.files`. A title that its details give is left out. */
export interface StoredFile extends Omit<CopyFile, 'file' | 'takenAt'> {
  readonly key: number
  readonly photo?: readonly [shortId: number, takenAt: number]
}

/** As much of a content id as a number holds. */
export function shortId(id: string): number {
  return Number.parseInt(id.slice(0, 13), 16)
}

/** `lists` and `whole_lists` have a bit for each list. Lists take the lowest free numbers, and about 40 are kept at most. */
export function bitsOf(lists: Iterable<number>): number {
  return [...new Set([...lists].map((list) => 2 ** Math.min(list, 52)))].reduce((sum, bit) => sum + bit, 0)
}

export function hasList(bits: number, list: number): boolean {
  return Math.floor(bits / 2 ** Math.min(list, 52)) % 2 === 1
}

/** `works.creator_key` of a work with no creator, which sorts last. */
export const NO_CREATOR = '\u{10ffff}'

/** `works.genres` has a line for each genre, so that `instr` can find one by its key. */
export const genreLine = (key: string, name = ''): string => `\n${key}\t${name}`

export function genresIn(lines: string): { key: string; name: string }[] {
  return lines
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'))
    .map(([key = '', name = '']) => ({ key, name }))
}

/** Such as 202407. */
export function monthOf(time: number): number {
  const date = new Date(time)
  return date.getUTCFullYear() * 100 + date.getUTCMonth() + 1
}
