import { crc32 } from 'node:zlib'
import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { wordsOf } from '../../../lib/words.ts'
import { fullNamesOf, type Identity } from '../identity/identity.ts'
import { creatorKeys, keyOf, withArticleFirst, wordSet } from '../identity/spelling.ts'
import {
  commonest,
  copyOf,
  groupsOf,
  secondsOf,
  type About,
  type Copy,
  type CopyFile,
  type Home,
  type ListedFile,
} from './copy.ts'
import {
  isCommonTitle,
  isNumberedTitle,
  readAlbumFolder,
  readTitle,
  variantOf,
  VARIOUS,
  type AlbumName,
} from './music-names.ts'
import { BRACKETS, stemOf, tidy } from './names.ts'
import { byLeadingStem, sidecarsAmong, withRoles } from './sidecars.ts'
import { albumsAmong, readTracks, type Track } from './tracks.ts'

const LOSSLESS = wordSet('flac alac wav aif aiff ape wv dsf pcm')
const SPOKEN = /audio ?books?|h[öo]rb[uü]ch|livres? audio|audiolibro|аудиокниг/i
const MAX_MARKS = 24
const FEATURING = / [([]?(?:feat\.?|ft\.|featuring) .*/i

function qualityOf(tracks: readonly Track[]): Pick<About, 'quality' | 'rank'> {
  const { name, details } = tracks[0]!.file
  const extension = extensionOf(name)
  const format = /^[A-Za-z\d]{3,6}$/.test(details?.format ?? '') ? details!.format! : extension.toUpperCase()
  if (LOSSLESS.has(extension) || LOSSLESS.has(format.toLowerCase())) return { quality: format, rank: 2000 }
  const rates = tracks.map(({ file }) => file.details?.kilobits ?? NaN)
  const kilobits = Math.round(rates.reduce((sum, rate) => sum + rate) / rates.length)
  return kilobits
    ? { quality: `${format}, ${kilobits} kbit/s`, rank: Math.min(kilobits, 1000) }
    : { quality: format, rank: 100 }
}

function genresOf(tracks: readonly Track[]): string[] {
  const all = groupsOf(
    tracks.flatMap(({ file }) => file.details?.genres?.slice(0, 4) ?? []),
    (genre) => genre,
  )
  return all
    .filter(({ length }) => length >= tracks.length / 3)
    .map(([genre]) => genre!)
    .slice(0, 4)
}

function marksOf(titles: readonly string[]): number[] | undefined {
  const marks = titles
    .slice(0, MAX_MARKS)
    .filter((title) => !isNumberedTitle(title))
    .map((title) => crc32(wordsOf(title.replace(/ [([-].*/, '')).replaceAll(' ', '')))
  return marks.length > 1 ? [...new Set(marks)] : undefined
}

function artistOf(tracks: readonly Track[]): string | undefined {
  const tagged = commonest(tracks.map(({ albumArtist }) => albumArtist))
  if (tagged) return tagged
  const artists = tracks.flatMap(({ artist }) => artist?.replace(FEATURING, '') ?? [])
  const usual = commonest(artists)
  if (usual === undefined || artists.length < tracks.length / 2) return undefined
  const key = keyOf(usual)
  const own = artists.filter((artist) => artist === usual || keyOf(artist).includes(key))
  return own.length > artists.length / 2 ? usual : 'Various Artists'
}

function nameOf(
  tracks: readonly Track[],
  folder: AlbumName | undefined,
  sheet: ListedFile | undefined,
): AlbumName {
  const album =
    commonest(tracks.map((track) => track.album)) ?? sheet?.details?.album ?? sheet?.details?.title
  const tagged = album === undefined ? undefined : readTitle(tidy(album))
  const isFolders = !tagged || (folder && keyOf(folder.title).startsWith(keyOf(tagged.title)))
  const named = isFolders ? folder : undefined
  const artist = artistOf(tracks) ?? sheet?.details?.albumArtist ?? sheet?.details?.creators?.[0]
  const creator = artist ?? named?.creator
  return {
    title: tagged?.title ?? named?.title ?? tracks[0]!.title,
    creator: creator && (VARIOUS.test(creator) ? 'Various Artists' : withArticleFirst(tidy(creator))),
    isCreatorGuessed: artist === undefined && named?.isCreatorGuessed,
    year:
      named?.year ??
      commonest(tracks.map(({ file }) => file.details?.year)) ??
      sheet?.details?.year ??
      tagged?.year,
    isEdition: tagged?.isEdition || named?.isEdition,
  }
}

function identityOf(family: Identity['family'], name: AlbumName, isTagged: boolean): Identity {
  const { title, creator, isCreatorGuessed, year, isEdition } = name
  const key = keyOf(title)
  const short = keyOf(
    title.replace(BRACKETS, '').replace(/(?::| -) (?!.*(?:\d|\b(?:vol|part|[IVX]+)\b)).*/i, ''),
  ).replace(/(?<=\D)1$/, '')
  const isVarious = creator === 'Various Artists'
  const own = keyOf(creator ?? '')
  // "The Best of Queen" may be tagged "The Best of", and "Queen: Greatest Hits" as "Greatest Hits".
  const bare = own.length > 2 && key.length > own.length + 3 ? key.replace(own, '') : key
  const titles = [...new Set([key, bare])]
  return {
    family,
    titles,
    shortTitles: short === key || short === '' ? undefined : [short],
    fullNames: creator ? titles.flatMap((one) => fullNamesOf(creator, one, !isTagged)) : undefined,
    isCommon: isCommonTitle(title) || undefined,
    creators: isVarious ? ['various'] : creator ? creatorKeys([creator]) : undefined,
    isCreatorGuessed: isCreatorGuessed || undefined,
    // A new edition is often tagged with its own year.
    year: isEdition ? undefined : year,
  }
}

function hasGaps(tracks: readonly Track[]): boolean {
  const discs = groupsOf(tracks, ({ disc = 1 }) => disc)
  const last = tracks.at(-1)!
  // Some albums count on through their discs, and some write the disc as a hundred.
  if (last.track === undefined || last.track === tracks.length || last.track > 98) return false
  return (last.disc ?? 1) > discs.length || discs.some((disc) => disc.at(-1)!.track! > disc.length)
}

function albumOf(
  unsorted: Track[],
  folder: AlbumName | undefined,
  sheets: ListedFile[],
  isSpoken: boolean,
): Copy {
  const tracks = unsorted.toSorted((a, b) => (a.disc ?? 1) - (b.disc ?? 1) || (a.track ?? 0) - (b.track ?? 0))
  const name = nameOf(tracks, folder, sheets[0])
  const isTagged = tracks.some(({ file }) => file.details?.album) || sheets[0]?.details?.album !== undefined
  const isImage = sheets.length > 0
  const titles = isImage
    ? sheets.flatMap(({ details }) => details?.trackTitles?.map(tidy) ?? [])
    : tracks.map(({ title }) => title)
  const liveTitles = titles.filter((title) => /[([-] ?live\b/i.test(title))
  const folderVariant =
    folder && keyOf(folder.title).startsWith(keyOf(name.title)) ? variantOf(folder.title) : undefined
  const seconds = secondsOf(tracks)
  const identity: Identity = isSpoken
    ? { ...identityOf('audiobook', name, false), year: undefined }
    : {
        ...identityOf('album', name, isTagged),
        variant:
          variantOf(name.title) ??
          folderVariant ??
          (liveTitles.length > titles.length / 2 ? 'live' : undefined),
        marks: marksOf(titles),
        parts: titles.length,
        seconds,
      }
  const { quality, rank } = qualityOf(tracks)
  const about: About = {
    kind: isSpoken ? 'book' : 'album',
    title: name.title,
    creator: name.creator,
    year: name.year,
    genres: genresOf(tracks),
    isTagged,
    quality: isSpoken ? `Audiobook, ${quality}` : quality,
    // The player cannot skip between the tracks of one file.
    rank: isImage ? rank - 1 : rank,
    parts: titles.length,
    hasGaps: !isImage && hasGaps(tracks),
    isEdition: name.isEdition,
  }
  const parts = tracks.map(({ file, title, disc, track }): CopyFile => ({
    file,
    role: 'part',
    title,
    group: disc,
    position: track,
  }))
  return copyOf(about, identity, parts)
}

function songOf(track: Track): Copy {
  const { file, artist } = track
  const { title } = readTitle(
    track.title.replace(FEATURING, '').replace(/ [([](?:official|lyric|audio|hd|hq)[^)\]]*[)\]]/i, ''),
  )
  const { year, seconds, title: tagged } = file.details ?? {}
  const key = keyOf(title)
  const identity: Identity = {
    family: 'song',
    titles: [key],
    fullNames: artist && !isNumberedTitle(title) ? fullNamesOf(artist, key, !tagged) : undefined,
    isCommon: isCommonTitle(title) || undefined,
    variant: variantOf(title) ?? (/\b(?:live|unplugged)\b/i.test(track.album ?? '') ? 'live' : undefined),
    seconds: artist ? undefined : seconds,
  }
  const about = {
    title,
    creator: artist,
    year,
    genres: genresOf([track]),
    isTagged: Boolean(tagged),
    parts: 1,
  }
  return copyOf({ kind: 'song', ...about, ...qualityOf([track]) }, identity, [{ file, role: 'part', title }])
}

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
      const owner = files.length === 1 ? files[0] : ownerOf(cue.name)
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
    const isNamedAfterIt =
      folder !== undefined && keyOf(home.names.slice(0, 2).join(' ')).includes(albums[0]!.identity.titles[0]!)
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
      discFolder || all.length > 1
        ? all.length > 100
          ? []
          : others.filter((other) => folders.has(other.folder))
        : others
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
