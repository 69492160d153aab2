import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { keyOf } from '../identity/spelling.ts'
import { hasWordsOf, stemOf, tidy } from '../names/common.ts'
import { readAlbumFolder, type AlbumName } from '../names/music.ts'
import { albumOf, songOf } from './albums.ts'
import { groupsOf, type Copy, type Home, type ListedFile } from './copy.ts'
import { byLeadingStem, sidecarsAmong, withRoles } from './sidecars.ts'
import { albumsAmong, readTracks, type Track } from './tracks.ts'

const SPOKEN = /audio ?books?|h[öo]rb[uü]ch|livres? audio|audiolibro|аудиокниг/i

/** The cue sheet of each file that holds a whole disc. */
function sheetsOf(audio: readonly ListedFile[], others: readonly ListedFile[]): Map<ListedFile, ListedFile> {
  const sheets = new Map(audio.filter(({ details }) => details?.trackTitles).map((file) => [file, file]))
  const cues = Map.groupBy(
    others.filter(({ name }) => extensionOf(name) === 'cue'),
    ({ folder }) => folder,
  )
  if (cues.size === 0) return sheets
  for (const files of groupsOf(audio, ({ folder }) => folder)) {
    const ownerOf = byLeadingStem(files)
    for (const cue of cues.get(files[0]!.folder) ?? []) {
      const owner =
        ownerOf(cue.name) ?? (files.length === 1 && !files[0]!.details?.track ? files[0] : undefined)
      if (owner) sheets.set(owner, cue)
    }
  }
  return sheets
}

function attach(
  albums: Copy[],
  others: readonly ListedFile[],
  home: Home,
  folder: AlbumName | undefined,
  hasSongs: boolean,
): void {
  const byTitle = Map.groupBy(albums, ({ identity }) => identity.titles[0]!)
  if (byTitle.size === 1 && albums.length <= 4 && !hasSongs) {
    const isNamedAfterIt = folder !== undefined && hasWordsOf([folder.title], albums[0]!.about.title)
    const sidecars = withRoles(sidecarsAmong(others, isNamedAfterIt), home.path)
    for (const album of albums) for (const sidecar of sidecars) album.files.push(sidecar)
    return
  }
  const byName = new Map(
    albums.flatMap((album) =>
      [...album.identity.titles, ...(album.identity.fullNames ?? [])].map((key) => [key, album]),
    ),
  )
  const byFile = new Map(albums.map((album) => [album.files[0]!.file, album]))
  const ownerOf = byLeadingStem([...byFile.keys()])
  const named = others.filter(
    ({ name }) => typeOfName(name) === 'picture' || /\.(?:cue|log|m3u8?)$/i.test(name),
  )
  const albumFor = ({ name }: ListedFile): Copy | undefined =>
    byFile.get(ownerOf(name)!) ?? byName.get(keyOf(tidy(stemOf(name))))
  for (const [album, files] of Map.groupBy(named, albumFor))
    album?.files.push(...withRoles(files.slice(0, 20), home.path))
}

/** The albums, audiobooks and loose songs among a home's audio files. `others` are the files that may go with them. */
export function musicIn(home: Home, audio: readonly ListedFile[], others: readonly ListedFile[]): Copy[] {
  const sheets = sheetsOf(audio, others)
  const othersIn = Map.groupBy(others, ({ folder }) => folder)
  const isInSpokenFolder = home.names.some((name) => SPOKEN.test(name))
  const isSpoken = ({ file }: Track): boolean =>
    isInSpokenFolder || extensionOf(file.name) === 'm4b' || SPOKEN.test(file.details?.genres?.[0] ?? '')
  // Unless it is one of a book's numbered files.
  const isWhole = (track: Track): boolean =>
    sheets.has(track.file) ||
    (isSpoken(track) &&
      (audio.length === 1 ||
        (track.track === undefined && !track.album && !/\d/.test(stemOf(track.file.name)))))

  return groupsOf(readTracks(home, audio), ({ discFolder }) => discFolder).flatMap((tracks, _, all) => {
    const { discFolder, file } = tracks[0]!
    const names = discFolder ? [discFolder, ...home.names] : home.names
    const folder = readAlbumFolder(names)
    const groups = albumsAmong(tracks, folder, isWhole)
    const albums = groups.map((group) => {
      const ownSheets = group.flatMap((track) => sheets.get(track.file) ?? [])
      const isByFile = group.length === 1 && isWhole(group[0]!) && (!folder || groups.length > 1)
      const name = isByFile ? readAlbumFolder([stemOf(group[0]!.file.name), ...names]) : folder
      return albumOf(group, name, ownSheets, isSpoken(group[0]!))
    })
    const taken = new Set(groups.flat())
    const loose = tracks.filter((track) => !taken.has(track))
    const folders = new Set(tracks.map((track) => track.file.folder))
    const beside =
      all.length === 1 && !discFolder ? others : [...folders].flatMap((path) => othersIn.get(path) ?? [])
    if (albums.length > 0)
      attach(
        albums,
        beside,
        { ...home, names, path: discFolder ? file.folder : home.path },
        folder,
        loose.length > 2,
      )
    return [
      ...albums,
      ...loose.map((track) => (isSpoken(track) ? albumOf([track], undefined, [], true) : songOf(track))),
    ]
  })
}
