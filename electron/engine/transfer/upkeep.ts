import { copyTables, type Db } from '../lib/databases.ts'
import { circleNumbers } from '../network/upkeep.ts'
import type { Upkeep } from '../store/upkeep.ts'

/** What was taken with history off stays off the card. */
function carryUnlisted(from: Db, to: Db): void {
  const unlisted = from.prepare('SELECT id FROM cart WHERE circle = ? AND is_unlisted').pluck()
  for (const [later, earlier] of circleNumbers(from, to)) {
    for (const table of ['cart', 'downloads']) {
      const unlist = to.prepare(`UPDATE ${table} SET is_unlisted = 1 WHERE circle = ? AND id = ?`)
      for (const id of unlisted.iterate(later)) unlist.run(earlier, id)
    }
  }
}

export const transferUpkeep: Upkeep = {
  tables: [
    'downloads',
    'download_files',
    'cart',
    'playback_positions',
    'follows',
    'follow_files',
    'follow_chunks',
    'follow_steps',
    'follow_started',
  ],
  rescue: { 'download history': copyTables('cart') },
  // The token names temporary files, which belong to the old device.
  rekey: (db) => db.exec(`UPDATE downloads SET token = lower(hex(randomblob(6))) WHERE state != 'done'`),
  // These may have been finished or cancelled since, and nothing is downloaded unasked.
  restore: (db) =>
    db.exec(`UPDATE downloads SET state = 'paused' WHERE state IN ('queued', 'waiting');
    UPDATE follows SET state = 'paused' WHERE state = 'on'`),
  carryOver: [carryUnlisted],
}
