import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import type { Identity } from '../identity/identity.ts'
import { keyOf, keyOfWords, keyWords, wordSet } from '../identity/spelling.ts'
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
import { isExtrasFolder } from './folders.ts'
import { isCameraName, isSortingFolder, stemOf, tidy } from './names.ts'
import { byLeadingStem, languageOf, sidecarsAmong, SUBTITLE_EXTENSIONS, withRoles } from './sidecars.ts'
import {
  heightInName,
  isExtraName,
  readEpisodeName,
  readFilmName,
  readSeasonFolder,
  type EpisodeName,
  type FilmName,
} from './video-names.ts'

const HOME_VIDEO_WORDS =
  wordSet(`holiday holidays vacation trip wedding birthday party christmas xmas easter graduation family
  home our my baby kids school summer winter beach concert video movie film clip recording screen meeting lecture lesson
  untitled final test new output day part urlaub hochzeit geburtstag weihnachten vacances mariage boda svadba otpusk`)
/** What a disc or a ripping program calls every film. */
const NO_TITLE =
  /^(?:movie|film|video|main|feature|(?:title|vts|cd|disc|part|t)?[ \dt]*\d\d[ \d]*|(?:cd|disc|part) ?\d)$/i

interface Episode extends EpisodeName {
  readonly file: ListedFile
  readonly season: number
}

function qualityOf({ name, folder, details }: ListedFile): Pick<About, 'quality' | 'rank'> {
  // A wide film fills the width of its format and not the height.
  const lines = details?.height && Math.max(details.height, ((details.width ?? 0) * 9) / 16)
  const height = lines
    ? ([2160, 1080, 720, 576, 480].find((usual) => lines >= usual * 0.9) ?? Math.round(lines))
    : (heightInName(name) ?? heightInName(folder.slice(-200)))
  return height
    ? { quality: `${height}p`, rank: height }
    : { quality: extensionOf(name).toUpperCase(), rank: 500 }
}

function isHomeVideoTitle(title: string): boolean {
  const words = keyWords(title)
  return words.length === 0 || isCameraName(title) || words.some((word) => HOME_VIDEO_WORDS.has(word))
}

function shortTitlesOf(title: string): string[] | undefined {
  const pieces = title.split(/: | [-–] |,? or:? (?=how)/i)
  const words = keyWords(title)
  const number = words.findIndex((word, at) => at > 0 && /^\d{1,2}$/.test(word))
  // Both "Rocky I" and "Terminator 2 Judgment Day" are known by less.
  const upToNumber = number === -1 ? [] : [keyOfWords(words.slice(0, number + Number(words[number] !== '1')))]
  const isSequel = number !== -1 && words[number] !== '1' && keyWords(pieces.at(-1)!).length === 1
  const outer = pieces.length > 1 && !isSequel ? [pieces[0]!, pieces.at(-1)!].map(keyOf) : []
  const own = keyOfWords(words)
  const shorts = [...new Set([...outer, ...upToNumber])].filter((key) => key !== own && /\D/.test(key))
  return shorts.length > 0 ? shorts : undefined
}

function filmOf(files: ListedFile[], name: FilmName, isTagged: boolean): Copy {
  const { title, otherTitles, year, withYear, imdb, isRelease } = name
  const parts = files.map((file, at): CopyFile => ({
    file,
    role: 'part',
    title,
    ...(files.length > 1 && { position: at + 1 }),
  }))
  const identity: Identity = {
    family: 'film',
    titles: [...new Set([title, ...otherTitles].map(keyOf))],
    shortTitles: shortTitlesOf(title),
    fullNames: withYear === undefined ? undefined : [keyOf(withYear)],
    isCommon: (!isRelease && !isTagged && isHomeVideoTitle(title)) || undefined,
    year,
    ids: imdb === undefined ? undefined : [`imdb:${imdb}`],
    seconds: secondsOf(parts),
  }
  const genres = files[0]!.details?.genres?.slice(0, 4)
  return copyOf(
    { kind: 'film', title, year, genres, isTagged, parts: 1, ...qualityOf(files[0]!) },
    identity,
    parts,
  )
}

/** A film's name is its file's, unless its tags or its own folder say more. */
function bestName(
  own: FilmName,
  { details }: ListedFile,
  folder: FilmName | undefined,
): [FilmName, isTagged: boolean] {
  const hasNoTitle = NO_TITLE.test(own.title) && own.year === undefined
  if (folder) {
    const isAkin =
      keyOf(folder.title).includes(keyOf(own.title)) || keyOf(own.title).includes(keyOf(folder.title))
    const isSequel = own.year !== undefined && own.year !== folder.year && folder.title !== own.withYear
    const isFuller =
      folder.year !== undefined && !isSequel && (isAkin || (folder.isRelease && own.year === undefined))
    if (isFuller || (hasNoTitle && !/^\d{3,4}$/.test(own.title)))
      return [{ ...folder, imdb: folder.imdb ?? own.imdb }, false]
    if (folder.isRelease && own.year === folder.year) return [{ ...folder, otherTitles: [own.title] }, false]
  }
  if (own.year !== undefined || !details?.title) return [own, false]
  const tagged = readFilmName(details.title)
  const year = tagged.year ?? details.year
  return year !== undefined || hasNoTitle ? [{ ...tagged, year }, true] : [own, false]
}

