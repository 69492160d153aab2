import { LRUCache } from 'lru-cache'
import { DOWNLOADED } from '../../../../shared/items.ts'
import type { Db } from '../../lib/databases.ts'
import { OWN_LIST, topOf } from '../file/schema.ts'

const COPIES = `SELECT lower(hex(own.id)) AS id, own.key, theirs.list, peer_id,
    json_array(own.key, own.version, theirs.key, theirs.version, theirs.files, theirs.size) AS state
  FROM entries AS own CROSS JOIN lists CROSS JOIN entries AS theirs
    ON theirs.list = lists.list AND substr(theirs.id, 1, 4) = substr(own.id, 1, 4) AND theirs.id = own.id
  WHERE own.parent = ${topOf(OWN_LIST)} AND own.kind = 'folder' AND own.added_at != ${DOWNLOADED} AND lists.list != ${OWN_LIST}`
const LACKING = `WITH RECURSIVE folders (key) AS (
    SELECT @key UNION ALL SELECT entries.key FROM entries JOIN folders ON parent = folders.key WHERE kind = 'folder')
  SELECT 1 FROM folders CROSS JOIN entries AS own ON own.parent = folders.key WHERE own.kind = 'file' AND NOT EXISTS (
    SELECT 1 FROM entries WHERE list = @list AND substr(id, 1, 4) = substr(own.id, 1, 4) AND id = own.id) LIMIT 1`

interface Copy {
  readonly id: string
  readonly key: number
  readonly list: number
  readonly peer_id: string
  readonly state: string
}

/** Each answer costs a lookup for every file. */
const answers = new LRUCache<string, boolean>({ max: 2000 })

/** The folders that the user shares, each with a member whose list has the folder and every file of it. */
export function wholeCopies(db: Db): [id: string, peerId: string][] {
  const isWhole = ({ key, list, state }: Copy): boolean => {
    if (!answers.has(state)) answers.set(state, db.prepare(LACKING).get({ key, list }) === undefined)
    return answers.get(state)!
  }
  return db
    .prepare<[], Copy>(COPIES)
    .all()
    .filter(isWhole)
    .map(({ id, peer_id }) => [id, peer_id])
}
