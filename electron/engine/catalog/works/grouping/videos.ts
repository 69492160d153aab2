import { extensionOf, typeOfName } from '../../../../../shared/file-types.ts'
import { keyOf } from '../identity/spelling.ts'
import { hasWordsOf, isCameraName, stemOf, tidy } from '../names/common.ts'
import { readEpisodeName } from '../names/episodes.ts'
import { isExtraName, isHomeVideo, readFilmName } from '../names/films.ts'
import { isExtrasFolder } from '../names/folders.ts'
import type { Copy, Home, ListedFile } from './copy.ts'
import { filmsAmong } from './films.ts'
import { seasonsAmong } from './seasons.ts'
import { byLeadingStem, languageOf, sidecarsAmong, SUBTITLE_EXTENSIONS, withRoles } from './sidecars.ts'

const MAX_CLIP_SECONDS = 3600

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
  const { title, creator: series } = copies[0]!.about
  const isNamedAfterIt = isOneWork && hasWordsOf(home.names.slice(0, series ? 2 : 1), series ?? title)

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

const isEpisode = ({ name }: ListedFile): boolean => readEpisodeName(stemOf(name))?.form === 'full'

function isClip(file: ListedFile, hasPhotos: boolean): boolean {
  const { name, details } = file
  if (isCameraName(name)) return true
  if (!hasPhotos || extensionOf(name) === 'mkv' || (details?.seconds ?? 0) > MAX_CLIP_SECONDS) return false
  const film = readFilmName(stemOf(name))
  return !film.isRelease && !isEpisode(file) && (film.year === undefined || isHomeVideo(film))
}

/** In a film's own folder, the other videos that have no year. */
function besideFilm(videos: readonly ListedFile[], home: Home): ListedFile[] {
  if (videos.length < 2 || /\d{4} ?[-–] ?\d{4}/.test(home.names[0] ?? '')) return []
  const { title, year, isRelease } = readFilmName(home.names[0] ?? '')
  if (!isRelease || year === undefined) return []
  const key = keyOf(title)
  const named = videos.map((file) => ({ file, name: readFilmName(stemOf(file.name)) }))
  if (!named.some(({ name }) => keyOf(name.title) === key)) return []
  const others = named.filter(({ name }) => name.year === undefined && !keyOf(name.title).startsWith(key))
  return others.map(({ file }) => file).filter((file) => !isEpisode(file))
}

/** The films and seasons among a home's videos. A camera's clips are left out, as are unnamed videos among photos. */
export function videosIn(
  home: Home,
  videos: readonly ListedFile[],
  others: readonly ListedFile[],
  hasPhotos: boolean,
): Copy[] {
  const isExtra = (file: ListedFile): boolean =>
    isExtraName(stemOf(file.name)) ||
    (file.folder.slice(home.path.length).split('/').some(isExtrasFolder) && !isEpisode(file))
  const named = videos.filter((file) => !isClip(file, hasPhotos))
  const extras = new Set([...named.filter(isExtra), ...besideFilm(named, home)])
  const main = named.filter((file) => !extras.has(file))
  const seasons = seasonsAmong(main, home)
  const episodes = new Set(seasons.flatMap(({ files }) => files.map(({ file }) => file)))
  const copies = [
    ...seasons,
    ...filmsAmong(
      main.filter((file) => !episodes.has(file)),
      home,
    ),
  ]
  if (copies.length > 0 && extras.size + others.length > 0) attach(copies, [...extras, ...others], home)
  return copies
}
