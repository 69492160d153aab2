import { dirname, join } from 'node:path'
import { isHiddenName, nameRulesOf, safeName } from '../../lib/files/file-names.ts'
import { isStillThere } from '../../lib/files/stamp.ts'
import { fs, isWithin } from '../../lib/files/user-fs.ts'
import { fromHex } from '../../lib/hex.ts'
import type { Wanted } from '../../catalog/index.ts'
import type { PlacedRecord } from '../../shelf/index.ts'
import { workFolderId } from '../job/work-layout.ts'
import type { CircleParts } from '../parts.ts'
import { linesOf, type DownloadRequest } from './download-rows.ts'
import { filesListedIn } from './needs.ts'

const FILES_COMPARED = 40

/** The work's folder that holds most of these files already. It was taken by another member's link. */
async function sameWork(
  { shelf: { records }, listed }: CircleParts,
  wanted: Wanted,
  lines: readonly string[],
): Promise<PlacedRecord[]> {
  const files = filesListedIn((await listed.selected(wanted, lines)) ?? []).slice(0, FILES_COMPARED)
  const saved = files.map(({ id, size }) =>
    records.of(fromHex(id), 'file', size).map(({ disk_path }) => disk_path),
  )
  const folders = new Set(saved.flat().flatMap((path) => [dirname(path), dirname(dirname(path))]))
  const holdsMost = (folder: string): boolean =>
    2 * saved.filter((paths) => paths.some((path) => isWithin(folder, path))).length > files.length
  return [...folders]
    .flatMap((folder) => records.at(folder) ?? [])
    .filter(
      ({ lines: taken, name, disk_path }) =>
        taken !== null && name === wanted.item.name.normalize() && holdsMost(disk_path),
    )
}

/** The folder of the download's own name, if it holds nothing but files that were kept one by one, such as photos of an album. */
async function begunFolder(
  { shelf, circle }: CircleParts,
  { item, folder, isPrivate }: DownloadRequest,
): Promise<string | undefined> {
  const path = join(folder, safeName(item.name, nameRulesOf(0)))
  const isFolder = (await fs.promises.lstat(path).catch(() => undefined))?.isDirectory()
  if (!isFolder || shelf.records.at(path)) return undefined
  const names = (await fs.promises.readdir(path).catch(() => [])).filter((name) => !isHiddenName(name))
  const wasKept = (name: string): boolean => {
    const record = shelf.records.at(join(path, name))
    return record?.kind === 'file' && record.circle === (isPrivate ? null : circle.id)
  }
  return names.length > 0 && names.every(wasKept) && shelf.downloads.canHold(circle, path, isPrivate)
    ? path
    : undefined
}

/** Where this circle's earlier download of the item still is. A second download goes there, and fetches only what it lacks. */
export async function findEarlierPlace(
  parts: CircleParts,
  request: DownloadRequest,
  isFolderGiven: boolean,
): Promise<string | undefined> {
  const { shelf, circle } = parts
  const { item, folder, isWork, within } = request
  const id = isWork ? workFolderId({ ...item, within }) : fromHex(item.id)
  const others = isWork ? await sameWork(parts, request, linesOf(request)) : []
  for (const record of [...shelf.records.of(id, item.kind, item.size), ...others]) {
    const isElsewhere = isFolderGiven && dirname(record.disk_path) !== folder
    // Files with the same bytes are one item, and an empty one has nothing but its name.
    const isOtherFile = item.kind === 'file' && item.size === 0 && record.name !== item.name.normalize()
    if ((record.circle ?? circle.id) !== circle.id || isElsewhere || isOtherFile) continue
    if (await isStillThere(record)) return record.disk_path
  }
  return item.kind === 'folder' ? begunFolder(parts, request) : undefined
}
