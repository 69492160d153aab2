// Sorts a folder's audio files into albums and loose songs.
import { extensionOf } from '../../../../../shared/file-types.ts'
import { keyOf, memoized } from '../identity/spelling.ts'
import { commonest, groupsOf, type Home, type ListedFile } from './copy.ts'
import { isCommonTitle, PLACEHOLDER, readTrackName, type AlbumName } from '../names/music.ts'
import { splitDisc, stemOf, tidy } from '../names/common.ts'

/** A folder of more files with no tags and no numbers is a collection. */
const MAX_UNNUMBERED = 30
const MAX_UNTAGGED = 150

export interface Track {
  readonly file: ListedFile
  readonly title: string
  readonly artist?: string
  readonly album?: string
  readonly albumArtist?: string
  readonly disc?: number
  readonly track?: number
  /** The name of its folder without the disc's number, where that is a folder such as "Album (Disc 2)". */
  readonly discFolder: string
}

export function readTracks(home: Home, files: readonly ListedFile[]): Track[] {
  const tag = memoized((text) => (PLACEHOLDER.test(text) ? undefined : tidy(text) || undefined))
  const discOfAlbum = memoized(splitDisc)
  const discOfFolder = memoized((path) => {
    const name = tidy(path.slice(home.path.length + 1).split('/')[0]!)
    const { rest, disc = Number(/^(?:part|lp|side) ?(\d+)$/i.exec(name)?.[1]) || undefined } = splitDisc(name)
    return { disc, rest: rest === name ? '' : rest }
  })
  return files.map((file) => {
    const { title, creators, album, albumArtist, disc, track } = file.details ?? {}
    const named = title && track && album ? undefined : readTrackName(stemOf(file.name))
    const tagged = discOfAlbum(tag(album ?? '') ?? named?.album ?? '')
    const inFolder = discOfFolder(file.folder)
    return {
      file,
      title: title ? tidy(title) : named!.title,
      artist: tag(creators?.[0] ?? '') ?? named?.artist,
      album: tagged.rest || undefined,
      albumArtist: tag(albumArtist ?? ''),
      disc: inFolder.disc ?? tagged.disc ?? disc ?? named?.disc,
      track: track ?? named?.track,
      discFolder: inFolder.rest,
    }
  })
}

const placeOf = ({ disc = 1, track, title }: Track): string => `${disc} ${track ?? title}`

function countRepeats(tracks: readonly Track[], of: (track: Track) => string): number {
  return tracks.length - new Set(tracks.map(of)).size
}

/** Albums of one title: two artists' "Greatest Hits" have a first track each, and a compilation has one. */
function splitByArtist(tracks: Track[], isAloneInFolder: boolean): Track[][] {
  const usual = commonest(tracks.map(({ albumArtist }) => albumArtist))
  const byArtist = groupsOf(tracks, ({ albumArtist, artist }) => keyOf(albumArtist ?? usual ?? artist ?? ''))
  if (byArtist.length === 1) return byArtist
  const repeats = countRepeats(tracks, (track) => placeOf(track) + extensionOf(track.file.name))
  const isCompilation = tracks.some(({ file }) => file.details?.isCompilation)
  const isSeveral = repeats > tracks.length / 4 && byArtist.length <= tracks.length / 2
  const isChance = !isAloneInFolder && isCommonTitle(tracks[0]!.album!)
  return (!isCompilation || usual) && (isSeveral || isChance) ? byArtist : [tracks]
}

/** One album in two formats is two copies. One whose tracks differ in format is one. */
function splitByFormat(tracks: Track[]): Track[][] {
  const byFormat = groupsOf(tracks, ({ file }) => extensionOf(file.name))
  return byFormat.length > 1 && countRepeats(tracks, placeOf) >= tracks.length / 3 ? byFormat : [tracks]
}

function isUntaggedAlbum(tracks: Track[], folder: AlbumName | undefined): boolean {
  if (!folder) return false
  const numbered = tracks.filter(({ track }) => track !== undefined)
  if (numbered.length >= 0.6 * tracks.length) {
    const repeats = countRepeats(numbered, (track) => placeOf(track) + extensionOf(track.file.name))
    const artists = new Set(tracks.map(({ artist }) => artist))
    return repeats <= numbered.length / 2 && (tracks.length <= MAX_UNTAGGED || artists.size === 1)
  }
  const artists = new Set(tracks.map(({ artist }) => artist && keyOf(artist)))
  const isArtistsFolder = artists.has(keyOf(folder.title)) && folder.isCreatorGuessed
  const isNamed = folder.creator !== undefined || folder.year !== undefined
  return (
    isNamed && tracks.length > 1 && tracks.length <= MAX_UNNUMBERED && artists.size === 1 && !isArtistsFolder
  )
}

/** `isWhole` says that one file is an album or a book by itself. Tracks that are in no album are left out. */
export function albumsAmong(
  tracks: Track[],
  folder: AlbumName | undefined,
  isWhole: (track: Track) => boolean,
): Track[][] {
  const wholes = new Set(tracks.filter(isWhole))
  const rest = tracks.filter((track) => !wholes.has(track))
  const untagged = rest.filter(({ album }) => album === undefined)
  const byTitle = groupsOf(
    rest.filter(({ album }) => album !== undefined),
    ({ album }) => keyOf(album!),
  )
  const albums = byTitle.flatMap((group) => splitByArtist(group, byTitle.length === 1))

  const isNamedByFolder = ([first]: Track[]): boolean =>
    folder !== undefined && keyOf(first!.album!).startsWith(keyOf(folder.title))
  // Files are described one by one, and a tagger may have missed some.
  if (albums.length === 1 && folder && (isNamedByFolder(albums[0]!) || albums[0]!.length > untagged.length))
    albums[0] = [...albums[0]!, ...untagged]
  else if (untagged.length > albums.flat().length && isUntaggedAlbum(untagged, folder)) albums.push(untagged)

  // A few songs of each of many albums are a selection. An album among others starts at its start.
  const isAlbum = (group: Track[]): boolean => {
    if (group === untagged || isNamedByFolder(group)) return true
    const last = group.reduce((most, { track = 0 }) => Math.max(most, track), 0)
    return group.length > 1 && (albums.length === 1 || group.length >= Math.min(last * 0.6, 5))
  }
  const images = groupsOf(wholes, (track) => (track.disc ? `${track.album} ${track.discFolder}` : track))
  return [...albums.filter(isAlbum), ...images].flatMap(splitByFormat)
}
