import { createHmac } from 'node:crypto'
import { copyRows, copyTables, tryReading, type Db } from '../lib/databases.ts'
import { isWithin } from '../lib/files/user-fs.ts'
import { circleNumbers, identitiesIn } from '../network/upkeep.ts'
import type { Upkeep } from '../store/upkeep.ts'
import { folderId, NONCE_BYTES } from './folder-ids.ts'

/** More edits than a shelf sees between a backup and its restore. */
const VERSION_LEAP = 10_000_000
/** No circle has this number, so a place marked with it is shared in none. */
const FORMER_CIRCLE = -1
const OWN_SHARES = `shares WHERE origin = 'shared' AND state != 'removed'`

/** The later database says what is at each path now. */
function carryRecords(from: Db, to: Db): void {
  const columns =
    'circle, kind, id, size, name, disk_path, listed_as, identity, stamp, version, was_own, taken_at, lines'
  const forget = to.prepare(
    'DELETE FROM download_records WHERE identity IS @identity AND id = @id AND name = @name',
  )
  const displace = to.prepare('UPDATE download_records SET disk_path = NULL WHERE disk_path = @disk_path')
  for (const row of from.prepare('SELECT identity, id, name, disk_path FROM download_records').iterate()) {
    forget.run(row)
    displace.run(row)
  }
  copyRows(from, to, 'download_records', `SELECT ${columns} FROM download_records`)
}

function carryPlaces(from: Db, to: Db): void {
  const numbers = circleNumbers(from, to)
  const place = to.prepare('REPLACE INTO download_places VALUES (?, ?, ?)')
  const places = from.prepare<[], [string, string, number | null]>(
    'SELECT folder, name, circle FROM download_places',
  )
  for (const [folder, name, circle] of places.raw().iterate())
    place.run(folder, name, circle === null ? null : (numbers.get(circle) ?? FORMER_CIRCLE))
}

function highestVersion(db: Db): number {
  return db.prepare<[], number | null>('SELECT max(version) FROM shelf_versions').pluck().get() ?? 0
}

export const shelfUpkeep: Upkeep = {
  tables: [
    'shares',
    'entries',
    'former_files',
    'shelved',
    'shelf_versions',
    'left_out',
    'retired',
    'layers',
    'listings',
    'kept_paths',
    'download_places',
    'download_records',
  ],
  rescue: {
    'shared folders'(from, to) {
      // These limit what a shared folder passes on. The last is the first format's.
      copyTables('kept_paths', 'download_places', 'download_records', 'private_files')(from, to)
      const shares = `SELECT circle, origin, path, name, kind, state, 'first' AS scan FROM ${OWN_SHARES} AND scan != 'stopped'`
      copyRows(from, to, 'shares', shares)
    },
  },
  checkBackupPath(db, path) {
    const folders = db.prepare<[], string>(`SELECT path FROM ${OWN_SHARES}`).pluck().all()
    const shared = folders.find((folder) => isWithin(folder, path))
    if (shared !== undefined)
      throw new Error(`you share ${shared}, and a backup holds your keys. Choose another folder`)
  },
  rekey(db, changes) {
    for (const { circle, newKey } of changes) {
      const nonceAfter = (old: Buffer): Buffer =>
        createHmac('sha256', newKey.raw).update(old).digest().subarray(0, NONCE_BYTES)
      db.function('new_nonce', nonceAfter)
      db.function('new_id', (old: Buffer) => folderId(newKey.publicKey.raw, nonceAfter(old)))
      db.prepare(
        'UPDATE entries SET id = new_id(nonce), nonce = new_nonce(nonce) WHERE circle = ? AND nonce IS NOT NULL',
      ).run(circle)
    }
  },
  // Otherwise a shared folder would pass on what has since been kept back, or downloaded into it from elsewhere.
  carryOver: [carryRecords, carryPlaces, copyTables('kept_paths')],
  // Members take only a listing that is newer than the one they have. Each run counts on from the time of its start,
  // so the time now is ahead of every version, unless the clock is behind.
  leapVersions(db, replacedFile) {
    const replaced = replacedFile === undefined ? 0 : (tryReading(replacedFile, highestVersion) ?? 0)
    const [highest, now] = [Math.max(highestVersion(db), replaced), Date.now()]
    const version = now > highest ? now : highest + VERSION_LEAP
    const setVersion = db.prepare('REPLACE INTO shelf_versions VALUES (?, ?)')
    for (const { circle } of identitiesIn(db)) setVersion.run(circle, version)
    db.prepare('UPDATE entries SET version = ? WHERE nonce IS NOT NULL').run(version)
  },
}
