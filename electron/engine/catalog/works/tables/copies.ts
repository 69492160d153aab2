import { crc32 } from 'node:zlib'
import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { filesIn } from '../../../../../shared/selection.ts'
import type { Db } from '../../../lib/databases.ts'
import { listOf, type Placed } from '../../file/schema.ts'
import type { Copy, CopyFile } from '../grouping/copy.ts'
import { copiesIn } from '../grouping/group.ts'
import { meetingKeys, type Identity } from '../identity/identity.ts'
import { readHome, type HomeFile, type StoredHome } from './homes.ts'
import { replacePhotos } from './photos.ts'
import { shortId, type StoredAbout, type StoredFile } from './schema.ts'
import { DOWNLOADED } from '../../../../../shared/items.ts'
import { isVideoName } from '../grouping/videos.ts'
import { SUBTITLE_EXTENSIONS } from '../grouping/sidecars.ts'

interface Row {
  readonly bytes: string
  readonly about: string
  readonly identity: string
  readonly only: string | null
  readonly files: string
}
type OldRow = Row & { readonly number: number; readonly work: number | null }

const OLD_ROWS = 'SELECT number, work, bytes, about, identity, only, files FROM copies WHERE'

interface NewCopy {
  readonly row: Row
  readonly about: StoredAbout
  readonly identity: Identity
  readonly files: StoredFile[]
  readonly leadId: number
  /** Its folder holds nothing else. */
  readonly isWholeFolder: boolean
}

export function hashesOf(bytes: string, identity: Identity): number[] {
  return [bytes, ...meetingKeys(identity)].map((key) => crc32(key))
}

function pictureOf({ about, files }: Copy): CopyFile | undefined {
  if (about.kind === 'photos') return files.find(({ file }) => typeOfName(file.name) === 'picture')
  return files.find(({ role }) => role === 'cover') ?? files.find(({ file }) => file.details?.hasCover)
}

function nearestFolder(files: readonly HomeFile[]): string {
  let path = files[0]!.folder
  for (const { folder } of files)
    while (folder !== path && !folder.startsWith(`${path}/`)) path = path.slice(0, path.lastIndexOf('/'))
  return path
}

/** A photo album's link names its pictures by type, so that it stays short, and its clips by name. */
function linesOfPhotos(files: readonly HomeFile[]): string[] {
  return [
    ...new Set(
      files.map(({ name }) => (typeOfName(name) === 'picture' ? filesIn('', extensionOf(name)) : name)),
    ),
  ]
}

function newCopy(copy: Copy, home: StoredHome, isOutline: boolean): NewCopy {
  const own = ({ file }: CopyFile): HomeFile => file as HomeFile
  const parts = copy.files.filter(({ role }) => role === 'part').map(own)
  // A book's cover is shown, but the book is fetched as the one file that it is.
  const linked = copy.identity.family === 'text' ? parts : copy.files.map(own)
  const isFolder = linked.length > 1 || isOutline
  const folder = isFolder ? home.folders.get(nearestFolder(linked))! : undefined
  const picture = pictureOf(copy)
  const latest = (field: 'addedAt' | 'modifiedAt'): number =>
    parts.reduce((time, file) => Math.max(time, file[field]), 0)
  const about: StoredAbout = {
    ...copy.about,
    item: folder?.key ?? linked[0]!.key,
    lead: parts[0]!.key,
    picture: picture && own(picture).key,
    sample: [...new Set([parts[0]!, parts.at(-1)!])].map(({ id }) => id.slice(0, 10)),
    size: isOutline ? folder!.size : linked.reduce((sum, { size }) => sum + size, 0),
    fileCount: linked.length,
    addedAt: latest('addedAt'),
    modifiedAt: latest('modifiedAt'),
    ...(2 * parts.filter(({ addedAt }) => addedAt === DOWNLOADED).length > parts.length && {
      isDownload: true,
    }),
    ...(isOutline && { isOutline, parts: 0, missing: 0 }),
  }
  const files = copy.files.map((one): StoredFile => {
    const { file, role, group, position, of, language, takenAt } = one
    const title = one.title === file.details?.title ? undefined : one.title
    const photo = takenAt === undefined ? undefined : ([shortId(file.id), takenAt] as const)
    return { key: own(one).key, role, title, group, position, of, language, photo }
  })
  const only = folder && copy.about.kind === 'photos' ? linesOfPhotos(linked) : undefined
  const row = {
    bytes: copy.bytes,
    about: JSON.stringify(about),
    identity: JSON.stringify(copy.identity),
    only: only ? JSON.stringify(only) : null,
    files: JSON.stringify(files),
  }
  return {
    row,
    about,
    identity: copy.identity,
    files,
    leadId: shortId(parts[0]!.id),
    isWholeFolder: isOutline || folder?.files === linked.length,
  }
}

function copiesOfHome(db: Db, home: StoredHome): NewCopy[] {
  const copies = copiesIn(home.top.path, home.files, home.isInSourceTree)
  const isCut = `SELECT 1 FROM lists WHERE list = ? AND extent != 'whole'`
  // Such a list has only an album's first track, so the album is taken to be its folder.
  const mayBeOutline = copies.length === 1 && copies[0]!.about.kind === 'album' && home.top.path !== ''
  const isOutline = mayBeOutline && db.prepare(isCut).get(listOf(home.top.key)) !== undefined
  return copies.map((copy) => newCopy(copy, home, isOutline))
}

