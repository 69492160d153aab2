// What the names of all kinds of work have in common. Every pattern in this folder sees only text that went through
// `tidy`, so it is short and has no runs of spaces, and none has a repeat inside a repeat.
import { extensionOf } from '../../../../../shared/file-types.ts'
import { wordsOf } from '../../../lib/words.ts'
import { keyWords, memoized, wordSet } from '../identity/spelling.ts'

const MAX_NAME_LENGTH = 200
export const YEAR = String.raw`(?:19\d\d|20[0-3]\d)`
export const IS_YEAR = new RegExp(`^${YEAR}$`)
export const BRACKETS = / ?[([{【]([^()[\]{}【】]*)[)\]}】]/g
export const DASH = / (?:--?|[–—~]) /

export function tidy(text: string): string {
  const short = text.slice(0, MAX_NAME_LENGTH)
  const plain = /[^ -~]/.test(short)
    ? short.toWellFormed().normalize().replaceAll('（', '(').replaceAll('）', ')')
    : short
  return plain.replace(/\s{2,}|[^\S ]/g, ' ').trim()
}

/** With spaces where a program wrote dots or underscores. */
export function spaced(name: string): string {
  const text = tidy(name).replace(/(?<=\S)_ /g, ': ')
  const isDotted = !text.includes(' ') && !/^(?:\p{L}\.){2,}\p{L}?$/u.test(text)
  return isDotted || text.includes('_') ? tidy(text.replace(isDotted ? /[._]/g : /_/g, ' ')) : text
}

export function stemOf(name: string): string {
  const { length } = extensionOf(name)
  return length === 0 ? name : name.slice(0, name.lastIndexOf('.'))
}

/** Without the dashes and open brackets that are left when the rest of a name is cut off. */
export function trimmed(text: string): string {
  let [start, end] = [0, text.length]
  while (start < end && ' -–—,:)]'.includes(text[start]!)) start++
  while (start < end && ' -–—,:(['.includes(text[end - 1]!)) end--
  return text.slice(start, end)
}

export const wordList = memoized((text): readonly string[] => wordsOf(text).split(' '))

const SORTING_WORDS =
  wordSet(`music musik musique musica музыка songs tracks audio albums album singles eps studio live
  compilations soundtracks artists mp3 mp3s flac alac aac ogg wav lossless lossy itunes media cds cd vinyl rips ripped
  films film filme movies movie peliculas фильмы videos video tv shows series serien сериалы anime cartoons documentaries
  kids hd 4k 1080p 720p books ebooks bücher livres libros книги audiobooks audiobook hörbücher comics calibre papers
  articles documents docs pdfs fiction photos photo fotos pictures pics images bilder фото camera roll dcim uploads phone
  iphone whatsapp library collection archive backup downloads download downloaded desktop shared share public files
  stuff misc miscellaneous mixed random loose other others unsorted sorted inbox incoming new old folder untitled unknown
  artist favourites favorites temp tmp complete torrents data home all my our the and to by sort
  jazz rock pop classical classic classics blues folk metal punk soul funk reggae country electronic hip hop rap indie
  alternative world ambient dance action comedy drama horror thriller scifi`)

/** Whether a folder's name says only how things are sorted, as "My Music", "Jazz", "1990s" and "A" do. */
export function isSortingFolder(name: string): boolean {
  const words = wordList(tidy(name))
  if (words.length === 1 && /^[a-z]?$/.test(words[0]!)) return true
  return words.every((word) => SORTING_WORDS.has(word) || /^(?:\d|(?:19|20)?\d0s)$/.test(word))
}

/** Whether some folders' names have all the words of a title. */
export function hasWordsOf(names: readonly string[], title: string): boolean {
  const words = new Set(names.flatMap((name) => keyWords(spaced(name))))
  return keyWords(title).every((word) => words.has(word))
}

const DISC =
  /(?:^|[ ([_.-])(?:cd|dis[ck]o?|dvd|диск)[ _.-]?(\d{1,2}|one|two|three|four)(?: of \d+|\/\d+)?(?=$|[ )\]:_.-])/i

/** The number in "CD2" or "Album (Disc 2)", and what stands before it. */
export function splitDisc(name: string): { rest: string; disc?: number } {
  const found = DISC.exec(name)
  if (!found) return { rest: name }
  const disc = Number(found[1]) || ['one', 'two', 'three', 'four'].indexOf(found[1]!.toLowerCase()) + 1
  return { rest: trimmed(name.slice(0, found.index)), disc }
}

const CAMERA_NAME =
  /^(?:(?:_?(?:img|dsc|mvi|vid|mov|pxl|dji|gopr|g[hx]0|pict|cimg|sam|pano|imgp|mg)[a-z]?[ _-]?|p)\d{3}|(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d[ _t-]\d\d|(?:whatsapp (?:image|video)|signal|photo|video)[ _-]20\d\d-|\d{5}\.mts$)/i

export function isCameraName(name: string): boolean {
  return CAMERA_NAME.test(name)
}
