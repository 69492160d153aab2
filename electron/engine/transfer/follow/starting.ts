import { basename, dirname, join, relative } from 'node:path'
import { UserError } from '../../../../shared/errors.ts'
import { formatItemLink, type ItemLink } from '../../../../shared/links.ts'
import { lineForType } from '../../../../shared/selection.ts'
import { nameRulesOf, numbered, safeName } from '../../lib/files/file-names.ts'
import { partsOf, stampOf } from '../../lib/files/stamp.ts'
import { fs } from '../../lib/files/user-fs.ts'
import { fromHex } from '../../lib/hex.ts'
import type { PlacedRecord } from '../../shelf/index.ts'
import { missingOf } from '../disk/destination.ts'
import { sourceOf } from '../job/read-listings.ts'
import { workFolderId } from '../job/work-layout.ts'
import type { CircleParts } from '../parts.ts'
import { findEarlierPlace } from '../queue/earlier-place.ts'
import { filesListedIn } from '../queue/needs.ts'
import { FollowedRows } from './followed-rows.ts'
import type { FollowedRow, FollowRow } from './schema.ts'
import { insertOf } from '../../lib/sql.ts'

export type Settings = Pick<
  FollowRow,
  'part_of' | 'kinds' | 'size_limit' | 'mirrors' | 'is_private' | 'is_once'
>

export function addRow(
  { core, circle }: CircleParts,
  values: Settings & Pick<FollowRow, 'name' | 'path'> & Partial<FollowRow>,
): number {
  const row = { ...values, circle: circle.number, added_at: Date.now() }
  return core.store.insert(insertOf('follows', row), row)
}

/** Where an earlier download of the folder or work still is. */
export function earlierPlaceOf(
  parts: CircleParts,
  link: ItemLink,
  folder: string,
  isPrivate: boolean,
  isFolderGiven: boolean,
): Promise<string | undefined> {
  const { item, holders, only, within = null } = link
  const chosen = only ? JSON.stringify(only) : null
  const request = {
    circle: parts.circle.number,
    item,
    hints: holders,
    isPrivate,
    chosen,
    isWork: !!only,
    within,
    folder,
  }
  return findEarlierPlace(parts, request, isFolderGiven)
}

/** A work's link names its files. If no other file of their types lies beside them, later ones are the work's too. */
async function linesToFollow(
  { listed }: CircleParts,
  { item, holders, only }: ItemLink,
): Promise<string | null> {
  if (!only) return null
  const byType = [...new Set(only.map(lineForType))]
  const [named, all] = await Promise.all(
    [only, byType].map((lines) => listed.selected({ item, hints: holders, isPrivate: true }, lines)),
  )
  const isAlone = named && all && filesListedIn(named).length === filesListedIn(all).length
  return JSON.stringify(isAlone ? byType : only)
}

async function claimName(
  { shelf, circle, rows, core }: CircleParts,
  link: ItemLink,
  folder: string,
  isPrivate: boolean,
): Promise<{ path: string; share: number | null }> {
  const origin = { circle: isPrivate ? null : circle.id, taken_at: Date.now() }
  if (!fs.existsSync(folder)) shelf.records.expectFolder(origin, folder)
  await fs.promises.mkdir(folder, { recursive: true })
  const name = safeName(link.item.name, nameRulesOf((await fs.promises.statfs(folder)).type))
  for (let copy = 1; ; copy++) {
    const path = join(folder, numbered(name, copy))
    const isFollowed = core.store.count('SELECT 1 FROM follows WHERE path = ? AND link IS NOT NULL', path) > 0
    if (fs.lstatSync(path, { throwIfNoEntry: false }) || rows.isClaimed(path) || isFollowed) continue
    const share = shelf.downloads.claim(
      circle,
      { kind: 'folder', path, isPrivate },
      { share: null, path: null },
    )
    fs.mkdirSync(path)
    const id = link.only ? workFolderId({ ...link.item, within: link.within }) : fromHex(link.item.id)
    shelf.records.record(
      origin,
      { kind: 'folder', id, size: 0, path, listedAs: path },
      stampOf(fs.lstatSync(path)),
    )
    return { path, share }
  }
}

/** What earlier downloads wrote there starts as gone. The first listing then finds most of it under its name, or moved. */
async function takeOver(parts: CircleParts, rows: FollowedRows, root: number): Promise<void> {
  const { shelf, core, circle } = parts
  const { path, is_private } = rows.own
  const folders = new Map<string, Pick<FollowedRow, 'number' | 'source'>>([
    [path, { number: root, source: '' }],
  ])
  const folderAt = (at: string): Pick<FollowedRow, 'number' | 'source'> => {
    if (folders.has(at)) return folders.get(at)!
    const [above, name] = [folderAt(dirname(at)), basename(at)]
    const source = sourceOf(above, name)
    const number = rows.add({
      parent: above.number,
      kind: 'folder',
      name,
      source,
      target: relative(path, at),
      here_id: shelf.records.at(at)?.id ?? null,
    })
    return folders.set(at, { number, source }).get(at)!
  }
  function take(record: PlacedRecord): void {
    const { kind, id, size, stamp, disk_path } = record
    if (kind === 'folder') return void folderAt(disk_path)
    if (!is_private && record.circle === null) shelf.records.makeOpen(record, circle.id)
    const [above, name] = [folderAt(dirname(disk_path)), basename(disk_path)]
    const here = { target: relative(path, disk_path), here_id: id, here_size: size, stamp: stamp ?? '' }
    const here_date = Math.floor(partsOf(stamp ?? '').modifiedAt)
    rows.add({ parent: above.number, kind, name, source: sourceOf(above, name), ...here, here_date })
  }
  for await (const page of shelf.records.inside(path)) {
    const missing = new Set(await missingOf(parts, page))
    core.store.transaction(() => {
      for (const record of page)
        if (missing.has(record)) shelf.records.markMoved(record)
        else take(record)
    })
  }
}

/** Adds a folder's follow, in `place` or else under a free name in `folder`. Returns its number. */
export async function startFollow(
  parts: CircleParts,
  link: ItemLink,
  settings: Settings,
  folder: string,
  place: string | undefined,
): Promise<number> {
  const { shelf, circle, core } = parts
  const { item } = link
  const isPrivate = settings.is_private === 1
  if (place !== undefined && parts.rows.isClaimed(place))
    throw new UserError(
      `"${item.name}" is still being downloaded. Let that finish, or cancel it, and then try again.`,
    )
  const chosen = await linesToFollow(parts, link)
  const claimed =
    place === undefined
      ? await claimName(parts, link, folder, isPrivate)
      : { path: place, share: isPrivate ? null : shelf.downloads.reclaim(circle, 'folder', place) }
  // It stays paused if the app is killed before its rows are whole.
  const own = {
    ...settings,
    ...claimed,
    link: formatItemLink(link),
    chosen,
    name: item.name,
    has_run: Number(place !== undefined),
  }
  const { rows, root } = core.store.transaction(() => {
    const added = new FollowedRows(core.store, addRow(parts, { ...own, state: 'paused' }))
    return {
      rows: added,
      root: added.add({ parent: 0, kind: 'folder', name: '', source: '', target: '', id: fromHex(item.id) }),
    }
  })
  if (place !== undefined) await takeOver(parts, rows, root)
  rows.updateOwn({ state: 'on' })
  return rows.follow
}
