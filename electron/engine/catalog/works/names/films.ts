import { keyWords, withArticleFirst, wordSet } from '../identity/spelling.ts'
import { BRACKETS, isCameraName, spaced, tidy, trimmed, YEAR } from './common.ts'

/** Words that no title has. A release's name lists them after the title. */
export const TECHNICAL =
  /(?<=^|[ ([.-])(?:\d{3,4}[pi]|4k|uhd|blu-? ?ray|b[dr]-?rip|(?:bd)?remux|dvd-?(?:rip|scr|[59r])?|web-?(?:dl|rip)|hd-?(?:tv|rip|cam)|[sp]dtv|(?:tv|vhs)-?rip|[xh][ .]?26[45]|hevc|xvid|divx|av1|10-?bit|hdr|aac|ac3|dts|dual audio|ntsc)(?=$|[ )\],.-])/i
/** Another cut is the same film. */
const LAST_CUT =
  /(?<!^the)[ ([{-](?:the )?(?:(?:director'?s|final|theatrical|extended|ultimate|special|collector'?s|\d+th anniversary|criterion) (?:cut|edition|version|collection)|extended|unrated|uncut|remastered|restored|redux|imax|criterion|repack|dubbed|subbed)[)\]}]?$/i
/** Only in capitals, which "Johnny English" is not. */
const LAST_LANGUAGE = / (?:(?:TRUE)?FRENCH|GERMAN|ITALIAN|SPANISH|MULT[Ii]|VOSTFR|LIMITED|PROPER|iNTERNAL)$/
const STACKED = /[ ([-](?:cd|dis[ck]|dvd) ?(\d)\b/i
const STACKED_AFTER_YEAR = /\b(?:part|pt) ?(\d)\b/i
export const YEARS = new RegExp(String.raw`(?<=[ ([,.-])${YEAR}(?=$|[ )\],.-])`, 'g')
const FIRST_YEAR = new RegExp(String.raw`^(?:[([](${YEAR})[)\]] ?-? ?|(${YEAR})(?: -|\.) )(?=\S)`)
const PLACE_IN_LIST = /^(?:0\d{1,2}(?: -)?|\d{1,3}\.) (?=\p{L})/u
const EXTRA =
  /^(?:sample|trailer)(?: ?\d*$| ?-)|^sample |[ ([-](?:sample|trailer|teaser|featurette|making of|behind ?the ?scenes|deleted(?: scenes?)?)(?: ?\d)?[)\]]?$|-(?:interview|extra|short|scene|clip|other)$|\bnc(?:op|ed)\d*\b/i

const OCCASIONS =
  wordSet(`holiday holidays vacation trip wedding birthday party christmas xmas easter graduation family
  baby kids school concert recording meeting lecture lesson urlaub hochzeit geburtstag weihnachten vacances mariage boda`)
const HOME_WORDS = OCCASIONS.union(
  wordSet(
    'home our my summer winter beach video movie film clip screen untitled final test new output day part',
  ),
)

export interface FilmName {
  readonly title: string
  /** Other titles, given in brackets. */
  readonly otherTitles: string[]
  readonly year?: number
  /** The year stands in brackets or the name has a release's words, so this is no home video. */
  readonly isRelease: boolean
  /** The title with its year, where that may be part of it, as in "Wonder Woman 1984". */
  readonly withYear?: string
  /** Which file it is of a film in several. */
  readonly part?: number
  readonly imdb?: string
}

/** "the-matrix-1999" and "TheMatrix1999". "Spider-Man" and "RoboCop" stay as they are. */
function withWordsApart(name: string): string {
  if (/[ ._]/.test(name)) return name
  if (/-.+-|^the-/i.test(name)) return name.replaceAll('-', ' ')
  return /^The[A-Z]|[a-z](?:19|20)\d\d$/.test(name) ? name.replace(/(?<=[a-z])(?=[A-Z]|\d{4}$)/g, ' ') : name
}

/** Without the group or site that some put first. */
export function plainName(name: string): string {
  const text = spaced(withWordsApart(tidy(name).replace(/^www\.[\w-]{1,40}\.\w{2,6} ?- ?/i, '')))
  const rest = text.replace(/^[[【](?!\d{4}\])[^\]】]{1,40}[\]】] ?(?:- )?(?=[^ ([\d]|\d+ \D)/, '')
  // Dots may stand for spaces in only a part of a name.
  return (rest.match(/[^ .]\.[^ .]{2}/g)?.length ?? 0) > 1 ? spaced(rest.replaceAll('.', ' ')) : rest
}

export function isExtraName(stem: string): boolean {
  return EXTRA.test(spaced(stem))
}

export function heightInName(name: string): number | undefined {
  const [found, lines] = /(?<![a-z\d])(?:(\d{3,4})[pi]|4k|uhd)(?![a-z\d])/i.exec(name) ?? []
  return found ? Number(lines ?? 2160) : undefined
}

export function readFilmName(stem: string): FilmName {
  const name = plainName(stem)
  const technical = TECHNICAL.exec(name)?.index || undefined
  const years = [...name.matchAll(YEARS)]
  const isBracketed = ({ index }: RegExpExecArray): boolean =>
    /[([]/.test(name[index - 1]!) || /[)\]]/.test(name[index + 4] ?? '')
  const first = FIRST_YEAR.exec(name)
  const last =
    years.find((one) => one.index > 1 && isBracketed(one)) ??
    years.findLast(({ index }) => index > 1 && index < (technical ?? Infinity))
  const isFirst =
    first !== null && (!last || (!isBracketed(last) && (first[1] !== undefined || first[2]! < last[0])))
  const found = isFirst ? undefined : (last ?? years.find(({ index }) => index > 1))
  const stacked = STACKED.exec(name)
  const end = Math.min(found?.index ?? Infinity, technical ?? Infinity, stacked?.index ?? Infinity)

  const otherTitles: string[] = []
  const head = name.slice(isFirst ? first[0].length : 0, end).replace(/[([][^()[\]]*$/, '')
  const withoutCuts = trimmed(head).replace(LAST_LANGUAGE, '').replace(LAST_CUT, '').replace(LAST_CUT, '')
  const bare = withoutCuts.replace(BRACKETS, (whole, inside: string, at: number) => {
    const isInTitle =
      at === 0 ||
      /^ \p{L}/u.test(withoutCuts.slice(at + whole.length)) ||
      /^(?:part|vol|\d+$|[IVX]+$)/i.test(inside)
    if (isInTitle) return whole
    if (whole.endsWith(')')) otherTitles.push(withArticleFirst(inside.replace(/^a\.?k\.?a\.? /i, '')))
    return ''
  })
  const [main = '', ...others] = trimmed(bare.replace(PLACE_IN_LIST, '')).split(/ a\.?k\.?a\.? | \/ /i)
  const title = withArticleFirst(main.replace(/ or$/, '').replace(/,? (the)$/i, ', $1')) || name
  const year = Number(isFirst ? (first[1] ?? first[2]) : found?.[0]) || undefined
  const isSet = isFirst ? first[1] !== undefined : found !== undefined && isBracketed(found)
  return {
    title,
    otherTitles: [...otherTitles, ...others].slice(0, 3),
    year,
    isRelease: isSet || technical !== undefined,
    withYear: year && !isSet ? (isFirst ? `${year} ${title}` : `${title} ${year}`) : undefined,
    part:
      Number(stacked?.[1] ?? (found && STACKED_AFTER_YEAR.exec(name.slice(found.index))?.[1])) || undefined,
    imdb: /\btt\d{7,8}\b/.exec(name)?.[0],
  }
}

export function hasOnlyHomeWords(title: string): boolean {
  return keyWords(title).every((word) => HOME_WORDS.has(word) || /^\d{1,2}$/.test(word))
}

/** Whether many families could have a video of this name, as they could "Holiday 2019". */
export function isHomeVideo({ title, year = Infinity, isRelease }: FilmName): boolean {
  if (isRelease || year < 1995) return false
  return isCameraName(title) || hasOnlyHomeWords(title) || keyWords(title).some((word) => OCCASIONS.has(word))
}
