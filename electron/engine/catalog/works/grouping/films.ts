import { extensionOf } from '../../../../../shared/file-types.ts'
import type { Identity } from '../identity/identity.ts'
import { keyOf, keyOfWords, keyWords } from '../identity/spelling.ts'
import { isSortingFolder, stemOf } from '../names/common.ts'
import { isHomeVideo, readFilmName, type FilmName } from '../names/films.ts'
import { copyOf, groupsOf, secondsOf, type Copy, type CopyFile, type Home, type ListedFile } from './copy.ts'
import { videoQuality } from './quality.ts'

const FILM_FOLDER = /\b(?:films?|filme|movies|cinema)\b/i
/** What a disc or a ripping program calls every film. */
const NO_TITLE =
  /^(?:movie|film|video|main|feature|(?:title|vts|cd|disc|part|t)?[ \dt]*\d\d[ \d]*|(?:cd|disc|part) ?\d)$/i

function shortTitlesOf(title: string): string[] | undefined {
  const pieces = title.split(/: | [-–] |,? or:? (?=how)/i)
  const words = keyWords(title)
  const number = words.findIndex((word, at) => at > 0 && /^\d{1,2}$/.test(word))
  // Both "Rocky I" and "Terminator 2 Judgment Day" are known by less.
  const upToNumber = number === -1 ? [] : [keyOfWords(words.slice(0, number + Number(words[number] !== '1')))]
  const isSequel = number !== -1 && words[number] !== '1' && keyWords(pieces.at(-1)!).length === 1
  const outer = pieces.length > 1 && !isSequel ? [pieces[0]!, pieces.at(-1)!].map(keyOf) : []
  // A title in another script is often followed by its English one.
  const scripts =
    /^((?!\p{sc=Latin})\p{L}\P{sc=Latin}*) (\p{sc=Latin}{2}[^\p{Lo}]+)$/u.exec(title)?.slice(1).map(keyOf) ??
    []
  const own = keyOfWords(words)
  const shorts = [...new Set([...outer, ...upToNumber, ...scripts])].filter(
    (key) => key !== own && /\D/.test(key),
  )
  return shorts.length > 0 ? shorts : undefined
}

function filmOf(files: ListedFile[], home: Home, name: FilmName, isTagged: boolean): Copy {
  const { title, otherTitles, year, withYear, imdb } = name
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
    isCommon:
      (!isTagged && isHomeVideo(name) && !home.names.some((folder) => FILM_FOLDER.test(folder))) || undefined,
    year,
    ids: imdb === undefined ? undefined : [`imdb:${imdb}`],
    seconds: secondsOf(parts),
  }
  const genres = files[0]!.details?.genres?.slice(0, 4)
  return copyOf(
    { kind: 'film', title, year, genres, isTagged, parts: 1, ...videoQuality(files[0]!) },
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

export function filmsAmong(files: ListedFile[], home: Home): Copy[] {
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
      home,
      ...bestName(stack[0]!.name, stack[0]!.file, usable),
    ),
  )
}
