import { withArticleFirst } from '../identity/spelling.ts'
import { BRACKETS, spaced, trimmed, YEAR } from './names.ts'

/** Words that no title has. A release's name lists them after the title. */
const TECHNICAL =
  /(?<=^|[ ([.-])(?:\d{3,4}[pi]|4k|uhd|blu-? ?ray|b[dr]-?rip|(?:bd)?remux|dvd-?(?:rip|scr|[59r])?|web-?(?:dl|rip)|hd-?(?:tv|rip|cam)|[sp]dtv|(?:tv|vhs)-?rip|[xh][ .]?26[45]|hevc|xvid|divx|av1|10-?bit|hdr|aac|ac3|dts|dual audio|ntsc)(?=$|[ )\],.-])/i
/** Another cut is the same film. */
const LAST_CUT =
  /[ ([{-](?:the )?(?:(?:director'?s|final|theatrical|extended|ultimate|special|collector'?s|\d+th anniversary|criterion) (?:cut|edition|version|collection)|extended|unrated|uncut|remastered|restored|redux|imax|criterion|repack|dubbed|subbed)[)\]}]?$/i
const STACKED = /[ ([-](?:cd|dis[ck]|dvd) ?(\d)\b/i
const STACKED_AFTER_YEAR = /\b(?:part|pt) ?(\d)\b/i
const YEARS = new RegExp(String.raw`(?<=[ ([,.-])${YEAR}(?=$|[ )\],.-])`, 'g')
const FIRST_YEAR = new RegExp(String.raw`^(?:[([](${YEAR})[)\]] ?-? ?|(${YEAR})(?: -|\.) )(?=\S)`)
const PLACE_IN_LIST = /^(?:0\d{1,2}(?: -)?|\d{1,3}\.) (?=\p{L})/u
const EXTRA =
  /^(?:sample|trailer)(?: ?\d*$| ?-)|^sample |[ ([-](?:sample|trailer|teaser|featurette|making of|behind ?the ?scenes|deleted(?: scenes?)?)(?: ?\d)?[)\]]?$|-(?:interview|extra|short|scene|clip|other)$|\bnc(?:op|ed)\d*\b/i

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

/** Without the group or site that some put first. */
function plainName(name: string): string {
  const text = spaced(name.replace(/^www\.[\w-]{1,40}\.\w{2,6} ?- ?/i, ''))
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
  const isFirst = first !== null && (!last || (first[1] !== undefined && !isBracketed(last)))
  const found = isFirst ? undefined : (last ?? years.find(({ index }) => index > 1))
  const stacked = STACKED.exec(name)
  const end = Math.min(found?.index ?? Infinity, technical ?? Infinity, stacked?.index ?? Infinity)

  const otherTitles: string[] = []
  const head = name.slice(isFirst ? first[0].length : 0, end).replace(/[([][^()[\]]*$/, '')
  const withoutCuts = trimmed(head).replace(LAST_CUT, '').replace(LAST_CUT, '')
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
  const title = withArticleFirst(main.replace(/ (the)$/i, ', $1')) || name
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

const SEASON_WORD = 'season|series|staffel|saison|temporada|stagione|seizoen|sezon|säsong|сезон'
const EPISODE_WORD = 'episode|épisode|episodio|folge|cap[ií]tulo|серия|ep'
const START = String.raw`(?<![\p{L}\d])`
const SEASON = new RegExp(
  String.raw`${START}(?:(?:${SEASON_WORD}) ?(\d{1,2})(?!\d)|s(\d{1,2})(?![\p{L}\d])|(\d{1,2})(?:st|nd|rd|th|\.)? (?:season|staffel|сезон)(?! \d))|第 ?([\d一二三四五六七八九]) ?[季期]|(?:シーズン|시즌) ?(\d)`,
  'iu',
)
const BOTH = new RegExp(
  String.raw`${START}(?:s(\d{1,4}) ?[.x-]? ?ep? ?(\d{1,4})(?:-?e\d{1,3})*|(\d{1,2})[x×](\d{2,3})(?!\d))`,
  'iu',
)
const EPISODE = new RegExp(
  String.raw`${START}(?:(?:${EPISODE_WORD})\.? ?(\d{1,4})|e(\d{2,4})|(\d{1,3}) (?:серия|of \d+)|(\d{1,2})of\d+)(?![\p{L}\d])|第 ?(\d{1,4}) ?[話话集]|(\d{1,3})화`,
  'iu',
)
const AFTER_DASH = /(?: - |\[)(\d{2,4})(?:v\d)?(?=$|\]| [([-]| end\b)/i
const DATE = new RegExp(String.raw` (${YEAR})[ .-]([01]\d)[ .-]([0-3]\d)(?!\d)`)
const BARE_NUMBER = /(?:^| )#?(\d{1,3})(?:v\d)?(?=$|[ .)-])/

const numberIn = (found: RegExpExecArray): number => {
  const digits = found.slice(1).find((one) => one !== undefined)!
  return /\d/.test(digits) ? Number(digits) : '一二三四五六七八九'.indexOf(digits) + 1
}

/** The season that a folder's name gives, and the series if that stands before it. */
export function readSeasonFolder(folder: string): { season?: number; series: string } {
  const name = plainName(folder)
  if (/^specials?$/i.test(name)) return { season: 0, series: '' }
  const found = SEASON.exec(name)
  if (!found) return { series: name.replace(/[ ([-](?:the )?complete\b.*/i, '') }
  const isSeveral = /^ ?(?:-|to) ?s?\d{1,2}(?![\dp])/i.test(name.slice(found.index + found[0].length))
  const series = trimmed(name.slice(0, found.index).replace(/(?:the )?complete $/i, ''))
  return { season: isSeveral ? undefined : numberIn(found), series }
}

export interface EpisodeName {
  /** As the name gives it, perhaps with a year. */
  readonly series: string
  readonly season?: number
  readonly episode: number
  readonly title: string
  /** Its number is unmarked, so it is an episode only in a season's folder or among others like it. */
  readonly isDoubtful?: boolean
}

export function readEpisodeName(stem: string): EpisodeName | undefined {
  const name = plainName(stem)
  const split = (found: RegExpExecArray): Pick<EpisodeName, 'series' | 'season' | 'title'> => {
    const rest = name.slice(found.index + found[0].length)
    const title = trimmed(
      rest
        .slice(0, TECHNICAL.exec(rest)?.index)
        .replace(/\[[^\]]*\]/g, '')
        .replace(/^\. /, ''),
    )
    return { ...readSeasonFolder(trimmed(name.slice(0, found.index))), title }
  }
  const both = BOTH.exec(name)
  if (both) return { ...split(both), season: Number(both[1] ?? both[3]), episode: Number(both[2] ?? both[4]) }
  const date = DATE.exec(name)
  if (date && TECHNICAL.test(name))
    return { ...split(date), season: Number(date[1]), episode: Number(date[2]! + date[3]!) }

  const marked = EPISODE.exec(name)
  const dashed = AFTER_DASH.exec(name)
  const found =
    marked ?? (dashed && !new RegExp(`^${YEAR}$`).test(dashed[1]!) ? dashed : BARE_NUMBER.exec(name))
  if (!found) return undefined
  const parts = split(found)
  // As in "Star Wars Episode 4 (1977)" and "01 - Dr. No (1962)".
  const isFilm = parts.season === undefined && name.slice(found.index).search(YEARS) !== -1
  const isPlain = found === marked || parts.season !== undefined || (found === dashed && stem.startsWith('['))
  return isFilm ? undefined : { ...parts, episode: numberIn(found), isDoubtful: !isPlain }
}