function filmsAmong(files: ListedFile[], home: Home): Copy[] {
  const named = files.map((file) => ({ file, name: readFilmName(stemOf(file.name)) }))
  const stacks = groupsOf(named, (one) => {
    const { file, name } = one
    if (/^(?:vts_\d|\d{5}\.m2ts)/i.test(file.name)) return file.folder
    return (name.part ?? file.folder !== home.path)
      ? `${NO_TITLE.test(name.title) ? '' : keyOf(name.title)} ${name.year} ${extensionOf(file.name)}`
      : one
  })
  const isOneFilm =
    stacks.length <= 4 && new Set(stacks.map(([first]) => keyOf(first!.name.title))).size === 1
  const folderName = home.names[0]
  const folder = isOneFilm && folderName !== undefined ? readFilmName(folderName) : undefined
  const usable = folder && !isSortingFolder(folder.title) ? folder : undefined
  return stacks.map((stack) =>
    filmOf(
      stack.map(({ file }) => file),
      ...bestName(stack[0]!.name, stack[0]!.file, usable),
    ),
  )
}

function episodesAmong(files: ListedFile[], home: Home): Episode[] {
  const [folder, above] = home.names.slice(0, 2).map(readSeasonFolder)
  const names = [folder?.series, folder?.season === undefined ? undefined : above?.series]
  const seriesAbove = names.find((name) => name && !isSortingFolder(name)) ?? ''
  const found = files.flatMap((file): Episode[] => {
    const { series, season, episode, title } = file.details ?? {}
    const inOwnFolder = (): EpisodeName | undefined =>
      file.folder === home.path
        ? undefined
        : readEpisodeName(file.folder.slice(home.path.length + 1).split('/')[0]!)
    const own = readEpisodeName(stemOf(file.name))
    const fromFolder = own && !own.isDoubtful ? undefined : inOwnFolder()
    const named = fromFolder && !fromFolder.isDoubtful ? fromFolder : own
    if (series && episode)
      return [
        { file, series: tidy(series), season: season ?? named?.season ?? 1, episode, title: title ?? '' },
      ]
    if (!named) return []
    const isDoubtful = named.isDoubtful && folder?.season === undefined
    // As in "Show 102" for the second episode of the first season.
    const hundreds =
      named.isDoubtful && named.episode > 100 && Math.floor(named.episode / 100) === folder?.season
    // The folder may add a year or a country, and the file's name may be cut short.
    const isFolders =
      named.series === '' ||
      keyOf(seriesAbove).startsWith(keyOf(named.series)) ||
      (folder?.season !== undefined && named.isDoubtful && seriesAbove !== '')
    return [
      {
        ...named,
        file,
        isDoubtful,
        series: isFolders ? seriesAbove : named.series,
        season: named.season ?? folder?.season ?? 1,
        episode: hundreds ? named.episode % 100 : named.episode,
      },
    ]
  })
  // Sequels are numbered too, but not with a leading zero.
  const isRun = (run: Episode[]): boolean =>
    run[0]!.series !== '' &&
    new Set(run.map(({ episode }) => episode)).size > 1 &&
    run.some(({ file }) => /(?<!\d)0\d/.test(file.name))
  const doubtful = groupsOf(
    found.filter(({ isDoubtful }) => isDoubtful),
    ({ series }) => series,
  )
  return [...found.filter(({ isDoubtful }) => !isDoubtful), ...doubtful.filter(isRun).flat()]
}

