import type { Db } from '../../lib/databases.ts'
import { fromHex } from '../../lib/hex.ts'
import { HAS_ID } from '../file/schema.ts'

const IS_LISTED = `SELECT 1 FROM entries WHERE ${HAS_ID} AND list = (SELECT list FROM lists WHERE peer_id = @peerId)`

/** Those of these ids that a member's list does not have. */
export function unlistedAmong(db: Db, { peerId, ids }: { peerId: string; ids: string[] }): string[] {
  return ids.filter((id) => db.prepare(IS_LISTED).get({ peerId, id: fromHex(id) }) === undefined)
}
