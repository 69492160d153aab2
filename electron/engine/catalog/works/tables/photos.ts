import type { Db } from '../../../lib/databases.ts'
import { listOf } from '../../file/schema.ts'
import { bitsOf, monthOf, type StoredFile } from './schema.ts'

/** One row stands for a photo, however many have it. Without a date of its own, it has that of its oldest file. */
function summarise(db: Db, id: number): void {
  const sql = 'SELECT entry, taken_at FROM photo_entries WHERE id = ? LIMIT 1000'
  const rows = db.prepare<[number], [number, number]>(sql).raw().all(id)
  if (rows.length === 0) return void db.prepare('DELETE FROM photos WHERE id = ?').run(id)
  const takenAt = Math.min(...rows.map(([, time]) => time))
  const lists = bitsOf(rows.map(([entry]) => listOf(entry)))
  db.prepare('REPLACE INTO photos VALUES (?, ?, ?, ?)').run(id, monthOf(takenAt), takenAt, lists)
}

/** Stores the difference between the photos among two sets of files. */
export function replacePhotos(db: Db, before: readonly StoredFile[], after: readonly StoredFile[]): void {
  const photosOf = (files: readonly StoredFile[]): { key: number; id: number; takenAt: number }[] =>
    files.flatMap(({ key, photo }) => (photo ? { key, id: photo[0], takenAt: photo[1] } : []))
  const gone = new Map(photosOf(before).map((photo) => [photo.key, photo]))
  const added = photosOf(after).filter(({ key, id, takenAt }) => {
    const old = gone.get(key)
    return !(old?.id === id && old.takenAt === takenAt && gone.delete(key))
  })
  for (const { id, key } of gone.values())
    db.prepare('DELETE FROM photo_entries WHERE id = ? AND entry = ?').run(id, key)
  for (const { id, key, takenAt } of added)
    db.prepare('REPLACE INTO photo_entries VALUES (?, ?, ?)').run(id, key, takenAt)
  for (const id of new Set([...gone.values(), ...added].map((photo) => photo.id))) summarise(db, id)
}