function readSeries(series: string): { title: string; year?: number; country?: string } {
  const [whole = '', country] = / \(?(US|UK|AU)\)?(?=$| \(?\d{4})|( \((?:us|uk)\))/.exec(series) ?? []
  const { title, year } = readFilmName(series.replace(whole, ''))
  return country ? { title: `${title} (${country})`, year, country } : { title, year }
}

function seasonOf(episodes: Episode[]): Copy {
  const sorted = episodes.toSorted((a, b) => a.episode - b.episode)
  const { season, file } = sorted[0]!
  const { title: series, year, country } = readSeries(commonest(sorted.map((one) => one.series)) ?? '')
  const identity: Identity = {
    family: 'season',
    titles: [keyOf(series)],
    shortTitles: country ? [keyOf(series.slice(0, -country.length - 3))] : undefined,
    isCommon: keyWords(series).every((word) => HOME_VIDEO_WORDS.has(word)) || undefined,
    year,
    variant: String(season),
  }
  const parts = new Set(sorted.map(({ episode }) => episode)).size
  const name = season === 0 ? 'Specials' : `Season ${season}`
  const about: About = {
    kind: 'season',
    title: series ? `${series}, ${name}` : name,
    creator: series || undefined,
    year,
    genres: file.details?.genres?.slice(0, 4),
    parts,
    hasGaps: sorted.at(-1)!.episode > parts,
    ...qualityOf(file),
  }
  return copyOf(
    about,
    identity,
    sorted.map((one) => ({
      file: one.file,
      role: 'part',
      title: one.title || `Episode ${one.episode}`,
      group: season,
      position: one.episode,
    })),
  )
}

function seasonsOf(episodes: Episode[]): Copy[] {
  const keys = new Map(
    [...new Set(episodes.map(({ series }) => series))].map((series) => [series, keyOf(series)]),
  )
  return groupsOf(episodes, ({ series, season }) => `${season} ${keys.get(series)}`).flatMap((season) => {
    const isTwice = new Set(season.map(({ episode }) => episode)).size <= season.length / 2
    return (
      isTwice ? groupsOf(season, ({ file }) => qualityOf(file).quality + extensionOf(file.name)) : [season]
    ).map(seasonOf)
  })
}

function attach(copies: Copy[], beside: ListedFile[], home: Home): void {
  const copyOfVideo = new Map(copies.flatMap((copy) => copy.files.map(({ file }) => [file, copy] as const)))
  const videos = [...copyOfVideo.keys()]
  const byStem = byLeadingStem(videos)
  const byFolder = Map.groupBy(videos, ({ folder }) => folder)
  const episodeKey = (name: string): string =>
    /s\d+e\d+|\d+x\d\d/i.exec(tidy(name))?.[0].toLowerCase() ?? name
  const byEpisode = Map.groupBy(videos, ({ name }) => episodeKey(name))
  const only = (files: ListedFile[] | undefined): ListedFile | undefined =>
    files?.length === 1 ? files[0] : undefined
  const isOneWork = new Set(copies.map(({ about }) => about.title)).size === 1 && copies.length <= 4
  const isNamedAfterIt =
    isOneWork && keyOf(home.names.slice(0, 2).toReversed().join(' ')).includes(copies[0]!.identity.titles[0]!)

  const rest: ListedFile[] = []
  const owned = new Map<Copy, ListedFile[]>(copies.map((copy) => [copy, []]))
  for (const file of beside) {
    const { name, folder } = file
    const isSubtitles = SUBTITLE_EXTENSIONS.has(extensionOf(name))
    const video =
      byStem(name) ??
      (isSubtitles
        ? (byStem(folder.slice(folder.lastIndexOf('/') + 1)) ??
          only(byEpisode.get(episodeKey(name))) ??
          only(byFolder.get(folder.replace(/\/sub[a-z]*$/i, ''))) ??
          only(videos))
        : undefined)
    const copy = video && copyOfVideo.get(video)!
    if (!copy) rest.push(file)
    else if (isSubtitles)
      copy.files.push({ file, role: 'subtitles', of: video.id, language: languageOf(name, video.name) })
    else if (/^(?:picture|video)$/.test(typeOfName(name) ?? '') || extensionOf(name) === 'nfo')
      owned.get(copy)!.push(file)
  }
  const extras = rest.filter(
    ({ name }) => isNamedAfterIt && (isVideoName(name) || SUBTITLE_EXTENSIONS.has(extensionOf(name))),
  )
  const shared = isOneWork ? [...sidecarsAmong(rest, isNamedAfterIt), ...extras] : []
  for (const [copy, files] of owned)
    for (const file of withRoles([...files, ...shared], home.path)) copy.files.push(file)
}

export function isVideoName(name: string): boolean {
  return typeOfName(name) === 'video' || /\.(?:vob|flv|divx)$/i.test(name)
}

/** The films and seasons among a home's videos. A camera's clips are left out, as are unnamed videos among photos. */
export function videosIn(
  home: Home,
  videos: readonly ListedFile[],
  others: readonly ListedFile[],
  hasPhotos: boolean,
): Copy[] {
  const isExtra = ({ name, folder }: ListedFile): boolean =>
    isExtraName(stemOf(name)) ||
    (folder.slice(home.path.length).split('/').some(isExtrasFolder) &&
      readEpisodeName(stemOf(name))?.season === undefined)
  const isClip = ({ name }: ListedFile): boolean =>
    isCameraName(name) ||
    (hasPhotos &&
      !readFilmName(stemOf(name)).isRelease &&
      readEpisodeName(stemOf(name))?.season === undefined)
  const { extra = [], main = [] } = Object.groupBy(
    videos.filter((file) => !isClip(file)),
    (file) => (isExtra(file) ? 'extra' : 'main'),
  )
  const episodes = episodesAmong(main, home)
  const taken = new Set(episodes.map(({ file }) => file))
  const copies = [
    ...seasonsOf(episodes),
    ...filmsAmong(
      main.filter((file) => !taken.has(file)),
      home,
    ),
  ]
  if (copies.length > 0 && extra.length + others.length > 0) attach(copies, [...extra, ...others], home)
  return copies
}