function removeCopy(db: Db, { number, bytes, about, identity }: OldRow, files: StoredFile[]): void {
  db.prepare('DELETE FROM copies WHERE number = ?').run(number)
  db.prepare('DELETE FROM marked_copies WHERE copy = ?').run(number)
  const { item } = JSON.parse(about) as StoredAbout
  for (const key of [item, ...files.filter(({ photo }) => !photo).map(({ key }) => key)])
    db.prepare('DELETE FROM copy_entries WHERE entry = ? AND copy = ?').run(key, number)
  for (const hash of hashesOf(bytes, JSON.parse(identity) as Identity)) {
    db.prepare('DELETE FROM copy_keys WHERE hash = ? AND copy = ?').run(hash, number)
    // Any one of those that it met leads to all the others.
    db.prepare('INSERT OR IGNORE INTO marked_copies SELECT copy FROM copy_keys WHERE hash = ? LIMIT 1').run(
      hash,
    )
  }
}

function addCopy(db: Db, home: number, work: number | null, copy: NewCopy): void {
  const { row, about, identity, files } = copy
  const { lastInsertRowid: number } = db
    .prepare('INSERT INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(home, work, copy.leadId, row.bytes, row.about, row.identity, row.only, row.files)
  if (about.kind === 'roll') return
  db.prepare('INSERT INTO marked_copies VALUES (?)').run(number)
  for (const hash of hashesOf(row.bytes, identity))
    db.prepare('INSERT OR IGNORE INTO copy_keys VALUES (?, ?)').run(hash, number)
  const place = db.prepare('REPLACE INTO copy_entries VALUES (?, ?, ?, ?)')
  if (copy.isWholeFolder) place.run(about.item, number, null, null)
  if (about.kind === 'photos') return
  for (const [at, { key, role, group = 1, position = at + 1 }] of files.entries())
    place.run(key, number, role, role === 'part' ? `${group} ${position}` : null)
}

/** Leaves alone the copies that have not changed, since one folder may hold thousands. */
function replaceCopies(
  db: Db,
  home: number,
  copies: NewCopy[],
  former = db.prepare<[number], OldRow>(`${OLD_ROWS} home = ?`).all(home),
): void {
  const old = new Map(former.map((row) => [row.about, row]))
  const added = copies.filter(({ row }) => {
    const { bytes, identity, only, files } = old.get(row.about) ?? {}
    const isSame =
      bytes === row.bytes && identity === row.identity && only === row.only && files === row.files
    return !(isSame && old.delete(row.about))
  })

  // A copy that only gained a file or its tags stays in its work, whose key thus lasts.
  const workOf = new Map<number, number | null>()
  const removedFiles = [...old.values()].flatMap((row) => {
    const files = JSON.parse(row.files) as StoredFile[]
    for (const { key, role } of files) if (role === 'part') workOf.set(key, row.work)
    removeCopy(db, row, files)
    return files
  })
  for (const copy of added) {
    const kept = copy.about.kind === 'roll' ? undefined : copy.files.find(({ key }) => workOf.has(key))
    addCopy(db, home, kept ? workOf.get(kept.key)! : null, copy)
  }
  replacePhotos(
    db,
    removedFiles,
    added.flatMap(({ files }) => files),
  )

  for (const { work } of old.values()) {
    const left = db
      .prepare<[number | null], number>('SELECT number FROM copies WHERE work = ?')
      .pluck()
      .get(work)
    if (left !== undefined) db.prepare('INSERT OR IGNORE INTO marked_copies VALUES (?)').run(left)
    else for (const sql of DELETE_WORK) db.prepare(sql).run(work)
  }
}

export const DELETE_WORK = [
  'DELETE FROM works WHERE number = ?',
  'DELETE FROM work_keys WHERE work = ?',
  'DELETE FROM work_tags WHERE work = ?',
]

/** Groups the home of a marked folder again, and returns how many files that took. */
export function regroupFolder(db: Db, key: number): number {
  const home = readHome(db, key)
  const keys = new Set([key, ...(home?.folders.values().map((folder) => folder.key) ?? [])])
  for (const folder of keys) {
    const wasMarked = db.prepare('DELETE FROM marked_folders WHERE folder = ?').run(folder).changes > 0
    if (wasMarked && folder !== home?.top.key) replaceCopies(db, folder, [])
  }
  if (home) replaceCopies(db, home.top.key, copiesOfHome(db, home))
  return home?.files.length ?? 10
}

/**
 * A document is a copy by itself, tied only to its other formats. So in a large folder, a change to one, or to a file that is
 * no work, needs only its namesakes. Returns false, and does nothing, where the whole home must be grouped again.
 */
export function regroupNamesakes(db: Db, { key, parent, name }: Placed): boolean {
  const [stem, extension] = [name.slice(0, name.lastIndexOf('.')), extensionOf(name)]
  const isMedia = ['audio', 'video', 'picture'].includes(typeOfName(name) ?? '') || isVideoName(name)
  if (isMedia || SUBTITLE_EXTENSIONS.has(extension) || ['', 'cue', 'opf'].includes(extension)) return false
  const home = readHome(db, parent, stem)
  if (home?.top.key !== parent || home.top.path === '') return false
  const keys = new Set([
    key,
    ...home.files.filter((file) => file.name.startsWith(`${stem}.`)).map((file) => file.key),
  ])
  const sql = `${OLD_ROWS} number IN (SELECT copy FROM copy_entries WHERE entry IN (SELECT value FROM json_each(?)))`
  const former = db.prepare<[string], OldRow>(sql).all(JSON.stringify([...keys]))
  const copies = copiesOfHome(db, home).filter(({ files }) => files.some((file) => keys.has(file.key)))
  if (
    ![...former, ...copies.map(({ row }) => row)].every(
      ({ identity }) => (JSON.parse(identity) as Identity).family === 'text',
    )
  )
    return false
  replaceCopies(db, parent, copies, former)
  return true
}
