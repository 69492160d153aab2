import { crc32 } from 'node:zlib'
import { extensionOf, RAW_PHOTOS } from '../../../../../shared/file-types.ts'
import type { Identity } from '../identity/identity.ts'
import { keyOf, wordSet } from '../identity/spelling.ts'
import { commonest, copyOf, groupsOf, type Copy, type CopyFile, type Home, type ListedFile } from './copy.ts'
import { isCameraName, isSortingFolder, spaced, YEAR } from '../names/common.ts'
import { isArtworkName } from './sidecars.ts'

const CAMERA_FORMATS = wordSet(`jpg jpeg heic heif ${RAW_PHOTOS}`)
const GRAPHICS_FOLDER =
  /^(?:icons?|assets|sprites|textures|emojis?|logos?|thumbs|thumbnails|static|node_modules|(?:drawable|mipmap)(?:-\w+)?|\d+x\d+|(?:album ?|cover ?)art|artworks?|covers|posters|fanart|extrafanart)$|_files$|\.(?:iconset|xcassets|app)$/i
const GRAPHICS_NAME =
  /(?:^|[ _-])(?:(?:fav)?icon|logo|sprite|button|banner|avatar|thumb(?:nail)?)s?(?:$|[ _.\d-])|@\dx\./i
/** A square picture up to this size is a cover or an avatar. */
const MAX_COVER_PIXELS = 1000
const MIN_DRAWING_PIXELS = 1000
const MIN_DRAWING_BYTES = 300_000
/** A folder such as "Camera" or "Pictures" with more than this is a whole library. */
const MAX_UNNAMED_ALBUM = 200
const LAST_DATE = Date.UTC(2200, 0)
const MAX_MARKS = 32
const DAY_IN_NAME = new RegExp(String.raw`(?<!\d)(${YEAR})[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d)`)

/** Artwork, icons and a program's pictures are no photos. A date from a camera settles it. */
export function photosAmong(home: Home, pictures: readonly ListedFile[]): ListedFile[] {
  if (pictures.length === 0) return []
  const isGraphics = home.isInSourceTree || home.names.some((name) => GRAPHICS_FOLDER.test(name))
  return pictures.filter(({ name, size, folder, details: { takenAt, width, height = 0 } = {} }) => {
    const extension = extensionOf(name)
    if (extension === 'svg' || isArtworkName(name)) return false
    if (takenAt !== undefined || isCameraName(name)) return true
    if (
      isGraphics ||
      GRAPHICS_NAME.test(name) ||
      GRAPHICS_FOLDER.test(folder.slice(folder.lastIndexOf('/') + 1))
    )
      return false
    if (CAMERA_FORMATS.has(extension)) return width !== height || height > MAX_COVER_PIXELS
    return width === undefined ? size >= MIN_DRAWING_BYTES : Math.max(width, height) >= MIN_DRAWING_PIXELS
  })
}

function dateOf({ name, details, modifiedAt = 0 }: ListedFile): number {
  const isDate = (time = NaN): boolean => Math.abs(time) < LAST_DATE
  if (isDate(details?.takenAt)) return Math.floor(details!.takenAt!)
  const [, year, month, day] = DAY_IN_NAME.exec(name) ?? []
  return year
    ? Date.UTC(Number(year), Number(month) - 1, Number(day), 12)
    : isDate(modifiedAt)
      ? Math.floor(modifiedAt)
      : 0
}

/** A photo that is exported again keeps its time. Whole minutes are left out, since dates that are typed in have those. */
function markOf({ id, name, details: { takenAt = 0 } = {} }: ListedFile): number {
  return crc32(
    takenAt % 60_000 === 0 ? (/\d{8}_\d{6}/.exec(name)?.[0] ?? id) : String(Math.floor(takenAt / 1000)),
  )
}

const isSubfolder = (name: string): boolean =>
  isSortingFolder(name) ||
  /^(?:\d{3}\w{5}|[\d _.-]+|(?:day|tag|part) ?\d+|edited|export(?:ed|s)?|raw|jpe?g|originals?|selected|best|small|scans?)$/i.test(
    name,
  )

/** A folder such as "Day 2" or "100APPLE" says little without the one above it. */
function titleOf(names: readonly string[]): { title: string; isNamed: boolean } {
  const [own = 'Photos', ...above] = names.slice(0, 3).map(spaced)
  if (!isSubfolder(own)) return { title: own, isNamed: true }
  const named = above.find((name) => !isSubfolder(name))
  if (named) return { title: `${named}, ${own}`, isNamed: !isSortingFolder(own) }
  return {
    title: /^\d\d?$/.test(own) && /^\d{4}$/.test(above[0] ?? '') ? `${above[0]}-${own}` : own,
    isNamed: /^[\d _.-]{2,}$/.test(own),
  }
}

/** The photos and clips of each folder are an album. */
export function photoAlbumsOf(files: readonly ListedFile[]): Copy[] {
  return groupsOf(files, ({ folder }) => folder).map((group) => {
    const { folder, name } = group[0]!
    const { title, isNamed } = titleOf(folder === '' ? [name] : folder.split('/').toReversed())
    const parts = group
      .map((file): CopyFile => ({ file, role: 'part', takenAt: dateOf(file) }))
      .toSorted((a, b) => a.takenAt! - b.takenAt!)
    const { takenAt } = parts[parts.length >> 1]!
    const year =
      Number(new RegExp(`\\b${YEAR}\\b`).exec(title)?.[0]) ||
      (takenAt ? new Date(takenAt).getUTCFullYear() : 0) ||
      undefined
    const marks = [...new Set(group.map(markOf))].toSorted((a, b) => a - b).slice(0, MAX_MARKS)
    const pixels =
      commonest(group.map(({ details }) => details?.width && details.width * (details.height ?? 0))) ?? 0
    const quality =
      pixels >= 500_000
        ? `${Math.round(pixels / 1e6)} megapixels`
        : commonest(group.map((file) => extensionOf(file.name).toUpperCase()))!
    const kind = folder === '' || (!isNamed && group.length > MAX_UNNAMED_ALBUM) ? 'roll' : 'photos'
    const identity: Identity = {
      family: 'photos',
      titles: [keyOf(title)],
      isCommon: !isNamed || undefined,
      marks,
      parts: group.length,
    }
    return copyOf({ kind, title, year, quality, rank: pixels, parts: group.length }, identity, parts)
  })
}
