// Makes a copy of some tracks that belong together, or of one loose song.
import { crc32 } from 'node:zlib'
import { wordsOf } from '../../../lib/words.ts'
import { fullNamesOf, type Identity } from '../identity/identity.ts'
import { creatorKeys, keyOf, withArticleFirst } from '../identity/spelling.ts'
import {
  commonest,
  copyOf,
  groupsOf,
  secondsOf,
  type About,
  type Copy,
  type CopyFile,
  type ListedFile,
} from './copy.ts'
import {
  isCommonTitle,
  isNumberedTitle,
  readTitle,
  variantOf,
  VARIOUS,
  type AlbumName,
} from '../names/music.ts'
import { BRACKETS, tidy } from '../names/common.ts'
import { audioQuality } from './quality.ts'
import type { Track } from './tracks.ts'

const CLASSICAL =
  /\b(?:symphon(?:y no|ies|ie)|sinfonie|concertos?|sonatas?|variations|suites|quartets|requiem|preludes|[eé]tudes|nocturnes)/i
const MAX_MARKS = 24
const FEATURING = / [([]?(?:feat\.?|ft\.|featuring) .*/i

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
  const given = artistOf(tracks) ?? sheet?.details?.albumArtist ?? sheet?.details?.creators?.[0]
  // A piece of each file's name may as well be the album's title, or the track's.
  const isFromNames =
    !sheet && !tracks.some(({ file }) => file.details?.creators ?? file.details?.albumArtist)
  const isDoubted =
    isFromNames && named?.creator && (!named.isCreatorGuessed || keyOf(given ?? '') === keyOf(named.title))
  const artist = isDoubted ? undefined : given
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
  ).replace(/(?<=\D)(?:19|20)\d\d$/, '')
  const isVarious = creator === 'Various Artists'
  const own = keyOf(creator ?? '')
  // "The Best of Queen" may be tagged "The Best of", and "Queen: Greatest Hits" as "Greatest Hits".
  const bare = own.length > 2 && key.length > own.length + 3 ? key.replace(own, '') : key
  // The first volume had no number until there was a second.
  const unnumbered = bare.replace(/(?<=\D{4})1$/, '')
  const titles = [...new Set([key, bare, unnumbered])]
  return {
    family,
    titles,
    shortTitles: short === key || short === '' ? undefined : [short],
    fullNames: creator ? titles.flatMap((one) => fullNamesOf(creator, one, !isTagged)) : undefined,
    isCommon: isCommonTitle(title) || undefined,
    creators: isVarious ? ['various'] : creator ? creatorKeys([creator]) : undefined,
    isCreatorGuessed: isCreatorGuessed || undefined,
    isClassical: CLASSICAL.test(title) || undefined,
    // A new edition is often tagged with its own year.
    year: isEdition ? undefined : year,
  }
}

function countMissing(tracks: readonly Track[]): number {
  const discs = groupsOf(tracks, ({ disc = 1 }) => disc)
  const { disc = 1, track } = tracks.at(-1)!
  // Some albums count on through their discs, and some write the disc as a hundred.
  if (track === undefined || (track === tracks.length && discs.length > 1) || track > 98) return 0
  const skipped = discs.map((own) => Math.max(0, (own.at(-1)!.track ?? 0) - own.length))
  return skipped.reduce((sum, count) => sum + count, Math.max(0, disc - discs.length))
}

export function albumOf(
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
  const { quality, rank } = audioQuality(tracks)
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
    // A track that is there twice must not make other copies look short of one.
    parts: isImage
      ? titles.length
      : new Set(tracks.map(({ disc, track, title }) => `${disc} ${track} ${title}`)).size,
    missing: isImage ? 0 : countMissing(tracks),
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

export function songOf(track: Track): Copy {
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
  return copyOf({ kind: 'song', ...about, ...audioQuality([track]) }, identity, [
    { file, role: 'part', title },
  ])
}
