import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'

const DATABASE = 'shelfmate.db'
const JOURNALS = ['-wal', '-shm', '-journal']
/** All that belongs to one database. Journals go first, so that a crash leaves none beside another database. */
const CONTENT = [...JOURNALS.map((suffix) => DATABASE + suffix), 'filters', DATABASE]

export function databaseIn(folder: string): string {
  return join(folder, DATABASE)
}

export function removeDraft(file: string): void {
  for (const suffix of ['', ...JOURNALS]) rmSync(file + suffix, { force: true })
}

/** Where a database is made ready before it takes over. */
export function newDraft(profileDir: string): string {
  const draft = join(profileDir, 'incoming.db')
  removeDraft(draft)
  return draft
}

function moveContent(from: string, to: string): void {
  for (const name of CONTENT) if (existsSync(join(from, name))) renameSync(join(from, name), join(to, name))
}

/** Moves the database to a new folder within the profile. Returns that folder, or null if there was no database. */
export function setAside(profileDir: string, why: 'damaged' | 'replaced' | 'unusable'): string | null {
  if (!existsSync(databaseIn(profileDir))) return null
  const parent = join(profileDir, 'set-aside')
  mkdirSync(parent, { recursive: true, mode: 0o700 })
  const folder = mkdtempSync(join(parent, `${today()}-${why}-`))
  moveContent(profileDir, folder)
  return folder
}

export function bringBack(profileDir: string, folder: string | null): void {
  setAside(profileDir, 'unusable')
  if (folder !== null) moveContent(folder, profileDir)
}

/** As 2027-01-31, by the local clock. */
export function today(): string {
  return new Date().toLocaleDateString('sv')
}
