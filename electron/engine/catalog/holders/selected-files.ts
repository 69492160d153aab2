import type { ItemKind } from '../../../../shared/items.ts'
import { Selection, splitLine } from '../../../../shared/selection.ts'
import type { Db } from '../../lib/databases.ts'
import { fromHex } from '../../lib/hex.ts'
import { HAS_ID } from '../file/schema.ts'

const MAX_ENTRIES = 20_000

/** Those of a folder's children that are selected, or lead to what is. It has the shape of a listing. */
export interface ListedFolder {
  readonly id: Uint8Array
  readonly version: number
  readonly entries: [kind: ItemKind, id: Uint8Array, size: number, name: string][]
  readonly dates: number[]
}

interface Row {
  readonly key: number
  readonly kind: ItemKind
  readonly id: Uint8Array
  readonly size: number
  readonly name: string
  readonly version: number
  readonly modified_at: number
}

const COLUMNS = 'key, kind, id, size, name, version, modified_at'

/** With no lines, all is selected. The top folder comes first. Nothing, if a path that is named is not in the member's list, or too much is selected. */
export function selectedFiles(
  db: Db,
  { peerId, id, lines }: { peerId: string; id: string; lines: readonly string[] | null },
): ListedFolder[] | undefined {
  const top = db
    .prepare<object, Row>(
      `SELECT ${COLUMNS} FROM entries WHERE ${HAS_ID} AND kind = 'folder'
       AND list = (SELECT list FROM lists WHERE peer_id = @peerId)`,
    )
    .get({ id: fromHex(id), peerId })
  if (!top) return undefined
  const selection = lines && new Selection(lines)
  const unseen = new Set(lines?.filter((line) => splitLine(line).name !== undefined))
  const folders: ListedFolder[] = []
  const toRead = [{ ...top, prefix: '' }]
  let count = 0
  for (const { key, prefix, ...folder } of toRead) {
    const rows = db
      .prepare<[number], Row>(`SELECT ${COLUMNS} FROM entries WHERE parent = ? ORDER BY name`)
      .all(key)
      .filter(
        ({ kind, name }) =>
          !selection || selection.has(prefix + name, kind) || selection.reachesInto(prefix + name),
      )
    if ((count += rows.length) > MAX_ENTRIES) return undefined
    for (const row of rows) {
      unseen.delete(prefix + row.name)
      if (row.kind === 'folder') toRead.push({ ...row, prefix: `${prefix}${row.name}/` })
    }
    folders.push({
      id: folder.id,
      version: folder.version,
      entries: rows.map((row) => [row.kind, row.id, row.size, row.name]),
      dates: rows.map((row) => row.modified_at),
    })
  }
  return unseen.size === 0 ? folders : undefined
}
